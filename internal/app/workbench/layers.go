package workbench

import (
	"context"
	"image"

	"dorsal/eval/detect"
	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/internal/render/draw"
	"dorsal/lang"
)

// mostSamples bounds each map of a term. In a larger part of a photo, only some pixels are sampled.
const mostSamples = 1 << 21

// layers computes what is laid over a photo.
type layers struct {
	folder  *photoFolder
	objects *cache[layerKey, []detect.Outline]
	samples *cache[layerKey, *action.Samples]
}

type layerKey struct {
	formula *candidate
	photo   int
	box     image.Rectangle // of samples
	doubt   bool            // the samples are of the doubt, and not of the formula's maps
}

func newLayers(folder *photoFolder, env action.Env) *layers {
	const runBytes, sampleBytes = 12, 4
	return &layers{
		folder: folder,
		objects: newCache[layerKey](env.Memory, 16, func(outlines []detect.Outline) (bytes int64) {
			for _, o := range outlines {
				bytes += runBytes * int64(len(o.Mask.Runs))
			}
			return bytes
		}),
		samples: newCache[layerKey](env.Memory, 2, func(s *action.Samples) int64 {
			return sampleBytes * int64(len(s.Maps)*len(s.Maps[0].Pix))
		}),
	}
}

func (l *layers) outlines(ctx context.Context, c *candidate, i int) ([]detect.Outline, error) {
	return l.objects.get(ctx, layerKey{formula: c, photo: i}, func() ([]detect.Outline, error) {
		photo, err := l.folder.open(ctx, i)
		if err != nil {
			return nil, err
		}
		compiled, err := stream.Compile(c.program)
		if err != nil {
			return nil, err
		}
		found, err := action.OutlinePhoto(ctx, action.LookRequest{Program: compiled, Photo: photo.Photo})
		if err != nil {
			return nil, err
		}
		return found.Objects, nil
	})
}

// sample returns maps that cover the key's box. Those of a small photo cover it all, and so serve every view.
func (l *layers) sample(ctx context.Context, key layerKey) (*action.Samples, error) {
	if size := l.folder.Photos[key.photo].Mask.Size(); size.X*size.Y <= mostSamples {
		key.box = image.Rectangle{Max: size}
	}
	return l.samples.get(ctx, key, func() (*action.Samples, error) {
		photo, err := l.folder.open(ctx, key.photo)
		if err != nil {
			return nil, err
		}
		r := action.SampleRequest{
			Program: key.formula.program, Expressions: key.formula.maps,
			Photo: photo.Photo, Box: key.box, Most: mostSamples,
		}
		if key.doubt {
			r.Expressions = []*lang.Node{action.Doubt(r.Program)}
		}
		return action.SampleMaps(ctx, r)
	})
}

// tint draws the part of one of the maps that lies in a box, with a pixel for each sample.
func tint(s *action.Samples, place int, box image.Rectangle, reach float64) image.Image {
	m := s.Maps[place]
	if reach == 0 {
		reach = float64(max(m.Magnitude(), 1e-30))
	}
	if box != s.Box {
		m = m.Crop(box.Sub(s.Box.Min))
	}
	return draw.TintLayer(m, float32(reach))
}

// paintLayer leaves out the background of a photo that is labelled all over, which would only hide it.
func paintLayer(p dataset.Painting, classPlace func(string) int, w draw.Window) image.Image {
	var objects []draw.Object
	if len(p.Unpainted().Runs) > 0 {
		objects = append(objects, draw.Object{Mask: p.Background, Class: draw.Background})
	}
	for _, o := range p.Objects {
		objects = append(objects, draw.Object{Mask: o.Mask, Class: classPlace(o.Class)})
	}
	return draw.PaintLayer(objects, w)
}

func outlineLayer(outlines []detect.Outline, classPlace func(string) int, w draw.Window, width int) image.Image {
	return draw.OutlineLayer(lists.Map(outlines, func(o detect.Outline) draw.Object {
		return draw.Object{Mask: o.Mask, Class: classPlace(o.Class)}
	}), w, width)
}

// photoLayer draws a part of a photo, or of one of its channels, which count from 1. It never enlarges.
func photoLayer(photo decodedPhoto, channel int, w draw.Window) image.Image {
	if m, exists := photo.stored.Channel(channel); exists {
		return pictureLayer(draw.Grey(m), w)
	}
	im := photo.shown
	if w.Box != im.Bounds() {
		im = im.Crop(w.Box)
	}
	return draw.Scale(im, atMost(w))
}

// A croppable is any of package image's own pictures.
type croppable interface {
	SubImage(image.Rectangle) image.Image
}

// pictureLayer is [photoLayer] for a picture.
func pictureLayer(picture croppable, w draw.Window) image.Image {
	return draw.Scale(picture.SubImage(w.Box), atMost(w))
}

func atMost(w draw.Window) image.Point {
	return image.Pt(min(w.Size.X, w.Box.Dx()), min(w.Size.Y, w.Box.Dy()))
}
