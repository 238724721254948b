package builtin

import (
	"context"
	"fmt"
	"image"
	"strconv"
	"strings"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/internal/base/text"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
)

// maxAspect bounds a crop's width over its height, and its height over its width.
const maxAspect = 1000

func applicationBuiltins(s *Session) []eval.Builtin {
	return []eval.Builtin{
		define("heat", lang.PictureType, s.with(heat),
			"A map's values, or a program's saliency in 0..1, in false colours over the image, "+
				"with the maximum ringed.",
			"(heat (stentiford) :above 0.95)"),
		define("crop", lang.ImageType, s.with(crop),
			"The part of an image, of a given aspect, that keeps the most attention.",
			`(crop ADS_T26 :aspect "16:9" :scale 0.5)`),
		define("crop-box", lang.NumberType.List(), s.with(cropBox),
			"Where crop cuts: (list x0 y0 x1 y1), the ends excluded.", "(crop-box ADS_T26 :aspect 0.5)"),
		define("compress", lang.NumberType, s.with(compress),
			"Writes an ordinary JPEG that is blurred where attention is not, and gives its size in bytes.",
			`(compress itti-max (sample) "small.jpg" :keep 0.2)`),
	}
}

func aboveOption(threshold float64) lang.Param {
	return lang.Option("above", "the threshold", lang.NumberType).Or(lang.Num(threshold))
}

func heat(s *Session, p *eval.Params) eval.Run {
	var threshold float64
	args := declareLook(s, p, programOrMapArg())
	p.Float(&threshold, aboveOption(0.5))
	return args.then(func(look *action.Look) (eval.Value, error) {
		m := look.Raw.Map
		if args.program.Type() == lang.ProgramType {
			m = look.Map()
		}
		percent := 100 * shareAbove(m, threshold)
		return Picture{
			Caption: fmt.Sprintf("%s: %.2f%% is above %s", text.Line(look.Photo.Name), percent, text.Number(threshold)),
			draw:    heatOver(m, float32(threshold)),
			photo:   look.Photo,
			bytes:   4 * int64(len(m.Pix)),
		}, nil
	})
}

func heatOver(m ops.Map, threshold float32) func(stream.Photo, image.Point) (image.Image, error) {
	return func(photo stream.Photo, box image.Point) (image.Image, error) {
		im, err := photo.Load()
		if err != nil {
			return nil, err
		}
		return draw.HeatIn(im, m, threshold, box), nil
	}
}

// declareCrop returns the call that finds a window, and gives what result makes of it.
func declareCrop(s *Session, p *eval.Params, result func(*action.CropResult) eval.Value) eval.Run {
	var r action.CropRequest
	look := declareLook(s, p, programOrMapArg())
	aspect := lang.Option("aspect", `width over height, as a number or like "16:9"`, lang.StringType)
	p.Func(aspect.Between(1.0/maxAspect, maxAspect).Or(lang.Num(1)).Vetted(parses(parseAspect)), func(v eval.Value) {
		r.Aspect, _ = parseAspect(eval.AsLiteral(v).Text) // it has been vetted
	})
	scale := lang.Option("scale", "the crop's sides over those of the largest that fits")
	p.Float(&r.Scale, scale.Between(0.001, 1).Or(lang.Num(1)))
	return func(ctx context.Context) (_ eval.Value, err error) {
		r.LookRequest, err = look.request()
		if err != nil {
			return nil, err
		}
		c, err := action.Crop(ctx, r)
		if err != nil {
			return nil, err
		}
		return result(c), nil
	}
}

func crop(s *Session, p *eval.Params) eval.Run {
	return declareCrop(s, p, func(c *action.CropResult) eval.Value { return imageValue(c.Photo()) })
}

func cropBox(s *Session, p *eval.Params) eval.Run {
	return declareCrop(s, p, func(c *action.CropResult) eval.Value {
		w := c.Window
		return eval.List{eval.Number(w.Min.X), eval.Number(w.Min.Y), eval.Number(w.Max.X), eval.Number(w.Max.Y)}
	})
}

func compress(s *Session, p *eval.Params) eval.Run {
	var r action.CompressRequest
	look := lookArgs{session: s}
	p.Value(&look.program, programOrMapArg())
	p.Value(&look.image, imageArg())
	p.Path(&r.File, lang.Arg("file", lang.StringType))
	keep := lang.Option("keep", "the share of the image that stays sharp")
	p.Float(&r.Keep, keep.Between(0.001, 1).Or(lang.Num(0.25)))
	p.Float(&r.Blur, lang.Option("blur", "the σ, in pixels, for the rest").Between(0.4, 100).Or(lang.Num(2)))
	p.Int(&r.Quality, lang.Option("quality", "the JPEG's quality").Count(1, 100).Or(lang.Num(85)))
	return func(ctx context.Context) (_ eval.Value, err error) {
		r.LookRequest, err = look.request()
		if err != nil {
			return nil, err
		}
		if err := s.ClaimOutput(r.File); err != nil {
			return nil, err
		}
		bytes, err := action.Compress(ctx, r)
		return eval.Number(bytes), err
	}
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
