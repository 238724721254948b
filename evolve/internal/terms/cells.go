package terms

import (
	"image"
	"math"

	"dorsal/evolve/internal/fit"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// cells sorts the example's cells into objects and background. For a first look, a margin
// of one cell counts as neither, and a photo's many objects count for less each.
func (s example) cells(aim Aim) (photo fit.Photo) {
	margin, weight := 0, 1.0
	if aim == FirstLook {
		margin, weight = 1, 1/math.Sqrt(float64(len(s.objects)))
	}
	w, h := s.frame.Columns(), s.frame.Rows()
	touched := ops.NewMap(w, h)
	for cell, pixels := range s.target.Pixels {
		touched.Pix[cell] = float32(min(pixels, 1))
	}
	for cell, v := range touched.Dilated(margin).Pix {
		if s.target.Ignores(cell) {
			v = 1
		}
		photo.Background = append(photo.Background, 1-v)
	}
	for _, mask := range s.objects {
		if len(mask.Runs) > 0 {
			photo.Objects = append(photo.Objects, bag(mask, s.frame, weight))
		}
	}
	return photo
}

// bag returns an object's cells. The prior favours those that it fills, and those near its middle.
func bag(mask ops.Mask, frame focus.Frame, weight float64) fit.Object {
	var box image.Rectangle
	for _, run := range mask.Runs {
		box = box.Union(image.Rect(int(run.X0), int(run.Y), int(run.X1), int(run.Y)+1))
	}
	var total, most float32
	var priors []float32
	for cell, pixels := range focus.CountPixels(mask, frame) {
		r := frame.Pixels(cell)
		dx := float32(r.Min.X+r.Max.X-box.Min.X-box.Max.X) / float32(box.Dx()+ops.Cell)
		dy := float32(r.Min.Y+r.Max.Y-box.Min.Y-box.Max.Y) / float32(box.Dy()+ops.Cell)
		priors = append(priors, float32(pixels)/(1+float32(8*(float32(dx*dx)+float32(dy*dy)))))
		most = max(most, priors[cell])
	}
	o := fit.Object{Weight: weight}
	for cell, prior := range priors {
		if 4*prior > most {
			o.Cells = append(o.Cells, int32(cell))
			o.Prior = append(o.Prior, prior)
			total += prior
		}
	}
	for k := range o.Prior {
		o.Prior[k] /= total
	}
	return o
}
