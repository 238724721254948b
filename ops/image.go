package ops

import (
	"image"
	"image/color"
)

// An Image is an upright, opaque picture: three planes in which 65535 stands for 1.
// It is not changed once made, so a grey image may hold one plane three times.
type Image struct {
	W, H    int
	R, G, B []uint16
}

// NewImage returns a black image.
func NewImage(w, h int) *Image {
	n := w * h
	pix := inLargePages(make([]uint16, 3*n))
	return &Image{w, h, pix[:n:n], pix[n : 2*n : 2*n], pix[2*n:]}
}

// ImageBytes returns the memory that an image of some size takes.
func ImageBytes(size image.Point) int64 { return 6 * int64(size.X) * int64(size.Y) }

// Size returns the width and the height.
func (im *Image) Size() image.Point { return image.Pt(im.W, im.H) }

// Planes returns the red, green and blue planes.
func (im *Image) Planes() [3][]uint16 { return [3][]uint16{im.R, im.G, im.B} }

// ColorModel implements [image.Image].
func (im *Image) ColorModel() color.Model { return color.RGBA64Model }

// Bounds implements [image.Image].
func (im *Image) Bounds() image.Rectangle { return image.Rect(0, 0, im.W, im.H) }

// At implements [image.Image].
func (im *Image) At(x, y int) color.Color { return im.RGBA64At(x, y) }

// RGBA64At implements [image.RGBA64Image].
func (im *Image) RGBA64At(x, y int) color.RGBA64 {
	if !image.Pt(x, y).In(im.Bounds()) {
		return color.RGBA64{}
	}
	i := y*im.W + x
	return color.RGBA64{im.R[i], im.G[i], im.B[i], 0xffff}
}
