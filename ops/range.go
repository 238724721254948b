package ops

import (
	"cmp"
	"image"
	"math"

	"dorsal/internal/base/interval"
	"dorsal/internal/base/parallel"
)

// A Range is the stored values that stand for black and for white. Its zero value means that none is given.
type Range = interval.Range

const whiteLevel = 0xffff

var (
	eightBits = Range{Hi: 255}
	unitRange = Range{Hi: 1}
)

// ImageOfValues returns the image of channels that have no black and white of their own, such as floats.
// Its range is 0:1 if that holds them all, and otherwise runs from the least to the greatest.
func ImageOfValues(size image.Point, channels [][]float32) *Image {
	r := extent(channels, size, 0)
	if r.Union(unitRange) == unitRange {
		r = unitRange
	}
	if r.Span() == 0 {
		r = r.Union(unitRange)
	}
	im := ImageOfChannels(size, quantise(channels, size, 0, 1, r), r)
	im.values = channels
	return im
}

// Range returns the stored values that the image's 0 and 65535 stand for.
func (im *Image) Range() Range { return cmp.Or(im.stored, eightBits) }

// NeedsRange reports whether the image's range was guessed from its own values, for want of a given one.
func (im *Image) NeedsRange() bool { return im.values != nil }

// HasGivenRange reports whether the image's range was given to it, and is not the file's own.
func (im *Image) HasGivenRange() bool { return im.givenRange }

// IsEightBit reports whether the image has the range of an ordinary photo.
func (im *Image) IsEightBit() bool { return im.stored.IsZero() }

// WithRange returns the image with other stored values for black and white. Values beyond them are clipped,
// and NaN is black. With the zero range it returns im.
func (im *Image) WithRange(r Range) *Image {
	if r.IsZero() {
		return im
	}
	source := cmp.Or(im.source, im)
	out := source.inRange(r)
	out.source = source
	return out
}

// OrRange is [Image.WithRange], unless the image has been given a range already. That is how a program applies its own.
func (im *Image) OrRange(r Range) *Image {
	if r.IsZero() || im.givenRange {
		return im
	}
	return im.inRange(r)
}

func (im *Image) inRange(r Range) *Image {
	var channels [][]uint16
	switch own := im.Range(); {
	case r == own:
		channels = im.channels()
	case im.values != nil:
		channels = quantise(im.values, im.Size(), 0, 1, r)
	default:
		channels = quantise(im.channels(), im.Size(), own.Lo, own.Span()/whiteLevel, r)
	}
	out := ImageOfChannels(im.Size(), channels, r)
	out.givenRange = true
	return out
}

// quantise returns the levels within a range of the stored values origin + step·sample.
func quantise[T uint16 | float32](channels [][]T, size image.Point, origin, step float64, r Range) [][]uint16 {
	out := NewChannels(size, len(channels))
	gain := whiteLevel / r.Span()
	parallel.Rows(size.X*len(channels), size.Y, func(y0, y1 int) {
		for c, samples := range channels {
			levels := out[c][y0*size.X : y1*size.X]
			for i, sample := range samples[y0*size.X : y1*size.X] {
				value := origin + float64(step*float64(sample))
				if value > r.Lo {
					levels[i] = uint16(min(float64(gain*(value-r.Lo))+0.5, whiteLevel))
				}
			}
		}
	})
	return out
}

// DataRange returns the least and the greatest stored value that the image holds.
// A value counts only if a block of 2 × 2 pixels reaches it, so that hot and dead pixels do not.
func (im *Image) DataRange() Range {
	if im.values != nil {
		return robustExtent(im.values, im.Size())
	}
	own := im.Range()
	levels := robustExtent(im.channels(), im.Size())
	value := func(level float64) float64 { return own.Lo + level*own.Span()/whiteLevel }
	return Range{Lo: value(levels.Lo), Hi: value(levels.Hi)}
}

func robustExtent[T uint16 | float32](channels [][]T, size image.Point) Range {
	if r := extent(channels, size, 1); r.Span() > 0 {
		return r
	}
	return extent(channels, size, 0) // single pixels are all that there is
}

// extent returns the least value of the dilation, and the greatest of the erosion, by a block that reaches
// 0 or 1 pixels right and down. It passes over values that are not finite, and is zero if all are such.
func extent[T uint16 | float32](channels [][]T, size image.Point, reach int) Range {
	nothing := Range{Lo: math.Inf(1), Hi: math.Inf(-1)}
	width := max(size.X-reach, 0)
	parts := parallel.Gather(size.X*len(channels), max(size.Y-reach, 0), func(y0, y1 int) Range {
		r := nothing
		for _, samples := range channels {
			for y := y0; y < y1; y++ {
				row, below := samples[y*size.X:], samples[(y+reach)*size.X:]
				for x := range width {
					if v := float64(row[x]); r.Lo <= v && v <= r.Hi {
						continue // as nearly all are, and then its block cannot widen the range
					}
					a, b, c, d := row[x], row[x+reach], below[x], below[x+reach]
					if most := float64(max(a, b, c, d)); most < r.Lo && !math.IsInf(most, 0) {
						r.Lo = most
					}
					if least := float64(min(a, b, c, d)); least > r.Hi && !math.IsInf(least, 0) {
						r.Hi = least
					}
				}
			}
		}
		return r
	})
	whole := nothing
	for _, part := range parts {
		whole = whole.Union(part)
	}
	if math.IsInf(whole.Span(), 0) {
		return Range{}
	}
	return whole
}

// UsesLittle reports whether data spans at most a quarter of a range, as 14 bits do of 16.
func UsesLittle(data, r Range) bool { return data.Span() <= r.Span()/4 }

// ForDisplay returns the image stretched to its data, if it would otherwise look black or flat.
// An image of 8 bits, or with a given range, stays as it is.
func (im *Image) ForDisplay() *Image {
	if im.givenRange || im.IsEightBit() {
		return im
	}
	colour := *im
	colour.Extra = nil
	colour.values = im.values[:min(len(im.values), 3)] // nil stays nil
	if data := colour.DataRange(); data.Span() > 0 && UsesLittle(data, im.Range()) {
		return colour.inRange(data)
	}
	return im
}
