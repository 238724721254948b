package ops

import (
	"iter"
	"sync"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/parallel"
)

// Apply fills dst from src.
func (r *Resampler) Apply(dst, src Map) { r.ApplyFrom(dst, src, 0) }

// ApplyFrom fills dst with the new rows from top down.
func (r *Resampler) ApplyFrom(dst, src Map, top int) {
	parallel.Rows(r.effort(), dst.H, func(y0, y1 int) {
		cursor := r.Open(src)
		defer cursor.Close()
		cursor.Fill(dst.Rows(y0, y1), top+y0)
	})
}

// A Cursor gives the new rows of one map, from the top down. It is not safe for concurrent use.
type Cursor struct {
	src  Map
	wide *widener
}

// Open returns a cursor on src, which is valid until it is closed.
func (r *Resampler) Open(src Map) Cursor { return Cursor{src, r.widener(src.Rows)} }

// Close frees the cursor's memory for another.
func (c Cursor) Close() { c.wide.release() }

// Fill sets dst to the new rows from top down, which lie below any that the cursor has given.
func (c Cursor) Fill(dst Map, top int) {
	r := c.wide.Resampler
	if !r.gainsRows() {
		r.shrinkMap(dst, c.src, top, top+dst.H)
		return
	}
	adjacent := []int{0, dst.W}
	for y, b := range r.rows[top:][:dst.H] {
		if len(b.weights) == 2 {
			kernel.Weigh2(dst.Row(y), c.wide.rowsOf(b), adjacent, b.weights)
		} else {
			kernel.Combine(dst.Row(y), b.weights, c.wide.rowsOf(b), dst.W)
		}
	}
}

func (r *Resampler) applyToImage(dst, src *Image) {
	fill := r.shrinkPlanes
	if r.gainsRows() {
		fill = r.enlargePlanes
	}
	to, from := dst.AllPlanes(), src.AllPlanes()
	parallel.Rows(len(to)*r.effort(), dst.H, func(y0, y1 int) { fill(to, from, y0, y1) })
	dst.stored, dst.givenRange, dst.lacksBlue = src.stored, src.givenRange, src.lacksBlue
}

// gainsRows reports whether to go across first, since a pass across costs more a sample than one down.
func (r *Resampler) gainsRows() bool { return r.to.Y > r.from.Y }

// effort returns about how many pixels' work a new row takes.
func (r *Resampler) effort() int {
	return r.to.X/8 + int(float64(max(r.from.X, r.to.X))*float64(r.from.Y)/float64(r.to.Y))
}

func (r *Resampler) shrinkMap(dst, src Map, y0, y1 int) {
	for y, mixed := range r.strips(y0, y1) {
		for i, b := range r.rows[y:][:mixed.H] {
			kernel.Combine(mixed.Row(i), b.weights, src.Pix[b.first*src.W:], src.W)
		}
		r.columns.apply(dst.Rows(y-y0, y-y0+mixed.H), mixed)
	}
}

func (r *Resampler) shrinkPlanes(dst, src [][]uint16, y0, y1 int) {
	var memory []float32
	for y, mixed := range r.strips(y0, y1) {
		memory = grown(memory, r.to.X*mixed.H)
		strip := Map{r.to.X, mixed.H, memory[:r.to.X*mixed.H]}
		for c := range dst {
			for i, b := range r.rows[y:][:mixed.H] {
				kernel.CombineLevels(mixed.Row(i), b.weights, src[c][b.first*r.from.X:], r.from.X)
			}
			r.columns.apply(strip, mixed)
			kernel.RoundLevels(dst[c][y*r.to.X:][:len(strip.Pix)], strip.Pix)
		}
	}
}

// enlargePlanes needs a scale of at most 1 down the picture, so that no new row has more than two sources.
func (r *Resampler) enlargePlanes(dst, src [][]uint16, y0, y1 int) {
	var plane []uint16
	narrow := NewMap(r.from.X, widenedAtOnce)
	w := r.to.X
	wide := r.widener(func(top, bottom int) Map {
		rows := narrow.Rows(0, bottom-top)
		kernel.CombineLevels(rows.Pix, []float32{1}, plane[top*rows.W:], 0)
		return rows
	})
	defer wide.release()
	for c := range dst {
		plane = src[c]
		wide.top = 0
		wide.bottom = 0
		for y := y0; y < y1; y++ {
			b := r.rows[y]
			out := dst[c][y*w:][:w]
			if len(b.weights) == 2 {
				from := wide.rowsOf(b)
				kernel.BlendToLevels(out, from, from[w:], b.weights[0], b.weights[1])
			} else {
				kernel.RoundLevels(out, wide.rowsOf(b))
			}
		}
	}
}

// strips yields room for a few new rows at a time, at the old width, so that nothing in between leaves the cache.
func (r *Resampler) strips(y0, y1 int) iter.Seq2[int, Map] {
	const stripSize = 8192
	return func(yield func(int, Map) bool) {
		room := NewMap(r.from.X, min(max(4, stripSize/max(r.from.X, r.to.X)&^3), y1-y0))
		for y := y0; y < y1 && yield(y, room.Rows(0, min(room.H, y1-y))); {
			y += room.H
		}
	}
}

// A widener brings a source's rows to the new width, a few at a time, from the top down.
type widener struct {
	*Resampler
	read        func(top, bottom int) Map
	top, bottom int // of the rows at hand
	pix         []float32
}

const widenedAtOnce = 8

// wideners serve every resampler, since each size of photo needs new ones of those.
var wideners sync.Pool

func (r *Resampler) widener(read func(top, bottom int) Map) *widener {
	w, ok := wideners.Get().(*widener)
	if !ok {
		w = new(widener)
	}
	*w = widener{Resampler: r, read: read, pix: w.pix}
	return w
}

func (w *widener) release() {
	*w = widener{pix: w.pix} // it holds the source
	wideners.Put(w)
}

// rowsOf returns the rows that a band weighs.
func (w *widener) rowsOf(b band) []float32 {
	width := w.to.X
	needed := b.first + len(b.weights)
	if needed > w.bottom {
		kept := w.pix[(min(b.first, w.bottom)-w.top)*width : (w.bottom-w.top)*width]
		next := max(b.first, w.bottom)
		w.top = b.first
		w.bottom = min(max(next+widenedAtOnce, needed), w.from.Y)
		w.pix = grown(w.pix, (widenedAtOnce+len(b.weights))*width)
		w.columns.apply(Map{width, w.bottom - next, w.pix[copy(w.pix, kept):]}, w.read(next, w.bottom))
	}
	return w.pix[(b.first-w.top)*width:]
}
