package draw

import (
	"image"

	"dorsal/ops"
)

// Hatch draws slanting lines over the pixels of a thumbnail that a mask of its photo covers.
func Hatch(thumbnail *image.RGBA, mask ops.Mask) {
	const spacing = 5
	size := thumbnail.Rect.Size()
	marked := touched(mask, size)
	for y := range size.Y {
		for x := range size.X {
			switch pix := thumbnail.Pix[thumbnail.PixOffset(x, y):]; {
			case !marked.at(x, y):
			case (x+y)%spacing == 0:
				cyan.blend(pix, 0.8)
			default:
				black.blend(pix, 0.3)
			}
		}
	}
}
