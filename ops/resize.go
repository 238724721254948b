package ops

import (
	"image"

	"dorsal/internal/parallel"
	"dorsal/ops/kernel"
)

// A Scale is how many source samples one new sample spans, on each axis.
type Scale struct{ X, Y float64 }

// Stretching returns the scale at which a picture of one size just covers another.
func Stretching(from, to image.Point) Scale {
	return Scale{float64(from.X) / float64(to.X), float64(from.Y) / float64(to.Y)}
}

// Fit returns the size of a w × h picture whose longer side is brought to size.
func Fit(w, h, size int) (int, int) {
	longer := max(w, h)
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
	return &Resampler{from, to, resampling(from.X, to.X, by.X).across(), resampling(from.Y, to.Y, by.Y)}
}

// NewAverager works by area, whatever the scale.
func NewAverager(from, to image.Point, by Scale) *Resampler {
	return &Resampler{from, to, byArea(from.X, to.X, by.X).across(), byArea(from.Y, to.Y, by.Y)}
}

// Resample fills dst from src, as [NewResampler] says.
func Resample(dst, src Map, by Scale) { NewResampler(src.Size(), dst.Size(), by).Apply(dst, src) }

// Average fills dst from src by area.
func Average(dst, src Map, by Scale) { NewAverager(src.Size(), dst.Size(), by).Apply(dst, src) }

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
func (im *Image) Resize(w, h int) *Image {
	from, to := im.Size(), image.Pt(w, h)
	if from == to {
		return im
	}
	return NewResampler(from, to, Stretching(from, to)).Image(im)
}

// Apply fills dst from src.
func (r *Resampler) Apply(dst, src Map) {
	if dst.H > src.H {
		r.acrossFirst(dst, src)
		return
	}
	r.byStrips(func(y int, mixed, _ Map) {
		for i := range mixed.H {
			b := r.rows[y+i]
			kernel.Combine(mixed.Row(i), b.weights, src.Pix[b.first*src.W:], src.W)
		}
		r.columns.apply(dst.Rows(y, y+mixed.H), mixed)
	})
}

// Image returns an image at the new size.
func (r *Resampler) Image(im *Image) *Image {
	out := NewImage(r.to.X, r.to.Y)
	r.byStrips(func(y int, mixed, strip Map) {
		for c, plane := range im.Planes() {
			for i := range mixed.H {
				b := r.rows[y+i]
				kernel.CombineLevels(mixed.Row(i), b.weights, plane[b.first*im.W:], im.W)
			}
			r.columns.apply(strip, mixed)
			kernel.RoundLevels(out.Planes()[c][y*out.W:][:len(strip.Pix)], strip.Pix)
		}
	})
	return out
}

// byStrips calls job for a few new rows at a time, from y on, so that nothing in between
// leaves the cache. It lends room for those rows at the old width and at the new.
func (r *Resampler) byStrips(job func(y int, before, after Map)) {
	const stripSize = 8192
	widest := max(r.from.X, r.to.X)
	most := min(max(4, stripSize/widest&^3), r.to.Y)
	parallel.Rows(widest*max(r.from.Y/r.to.Y, 1), r.to.Y, func(y0, y1 int) {
		before, after := NewMap(r.from.X, most), NewMap(r.to.X, most)
		for y := y0; y < y1; y += most {
			rows := min(most, y1-y)
			job(y, before.Rows(0, rows), after.Rows(0, rows))
		}
	})
}

// acrossFirst is for a map that gains rows, since a pass across costs more a sample than one down.
func (r *Resampler) acrossFirst(dst, src Map) {
	parallel.Rows(dst.W/8, dst.H, func(y0, y1 int) {
		var wide Map // the source's rows from top on
		memory, top, adjacent := Aligned(8*dst.W), 0, []int{0, dst.W}
		for y := y0; y < y1; y++ {
			b := r.rows[y]
			if b.first+len(b.weights) > top+wide.H {
				top = b.first
				rows := min(max(8, len(b.weights)), src.H-top)
				memory = grown(memory, rows*dst.W)
				wide = Map{dst.W, rows, memory}
				r.columns.apply(wide, src.Rows(top, top+rows))
			}
			if from := wide.Pix[(b.first-top)*dst.W:]; len(b.weights) == 2 {
				kernel.Weigh2(dst.Row(y), from, adjacent, b.weights)
			} else {
				kernel.Combine(dst.Row(y), b.weights, from, dst.W)
			}
		}
	})
}
