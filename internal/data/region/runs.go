// Package region turns outlines into runs of pixels, traces them back, and moves and turns them.
package region

import (
	"image"
	"slices"

	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// Paste returns a picture of that size with the patch laid at corner, and clipped.
func Paste(patch ops.Mask, corner, size image.Point) ops.Mask {
	mask := ops.Mask{W: size.X, H: size.Y}
	for _, r := range patch.Runs {
		at := r.Box().Add(corner).Intersect(image.Rectangle{Max: size})
		if !at.Empty() {
			mask.Runs = append(mask.Runs, ops.Run{Y: int32(at.Min.Y), X0: int32(at.Min.X), X1: int32(at.Max.X)})
		}
	}
	return mask
}

// Pixels returns a mask for each pixel of a mask.
func Pixels(mask ops.Mask) (pixels []ops.Mask) {
	for _, r := range mask.Runs {
		for x := r.X0; x < r.X1; x++ {
			pixels = append(pixels, ops.Mask{W: mask.W, H: mask.H, Runs: []ops.Run{{Y: r.Y, X0: x, X1: x + 1}}})
		}
	}
	return pixels
}

// Turn sets upright a mask that was drawn on a photo as stored.
func Turn(mask ops.Mask, o imagefile.Orientation) ops.Mask {
	if o == imagefile.Upright {
		return mask
	}
	stored := image.Pt(mask.W, mask.H)
	turned := ops.Mask{W: o.Size(stored).X, H: o.Size(stored).Y}
	box := mask.Bounds()
	if box.Empty() {
		return turned
	}
	before := make([]byte, box.Dx()*box.Dy())
	after := make([]byte, box.Dx()*box.Dy())
	for _, r := range mask.Runs {
		row := before[(int(r.Y)-box.Min.Y)*box.Dx():]
		for x := r.X0; x < r.X1; x++ {
			row[int(x)-box.Min.X] = 1
		}
	}
	imagefile.Turn(o, after, before, 0, box.Size())
	corner := image.Rectangle{o.Place(box.Min, stored), o.Place(box.Max.Sub(image.Pt(1, 1)), stored)}.Canon().Min
	for y, row := range slices.Collect(slices.Chunk(after, o.Size(box.Size()).X)) {
		turned.AppendRow(corner.Y+y, row)
	}
	for i := range turned.Runs {
		turned.Runs[i].X0 += int32(corner.X)
		turned.Runs[i].X1 += int32(corner.X)
	}
	return turned
}
