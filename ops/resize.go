package ops

import "image"

// A Scale is how many source samples one new sample spans, on each axis.
type Scale struct{ X, Y float64 }

// Stretching returns the scale at which a picture of one size just covers another.
func Stretching(from, to image.Point) Scale {
	return Scale{float64(from.X) / float64(to.X), float64(from.Y) / float64(to.Y)}
}

// Fit returns the size of a w × h picture whose longer side is brought to size.
func Fit(w, h, size int) (int, int) {
	longer := max(w, h, 1) // a photo that cannot be read has no size
	side := func(n int) int { return max(1, (2*n*size+longer)/(2*longer)) }
	return side(w), side(h)
}

// A Resampler takes pictures of one size to another, with their top left corners together.
// It is safe for concurrent use.
type Resampler struct {
	from, to image.Point
	columns  across
	rows     axis
}

// NewResampler works by area on an axis that shrinks, and linearly between sample centres on one that grows.
func NewResampler(from, to image.Point, by Scale) *Resampler {
	columns := resampling(from.X, to.X, by.X).across()
	return &Resampler{from: from, to: to, columns: columns, rows: resampling(from.Y, to.Y, by.Y)}
}

// newAverager works by area, whatever the scale.
func newAverager(from, to image.Point, by Scale) *Resampler {
	columns := byArea(from.X, to.X, by.X).across()
	return &Resampler{from: from, to: to, columns: columns, rows: byArea(from.Y, to.Y, by.Y)}
}

// Resample fills dst from src, as [NewResampler] says.
func Resample(dst, src Map, by Scale) { NewResampler(src.Size(), dst.Size(), by).Apply(dst, src) }

// Average fills dst from src by area.
func Average(dst, src Map, by Scale) { newAverager(src.Size(), dst.Size(), by).Apply(dst, src) }

// Resize returns m resampled to another size. It is m itself if that is its size.
func (m Map) Resize(w, h int) Map {
	if w == m.W && h == m.H {
		return m
	}
	out := NewMap(w, h)
	Resample(out, m, Stretching(m.Size(), out.Size()))
	return out
}

// Resize returns the image resampled to another size. It is im itself if that is its size.
func (im *Image) Resize(w, h int) *Image { return new(Resizer).Resize(im, w, h) }

// Average returns the image resampled by area, and so in sharp blocks where it grows.
func (im *Image) Average(w, h int) *Image {
	out := NewImage(w, h)
	newAverager(im.Size(), out.Size(), Stretching(im.Size(), out.Size())).applyToImage(out, im)
	return out
}

// A Resizer resizes one image after another into the same memory. Its zero value is ready for use.
type Resizer struct {
	resampler *Resampler
	out       *Image
}

// Resize is [Image.Resize] whose result is valid only until the next call.
func (z *Resizer) Resize(im *Image, w, h int) *Image {
	from, to := im.Size(), image.Pt(w, h)
	if from == to {
		return im
	}
	if z.out == nil || z.out.Size() != to || len(z.out.Extra) != len(im.Extra) {
		z.out = newImage(to, len(im.Extra))
	}
	if z.resampler == nil || z.resampler.from != from || z.resampler.to != to {
		z.resampler = NewResampler(from, to, Stretching(from, to))
	}
	z.resampler.applyToImage(z.out, im)
	return z.out
}
