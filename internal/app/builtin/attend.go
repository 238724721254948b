package builtin

import (
	"context"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/lang"
	"dorsal/ops/focus"
)

func attentionBuiltins(s *Session) []eval.Builtin {
	return []eval.Builtin{
		define("attend", lang.PathType, s.with(attend),
			"The places that a program, or any map, draws attention to in an image, the strongest first.",
			"(attend ADS_T26 :n 3)"),
		define("detect", lang.PathType, s.with(detectAll),
			"Every target that a program finds in an image, once each, with a box and a confidence, as attend "+
				"--all gives them. A finder must have a calibration.",
			"(model red :gain 20 :bias -5 :extent 0.1 (* I_m I_y)) (detect red)"),
		define("fixations", lang.NumberType.List().List(), fixations,
			"A scan path as a list of (list x y saliency), each with its confidence last if it has one.",
			"(fixations (attend ADS_T26 :n 2))"),
		define("attention", lang.MapType, s.with(attention),
			"How strongly each pixel draws a program's attention, from 0 to 1.", "(attention ADS_T26)"),
		define("confidence", lang.MapType, s.with(confidence),
			"The probability of a target at each pixel, from a finder with a calibration or an outliner. Its "+
				"values mean the same in every photo.",
			"(model red :gain 20 :bias -5 (* I_m I_y)) (confidence red)"),
		define("cells", lang.MapType, s.with(cells),
			"A program's saliency map, with a value for each cell of 16 × 16 pixels.",
			"(cells ADS_T26)"),
		define("explain", lang.PictureType, s.with(explain),
			"How a program comes to its answer: the points that each term of a scorecard gives at each place "+
				"found, or a diagram of every step of any other program.",
			"(explain ADS_C14)"),
		define("simplify", lang.ProgramType, s.with(simplify),
			"A smaller program that gives the same maps. With a dataset it also prunes what changes nothing there.",
			"(simplify ADS_TS22)"),
	}
}

func programArg() lang.Param { return lang.Arg("program", lang.ProgramType) }

// programOrMapArg takes what says where attention goes: a program, or any map that covers the image.
func programOrMapArg() lang.Param { return lang.Arg("program", lang.ProgramType, lang.MapType) }

// lookArgs are a program or a map, and the image that it looks at.
type lookArgs struct {
	session        *Session
	program, image eval.Value
	stored         lang.Range
}

// declareLook declares a program, an image that may be left out, and its range.
func declareLook(s *Session, p *eval.Params, program lang.Param) *lookArgs {
	a := &lookArgs{session: s}
	p.Value(&a.program, program)
	p.Value(&a.image, imageArg().Or(nil))
	DeclareRange(p, &a.stored)
	return a
}

func (a *lookArgs) request() (r action.LookRequest, err error) {
	s := a.session
	r.Photo, err = s.photo(a.image)
	if err != nil {
		return r, err
	}
	r.Photo = r.Photo.WithRange(a.stored)
	if m, ok := a.program.(eval.Map); ok {
		r.Program = stream.OfMap(m.Value())
		return r, nil
	}
	if p := a.program.(eval.Program).Program; s.compiled == nil || s.compiled.Program != p {
		s.compiled, err = stream.Compile(p)
	}
	r.Program = s.compiled
	return r, err
}

// then returns the call that looks, and gives what result makes of the look.
func (a *lookArgs) then(result func(*action.Look) (eval.Value, error)) eval.Run {
	return func(ctx context.Context) (eval.Value, error) {
		request, err := a.request()
		if err != nil {
			return nil, err
		}
		look, err := action.LookAt(ctx, request)
		if err != nil {
			return nil, err
		}
		a.session.warnOfProgramsRange(request.Program.Program, look.Photo, look.RangeWarning)
		return result(look)
	}
}

// warnOfProgramsRange speaks of each photo that is outside a range which the program gives.
func (s *Session) warnOfProgramsRange(p *lang.Program, photo stream.Photo, warning string) {
	if p.Range.IsZero() {
		s.warnOfRange(photo, warning)
	} else if warning != "" {
		s.Observe(action.Warning{Text: photo.Name + ": " + warning})
	}
}

// DeclareScan declares the options that shape a scan path.
func DeclareScan(p *eval.Params, o *action.ScanOptions) {
	p.Int(&o.Count, lang.Option("n", "the greatest number of looks").Count(1, 100_000).Or(lang.Num(5)))
	shape := lang.Option("focus", "the region that one look takes in").
		OneOf("proto", "disk").Or(lang.Str("proto"))
	p.Func(shape, func(v eval.Value) {
		o.Focus, _ = focus.ParseKind(string(v.(eval.String))) // it is one of the words
	})
}

// ThresholdOption returns the option that stands in for a program's threshold.
func ThresholdOption() lang.Param {
	return lang.Option("threshold", "the least confidence of a target, in place of the program's own").Between(0, 1)
}

// DeclareThreshold declares the option that moves a program's threshold, and so asks for all detections.
func DeclareThreshold(p *eval.Params, o *action.ScanOptions) {
	p.Func(ThresholdOption(), func(v eval.Value) {
		o.Threshold = new(float64(v.(eval.Number)))
		o.All = true
	})
}

func scan(o *action.ScanOptions) func(*action.Look) (eval.Value, error) {
	return func(look *action.Look) (eval.Value, error) {
		path, err := look.Scan(*o)
		return Path{path}, err
	}
}

func attend(s *Session, p *eval.Params) eval.Run {
	var options action.ScanOptions
	look := declareLook(s, p, programOrMapArg())
	DeclareScan(p, &options)
	return look.then(scan(&options))
}

func detectAll(s *Session, p *eval.Params) eval.Run {
	options := action.ScanOptions{All: true}
	look := declareLook(s, p, programArg())
	DeclareThreshold(p, &options)
	return look.then(scan(&options))
}

func fixations(p *eval.Params) eval.Run {
	path := eval.Var[Path](p, lang.Arg("path", lang.PathType))
	return func(context.Context) (eval.Value, error) { return path.Items(), nil }
}

func attention(s *Session, p *eval.Params) eval.Run {
	return declareLook(s, p, programOrMapArg()).then(func(look *action.Look) (eval.Value, error) {
		return mapValue(look.Map()), nil
	})
}

func confidence(s *Session, p *eval.Params) eval.Run {
	return declareLook(s, p, programArg()).then(func(look *action.Look) (eval.Value, error) {
		m, err := look.Confidence()
		return mapValue(m), err
	})
}

func cells(s *Session, p *eval.Params) eval.Run {
	return declareLook(s, p, programOrMapArg()).then(func(look *action.Look) (eval.Value, error) {
		return eval.NewMap(look.Cells()), nil
	})
}
