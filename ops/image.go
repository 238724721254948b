package ops

import (
	"image"
	"image/color"

	"dorsal/internal/base/kernel"
)

// An Image is an upright, opaque picture: three planes in which 65535 stands for 1.
// It is not changed once made, so a grey image may hold one plane three times.
type Image struct {
	W, H    int
	R, G, B []uint16
	Extra   [][]uint16 // the file's channels after the third

	stored     Range       // the values that 0 and 65535 stand for; zero for 8 bits
	values     [][]float32 // by channel, where the file's values have no black and white of their own
	lacksBlue  bool        // the file has two channels
	givenRange bool        // stored was given, and is not the file's own
	source     *Image      // from which WithRange made this one, so that a later range finds nothing clipped
}

// NewImage returns a black image.
func NewImage(w, h int) *Image { return newImage(image.Pt(w, h), 0) }

func newImage(size image.Point, extra int) *Image {
	return ImageOfChannels(size, NewChannels(size, 3+extra), eightBits)
}

// ImageOfChannels returns the image of planes whose 0 and 65535 stand for the ends of a range of stored values.
// One channel is grey. The first three are r, g and b, and with two b is 0.
func ImageOfChannels(size image.Point, channels [][]uint16, stored Range) *Image {
	im := &Image{W: size.X, H: size.Y, R: channels[0]}
	switch len(channels) {
	case 1:
		im.G, im.B = im.R, im.R
	case 2:
		im.G = channels[1]
		im.B = make([]uint16, len(im.R))
		im.lacksBlue = true
	default:
		im.G, im.B = channels[1], channels[2]
		im.Extra = append(im.Extra, channels[3:]...)
	}
	if stored != eightBits {
		im.stored = stored
	}
	return im
}

// NewChannels returns n black planes of a size.
func NewChannels(size image.Point, n int) [][]uint16 {
	area := size.X * size.Y
	pix := inLargePages(make([]uint16, n*area))
	channels := make([][]uint16, n)
	for c := range channels {
		channels[c] = pix[c*area:][:area:area]
	}
	return channels
}

// channels undoes [ImageOfChannels].
func (im *Image) channels() [][]uint16 {
	switch {
	case im.lacksBlue:
		return [][]uint16{im.R, im.G}
	case len(im.Extra) == 0 && len(im.R) > 0 && &im.R[0] == &im.G[0] && &im.R[0] == &im.B[0]:
		return [][]uint16{im.R}
	}
	return im.AllPlanes()
}

// AllPlanes returns the red, green and blue planes, and then the extra ones.
func (im *Image) AllPlanes() [][]uint16 { return append([][]uint16{im.R, im.G, im.B}, im.Extra...) }

// Bytes returns the memory that the image takes, at most.
func (im *Image) Bytes() int64 {
	bytes := int64(len(im.R)) * int64(2*(3+len(im.Extra))+4*len(im.values))
	if im.source != nil {
		bytes += im.source.Bytes()
	}
	return bytes
}

// Channel returns, in 0..1, the file's channel n, where the extra ones count from 4. It reports whether there is one.
func (im *Image) Channel(n int) (Map, bool) {
	planes := im.AllPlanes()
	if n < 1 || n > len(planes) {
		return Map{}, false
	}
	m := NewMap(im.W, im.H)
	kernel.FromLevels(m.Pix, planes[n-1])
	return m, true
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
