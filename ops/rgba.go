package ops

import (
	"encoding/binary"
	"image"
	"unsafe"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/parallel"
)

// NewRGBA returns a blank picture, and its pixels as words in the machine's byte order.
func NewRGBA(size image.Point) (*image.RGBA, []uint32) {
	words := inLargePages(make([]uint32, size.X*size.Y))
	pix := unsafe.Slice((*uint8)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
	return &image.RGBA{Pix: pix, Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}, words
}

// RGBA returns the image rounded to 8 bits.
func (im *Image) RGBA() *image.RGBA {
	word := func(r, g, b, a uint8) uint32 { return binary.NativeEndian.Uint32([]byte{r, g, b, a}) }
	places := []uint32{word(1, 0, 0, 0), word(0, 1, 0, 0), word(0, 0, 1, 0)}
	out, words := NewRGBA(im.Size())
	parallel.Rows(im.W, im.H, func(y0, y1 int) {
		i := y0 * im.W
		kernel.PackLevels(words[i:y1*im.W], im.R[i:], im.G[i:], im.B[i:], places, word(0, 0, 0, 255))
	})
	return out
}
