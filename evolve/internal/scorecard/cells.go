package scorecard

import (
	"math"

	"dorsal/evolve/internal/fit"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// cells sorts the version's cells into objects and background. For a first look, a margin
// of one cell counts as neither, and a photo's many objects count for less each.
func (v version) cells(aim Aim) (photo fit.Photo) {
	margin, weight := 0, 1.0
	if aim == FirstLook {
		margin = 1
		weight = 1 / math.Sqrt(float64(len(v.objects)))
	}
	w, h := v.frame.Columns(), v.frame.Rows()
	touched := ops.NewMap(w, h)
	for cell, pixels := range v.target.Pixels {
		touched.Pix[cell] = float32(min(pixels, 1))
	}
	for cell, near := range touched.Dilated(margin).Pix {
		if v.target.Ignores(cell) || !v.shows(cell) {
			near = 1
		}
		photo.Background = append(photo.Background, 1-near)
	}
	for _, mask := range v.objects {
		if o := v.bag(mask, weight); len(o.Cells) > 0 {
			photo.Objects = append(photo.Objects, o)
		}
	}
	return photo
}

// shows reports whether a cell's middle lies in the part that counts.
func (v version) shows(cell int) bool {
	r := v.frame.Pixels(cell)
	return r.Min.Add(r.Max).Div(2).In(v.counted)
}

// bag returns an object's cells. The prior favours those that it fills, and those near its middle.
func (v version) bag(mask ops.Mask, weight float64) fit.Object {
	box := mask.Bounds()
	var total, most float32
	var priors []float32
	for cell, pixels := range focus.CountPixels(mask, v.frame) {
		r := v.frame.Pixels(cell)
		dx := float32(r.Min.X+r.Max.X-box.Min.X-box.Max.X) / float32(box.Dx()+ops.Cell)
		dy := float32(r.Min.Y+r.Max.Y-box.Min.Y-box.Max.Y) / float32(box.Dy()+ops.Cell)
		priors = append(priors, float32(pixels)/(1+float32(8*(float32(dx*dx)+float32(dy*dy)))))
		most = max(most, priors[cell])
	}
	o := fit.Object{Weight: weight}
	for cell, prior := range priors {
		if 4*prior > most && v.shows(cell) {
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
