package builtin

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/internal/render/draw"
	"dorsal/internal/render/retarget"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

// maxAspect bounds a crop's width over its height, and its height over its width.
const maxAspect = 1000

func (s *Session) applications() []eval.Builtin {
	framing := []lang.Param{
		sourceParam(), imageParam(),
		lang.Option("aspect", `width over height, as a number or like "16:9"`, lang.StringType).Between(1.0/maxAspect, maxAspect).Or(lang.Num(1)).Vetted(parses(parseAspect)),
		lang.Option("scale", "the crop's sides over those of the largest that fits").Between(0.001, 1).Or(lang.Num(1)),
	}
	return slices.Concat([]eval.Builtin{
		define("heat", lang.PictureType, s.heat, "A map's values, or a program's saliency in 0..1, in false colours over the image, with the maximum ringed.", "(heat (stentiford) :above 0.95)",
			sourceParam(), imageParam(), aboveOption(0.5)),
		define("crop", lang.ImageType, s.crop, "The part of an image, of a given aspect, that keeps the most attention.", `(crop ADS_T26 :aspect "16:9" :scale 0.5)`, framing...),
		define("crop-box", lang.NumberType.List(), s.cropBox, "Where crop cuts: (list x0 y0 x1 y1), the ends excluded.", "(crop-box ADS_T26 :aspect 0.5)", framing...),
		define("compress", lang.NumberType, s.compress, "Writes an ordinary JPEG that is blurred where attention is not, and gives its size in bytes.", `(compress itti-max (sample) "small.jpg" :keep 0.2)`,
			sourceParam(), lang.Arg("image", lang.ImageType, lang.StringType), lang.Arg("file", lang.StringType),
			lang.Option("keep", "the share of the image that stays sharp").Between(0.001, 1).Or(lang.Num(0.25)),
			lang.Option("blur", "the σ, in pixels, for the rest").Between(0.4, 100).Or(lang.Num(2)),
			lang.Option("quality", "of the JPEG").Count(1, 100).Or(lang.Num(85))),
	}, s.defects())
}

func aboveOption(threshold float64) lang.Param {
	return lang.Option("above", "the threshold", lang.NumberType).Or(lang.Num(threshold))
}

func (s *Session) heat(ctx context.Context, args eval.Args) (eval.Value, error) {
	look, err := s.look(ctx, args)
	if err != nil {
		return nil, err
	}
	m, threshold := look.Raw.Map, args.Number("above")
	if args.Value("program").Type() == lang.ProgramType {
		m = look.Map()
	}
	return Picture{
		Caption: fmt.Sprintf("%s: %.2f%% is above %s", text.Line(look.Photo.Name), 100*shareAbove(m, threshold), formatNumber(threshold)),
		Draw:    func(box image.Point) image.Image { return draw.HeatIn(look.Image(), m, float32(threshold), box) },
		bytes:   4 * int64(len(m.Pix)),
		photo:   look.Photo,
	}, nil
}

// frame carries out the arguments of crop.
func (s *Session) frame(ctx context.Context, args eval.Args) (Look, image.Rectangle, error) {
	aspect, err := parseAspect(eval.AsLiteral(args.Value("aspect")).Text)
	if err != nil {
		return Look{}, image.Rectangle{}, err
	}
	look, err := s.look(ctx, args)
	if err != nil {
		return Look{}, image.Rectangle{}, err
	}
	return look, retarget.Window(look.Map(), retarget.Frame(look.Size, aspect, args.Number("scale"))), nil
}

func parseAspect(written string) (float64, error) {
	width, height, isRatio := strings.Cut(written, ":")
	if !isRatio {
		height = "1"
	}
	w, errW := strconv.ParseFloat(strings.TrimSpace(width), 64)
	h, errH := strconv.ParseFloat(strings.TrimSpace(height), 64)
	if aspect := w / h; errW == nil && errH == nil && aspect >= 1.0/maxAspect && aspect <= maxAspect {
		return aspect, nil
	}
	return 0, fmt.Errorf("an aspect is written like 1.5 or 16:9, from 1:%d to %[1]d:1; not %q", maxAspect, written)
}

func (s *Session) crop(ctx context.Context, args eval.Args) (eval.Value, error) {
	look, window, err := s.frame(ctx, args)
	if err != nil {
		return nil, err
	}
	return eval.Image{Photo: stream.PhotoOf(look.Photo.Name, retarget.Cut(look.Image(), window))}, nil
}

func (s *Session) cropBox(ctx context.Context, args eval.Args) (eval.Value, error) {
	_, window, err := s.frame(ctx, args)
	return listOf([]int{window.Min.X, window.Min.Y, window.Max.X, window.Max.Y}, func(n int) eval.Value { return eval.Number(n) }), err
}

func (s *Session) compress(ctx context.Context, args eval.Args) (eval.Value, error) {
	file := path(args, "file")
	if kind := extension(file); kind != "jpg" && kind != "jpeg" {
		return nil, fmt.Errorf("cannot write %s: a JPEG's name must end in .jpg", file)
	}
	look, err := s.look(ctx, args)
	if err != nil {
		return nil, err
	}
	if err := s.ledger.mayWrite(file); err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	softened := retarget.Soften(look.Image(), look.Map(), args.Number("keep"), args.Number("blur"))
	if err = imagefile.EncodeJPEG(&encoded, softened, args.Int("quality")); err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o777)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write %w", fileio.Error(file, err))
	}
	return eval.Number(encoded.Len()), fileio.Write(file, fileio.String(encoded.String()))
}
