package ops

import (
	"image"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/parallel"
)

// Paste copies a box of src to m, with its top left corner at a point.
func (m Map) Paste(at image.Point, src Map, box image.Rectangle) {
	copyBox(m.Pix[at.Y*m.W+at.X:], m.W, src.Pix, src.W, box)
}

// copyBox copies a box of src to the start of dst, on every core if it is large.
func copyBox[T float32 | uint16](dst []T, dstStride int, src []T, stride int, box image.Rectangle) {
	parallel.Rows(box.Dx(), box.Dy(), func(y0, y1 int) {
		for y := y0; y < y1; y++ {
			copy(dst[y*dstStride:], src[(box.Min.Y+y)*stride:][box.Min.X:box.Max.X])
		}
	})
}

// Raise is [Map.Paste] that keeps the greater of each two values.
func (m Map) Raise(at image.Point, src Map, box image.Rectangle) {
	for y := range box.Dy() {
		row := m.Row(at.Y + y)[at.X:][:box.Dx()]
		kernel.Max(row, row, src.Row(box.Min.Y + y)[box.Min.X:box.Max.X])
	}
}

// Crop returns a copy of a box of the map.
func (m Map) Crop(box image.Rectangle) Map {
	out := NewMap(box.Dx(), box.Dy())
	out.Paste(image.Point{}, m, box)
	return out
}

// Crop returns a copy of the part of the image in a window, which lies within it.
func (im *Image) Crop(window image.Rectangle) *Image { return new(Cropper).Crop(im, window) }

// A Cropper crops one image after another into the same memory. Its zero value is ready for use.
type Cropper struct{ room [][]uint16 }

// Crop is [Image.Crop] whose result is valid only until the next call.
func (c *Cropper) Crop(im *Image, window image.Rectangle) *Image {
	from := im.channels()
	area := window.Dx() * window.Dy()
	if len(c.room) < len(from) || len(c.room[0]) < area {
		c.room = NewChannels(window.Size(), len(from))
	}
	channels := make([][]uint16, len(from))
	for i := range channels {
		channels[i] = c.room[i][:area]
		copyBox(channels[i], window.Dx(), from[i], im.W, window)
	}
	out := ImageOfChannels(window.Size(), channels, im.Range())
	out.givenRange = im.givenRange
	return out
}
