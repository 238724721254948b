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
	"dorsal/internal/draw"
	"dorsal/internal/text"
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

func (s *Session) attention() []eval.Builtin {
	return []eval.Builtin{
		define("attend", lang.PathType, s.attend, "Where a program, or any map, draws attention in an image: its fixations in order.", "(attend ADS_T26 :n 3)",
			append([]lang.Param{sourceParam(), imageParam()}, AttendOptions()...)...),
		define("fixations", lang.NumberType.List().List(), fixations, "A scan path as a list of (list x y saliency).", "(fixations (attend ADS_T26 :n 2))",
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
}

// LookAt runs a compiled program on an image.
func LookAt(ctx context.Context, program *stream.Stream, source eval.Image) (Look, error) {
	im, err := source.Load()
	if err != nil {
		return Look{}, err
	}
	photo := source.Holding(im)
	a, err := program.Attend(ctx, photo)
	if err != nil {
		return Look{}, fmt.Errorf("%s: %w", source.Name, err)
	}
	return Look{a, photo}, nil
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
	program, err := compileSource(args.Value("program"))
	if err != nil {
		return Look{}, err
	}
	return LookAt(ctx, program, source)
}

func compileSource(v eval.Value) (*stream.Stream, error) {
	if m, ok := v.(eval.Map); ok {
		return stream.OfMap(m.Value()), nil
	}
	return stream.Compile(v.(eval.Program).Program)
}

// A Path is the scan path over one image.
type Path struct {
	Look
	Fixations []stream.Fixation
}

// Path follows the look as the arguments of [AttendOptions] say.
func (l Look) Path(args eval.Args) (*Path, error) {
	kind, err := focus.ParseKind(args.Text("focus"))
	return &Path{l, l.Fixations(args.Int("n"), kind)}, err
}

func (*Path) Type() lang.Type { return lang.PathType }

func (p *Path) String() string {
	name := text.Line(p.Photo.Name)
	if len(p.Fixations) == 0 {
		return name + ": no fixation"
	}
	lines := []string{name + ": " + text.Count(len(p.Fixations), "fixation")}
	for i, f := range p.Fixations {
		lines = append(lines, fmt.Sprintf("%3d  x %-7.1f y %-7.1f saliency %.3f  box %d %d %d %d",
			i+1, f.X, f.Y, f.Saliency, f.Box.Min.X, f.Box.Min.Y, f.Box.Max.X, f.Box.Max.Y))
	}
	return strings.Join(lines, "\n")
}

func (p *Path) MarshalJSON() ([]byte, error) {
	type fixation struct {
		X        float64 `json:"x"`
		Y        float64 `json:"y"`
		Saliency float32 `json:"saliency"`
		Box      [4]int  `json:"box"`
	}
	path := []fixation{}
	for _, f := range p.Fixations {
		path = append(path, fixation{f.X, f.Y, f.Saliency, [4]int{f.Box.Min.X, f.Box.Min.Y, f.Box.Max.X, f.Box.Max.Y}})
	}
	return json.Marshal(struct {
		Image     string     `json:"image"`
		Fixations []fixation `json:"fixations"`
	}{p.Photo.Name, path})
}

func (p *Path) overlay(box image.Point) image.Image {
	marks := make([]draw.Fixation, len(p.Fixations))
	for i, f := range p.Fixations {
		marks[i] = draw.Fixation{X: f.X, Y: f.Y, Region: f.Region}
	}
	return draw.OverlayIn(p.Image(), marks, box)
}

func (s *Session) attend(ctx context.Context, args eval.Args) (eval.Value, error) {
	look, err := s.look(ctx, args)
	if err != nil {
		return nil, err
	}
	return look.Path(args)
}

func fixations(_ context.Context, args eval.Args) (eval.Value, error) {
	return listOf(args.Value("path").(*Path).Fixations, func(f stream.Fixation) eval.Value {
		return eval.List{eval.Number(f.X), eval.Number(f.Y), eval.Number(f.Saliency)}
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
