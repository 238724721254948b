package builtin

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"strings"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/text"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// sourceParam takes what says where attention goes: a program, or any map that covers the image.
func sourceParam() lang.Param { return lang.Arg("program", lang.ProgramType, lang.MapType) }

// AttendOptions returns the options that shape a scan path.
func AttendOptions() []lang.Param {
	return []lang.Param{
		lang.Option("n", "the most fixations").Count(1, 100_000).Or(lang.Num(5)),
		lang.Option("focus", "the shape of the focus of attention").OneOf("proto", "disk").Or(lang.Str("proto")),
	}
}

// ThresholdOption returns the option that moves a program's threshold.
func ThresholdOption() lang.Param {
	return lang.Option("threshold", "the least confidence of a target, in place of the program's own").Between(0, 1)
}

func (s *Session) attention() []eval.Builtin {
	return []eval.Builtin{
		define("attend", lang.PathType, s.attend, "Where a program, or any map, draws attention in an image: its fixations in order.", "(attend ADS_T26 :n 3)",
			append([]lang.Param{sourceParam(), imageParam()}, AttendOptions()...)...),
		define("detect", lang.PathType, s.detect, "Every target that a calibrated program finds in an image, once each, with a box and a confidence. It is attend --all.",
			"(model red :gain 20 :bias -5 :extent 0.1 (* I_m I_y)) (detect red)", lang.Arg("program", lang.ProgramType), imageParam(), ThresholdOption()),
		define("fixations", lang.NumberType.List().List(), fixations, "A scan path as a list of (list x y saliency), each with its confidence last if it has one.", "(fixations (attend ADS_T26 :n 2))",
			lang.Arg("path", lang.PathType)),
		define("attention", lang.MapType, s.attentionMap, "A program's saliency in 0..1, at the image's own size.", "(attention ADS_T26)", sourceParam(), imageParam()),
		define("cells", lang.MapType, s.cells, "A program's saliency map itself, on the cells.", "(cells ADS_T26)", sourceParam(), imageParam()),
		define("explain", lang.PictureType, s.explain, "Every node's picture, from band to proto-object.", "(explain ADS_C14)",
			lang.Arg("program", lang.ProgramType), imageParam()),
	}
}

// A Look is what a program or a map makes of one image.
type Look struct {
	*stream.Attention
	Photo stream.Photo // with its image at hand
	Blank string       // why nothing is salient, if the reason is a constant band
}

// LookAt runs a compiled program on an image.
func LookAt(ctx context.Context, program *stream.Stream, source eval.Image) (Look, error) {
	held, err := loaded(ctx, source.Photo, lang.OwnSize)
	if err != nil {
		return Look{}, err
	}
	photo := held.Photo
	a, err := program.Attend(ctx, photo)
	if err != nil {
		return Look{}, fmt.Errorf("%s: %w", source.Name, err)
	}
	look := Look{Attention: a, Photo: photo}
	if a.Saliency.IsConstant() {
		look.Blank, err = stream.WhyBlank(ctx, program.Program, photo)
	}
	return look, err
}

// Image returns what was looked at.
func (l Look) Image() *ops.Image {
	im, _ := l.Photo.Load()
	return im
}

// look carries out the arguments of [sourceParam] and [imageParam].
func (s *Session) look(ctx context.Context, args eval.Args) (Look, error) {
	source, err := s.imageArg(args)
	if err != nil {
		return Look{}, err
	}
	program, err := s.compile(args.Value("program"))
	if err != nil {
		return Look{}, err
	}
	return LookAt(ctx, program, source)
}

// compile keeps the last program's stream, with its buffers, for the next turn of a loop.
func (s *Session) compile(v eval.Value) (_ *stream.Stream, err error) {
	if m, ok := v.(eval.Map); ok {
		return stream.OfMap(m.Value()), nil
	}
	if p := v.(eval.Program).Program; s.compiled == nil || s.compiled.Program != p {
		s.compiled, err = stream.Compile(p)
	}
	return s.compiled, err
}

// A Path is the scan path over one image.
type Path struct {
	Photo     stream.Photo
	Blank     string // as in a [Look]
	Fixations []stream.Fixation
	all       bool // they are detections, in no order of looking
}

// Path follows the look as the arguments of [AttendOptions] say.
func (l Look) Path(args eval.Args) (*Path, error) {
	kind, err := focus.ParseKind(args.Text("focus"))
	return &Path{Photo: l.Photo, Blank: l.Blank, Fixations: l.Fixations(args.Int("n"), kind)}, err
}

// Detections returns every target, as the argument of [ThresholdOption] says.
func (l Look) Detections(args eval.Args) (*Path, error) {
	var threshold *float64
	if args.Value("threshold") != nil {
		threshold = new(args.Number("threshold"))
	}
	found, err := l.Targets(threshold)
	return &Path{Photo: l.Photo, Blank: l.Blank, Fixations: found, all: true}, err
}

func (*Path) Type() lang.Type { return lang.PathType }

// Without implements [eval.Bulky].
func (p Path) Without(file string) (eval.Value, int64) {
	p.Photo = p.Photo.Released()
	return &p, 0
}

func (p *Path) String() string {
	noun := "fixation"
	if p.all {
		noun = "target"
	}
	lines := []string{text.Line(p.Photo.Name + ": " + text.Count(len(p.Fixations), noun))}
	if p.Blank != "" {
		lines[0] += text.Line("; " + p.Blank)
	}
	for i, f := range p.Fixations {
		line := fmt.Sprintf("%3d  x %-7.1f y %-7.1f saliency %.3f", i+1, f.X, f.Y, f.Saliency)
		if f.Confidence != nil {
			line += fmt.Sprintf("  confidence %.3f", *f.Confidence)
		}
		lines = append(lines, fmt.Sprintf("%s  box %d %d %d %d", line, f.Box.Min.X, f.Box.Min.Y, f.Box.Max.X, f.Box.Max.Y))
	}
	return strings.Join(lines, "\n")
}

func (p *Path) MarshalJSON() ([]byte, error) {
	type fixation struct {
		X          float64  `json:"x"`
		Y          float64  `json:"y"`
		Saliency   float32  `json:"saliency"`
		Confidence *float64 `json:"confidence,omitempty"`
		Box        [4]int   `json:"box"`
	}
	path := []fixation{}
	for _, f := range p.Fixations {
		path = append(path, fixation{f.X, f.Y, f.Saliency, f.Confidence, [4]int{f.Box.Min.X, f.Box.Min.Y, f.Box.Max.X, f.Box.Max.Y}})
	}
	return json.Marshal(struct {
		Image     string     `json:"image"`
		Fixations []fixation `json:"fixations"`
		Blank     string     `json:"blank,omitempty"`
	}{p.Photo.Name, path, p.Blank})
}

func (p *Path) overlay(im *ops.Image, box image.Point) image.Image {
	marks := make([]draw.Fixation, len(p.Fixations))
	for i, f := range p.Fixations {
		marks[i] = draw.Fixation{X: f.X, Y: f.Y, Region: f.Region, Apart: p.all}
	}
	return draw.OverlayIn(im, marks, box)
}

func (s *Session) attend(ctx context.Context, args eval.Args) (eval.Value, error) {
	look, err := s.look(ctx, args)
	if err != nil {
		return nil, err
	}
	return look.Path(args)
}

func (s *Session) detect(ctx context.Context, args eval.Args) (eval.Value, error) {
	look, err := s.look(ctx, args)
	if err != nil {
		return nil, err
	}
	return look.Detections(args)
}

func fixations(_ context.Context, args eval.Args) (eval.Value, error) {
	return listOf(args.Value("path").(*Path).Fixations, func(f stream.Fixation) eval.Value {
		numbers := eval.List{eval.Number(f.X), eval.Number(f.Y), eval.Number(f.Saliency)}
		if f.Confidence != nil {
			numbers = append(numbers, eval.Number(*f.Confidence))
		}
		return numbers
	}), nil
}

func (s *Session) attentionMap(ctx context.Context, args eval.Args) (eval.Value, error) {
	look, err := s.look(ctx, args)
	if err != nil {
		return nil, err
	}
	return eval.NewMap(plan.MapValue(look.Map())), nil
}

func (s *Session) cells(ctx context.Context, args eval.Args) (eval.Value, error) {
	look, err := s.look(ctx, args)
	if err != nil {
		return nil, err
	}
	return eval.NewMap(look.Cells()), nil
}
