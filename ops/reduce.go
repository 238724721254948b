package ops

import (
	"dorsal/internal/base/intmath"
	"dorsal/internal/base/kernel"
)

// MaxSteps is how many levels of a pyramid one [Reducer] can descend.
const MaxSteps = 2

// Reduced returns how many samples are left of n after the given number of pyramid steps.
func Reduced(n, steps int) int { return (n-1)>>steps + 1 }

// A Reducer descends a Gaussian pyramid, in steps of out[j] = (1 5 10 10 5 1)/32 · in[2j−2..2j+3] on each
// axis, with edges repeated. It takes rows as they come, so its source need never be whole.
// Every step is taken down the columns before any is taken across, which costs more a sample.
//
// Its zero value is ready for [Reducer.Start].
type Reducer struct {
	dst       Map
	next      int // the row of dst to make
	w, stride int // of the source, and of the rows between the steps
	steps     int
	halvers   [MaxSteps]halver
	memory    []float32
}

// margin is the room that rows between the steps have for their repeated edges: a whole cache line.
const margin = 16

// Start prepares to make rows y0 to y1 of dst from a source of w × h, some steps finer.
// It returns the rows of the source that [Reducer.Push] must then be given. Ends are excluded.
func (r *Reducer) Start(dst Map, y0, y1, w, h, steps int) (from, to int) {
	r.dst = dst
	r.next = y0
	r.w = w
	r.stride = intmath.RoundUp(w, 16) + margin
	r.steps = steps
	r.memory = grown(r.memory, 3*steps*r.stride)
	for step := steps - 1; step >= 0; step-- {
		half := &r.halvers[step]
		rows := r.memory[3*step*r.stride:]
		half.near = rows[:w]
		half.far = rows[r.stride:][:w]
		half.held = rows[2*r.stride:][:w]
		half.next = 2*y0 - 2
		half.firstUsed = 2*y0 + 2
		half.end = 2*y1 + 2
		half.height = Reduced(h, step)
		y0, y1 = max(half.next, 0), min(half.end, half.height)
	}
	return y0, y1
}

// Push takes the next rows of the source. It is quickest if they stop before a row 4k + 2.
func (r *Reducer) Push(rows []float32, s *Scratch) {
	most := max(8, 6000/r.stride) &^ 3 // so that what lies between the steps stays in the first cache
	for i := range s.between {
		s.between[i] = grown(s.between[i], margin+(most/2+4)*r.stride)
	}
	wide, spare := s.between[0], s.between[1]
	for left := len(rows) / r.w; left > 0; {
		n := min(left, most)
		made := 0
		if r.steps == 1 {
			made = r.halvers[0].push(wide[margin:], r.stride, rows, r.w, n)
		} else {
			made = r.downTwice(wide[margin:], spare, rows, n)
		}
		r.across(wide, spare, made)
		rows = rows[n*r.w:]
		left -= n
	}
}

// Apply sets dst to all of src, some steps coarser.
func (r *Reducer) Apply(dst, src Map, steps int, s *Scratch) {
	r.Start(dst, 0, dst.H, src.W, src.H, steps)
	r.Push(src.Pix, s)
}

// downTwice takes both steps down the columns: four rows at once, except at the edges and until rows align.
func (r *Reducer) downTwice(dst, spare, src []float32, rows int) (made int) {
	fine, coarse := &r.halvers[0], &r.halvers[1]
	for rows > 0 {
		quads := min(rows, fine.height-1-fine.next) / 4
		n := 4 * quads
		if quads > 0 && fine.isSteady() && coarse.isSteady() {
			out := dst[made*r.stride:]
			kernel.ReduceDownTwice(out, src, fine.near, fine.far, coarse.near, coarse.far, quads, r.stride, r.w)
			fine.next += 4 * quads
			coarse.next += 2 * quads
			made += quads
		} else {
			n = min(rows, 2-fine.next&1)
			halved := fine.push(spare, r.stride, src, r.w, n)
			made += coarse.push(dst[made*r.stride:], r.stride, spare, r.stride, halved)
		}
		src = src[n*r.w:]
		rows -= n
	}
	return made
}

// across finishes rows that have been reduced down the columns. They start after the margin.
func (r *Reducer) across(src, spare []float32, rows int) {
	for step := 0; step < r.steps && rows > 0; step++ {
		w := Reduced(r.w, step)
		dst := spare[margin:]
		dstStride := r.stride
		for at := margin; at < rows*r.stride; at += r.stride {
			left, right := src[at-2:][:3], src[at+w-1:][:4]
			left[0], left[1] = left[2], left[2]
			right[1], right[2], right[3] = right[0], right[0], right[0]
		}
		if step == r.steps-1 {
			dst = r.dst.Pix[r.next*r.dst.W:]
			dstStride = r.dst.W
		}
		kernel.ReduceAcross(dst, src[margin-2:], Reduced(w, 1), rows, dstStride, r.stride)
		src, spare = spare, src
	}
	r.next += rows
}

// A halver takes one step down the columns. It counts rows beyond the source's edges too.
type halver struct {
	near, far []float32 // the sums so far of the next two results
	held      []float32 // an even row that waits for its partner
	next, end int       // the rows yet to take
	firstUsed int       // the first row whose pair finishes a result that is wanted
	height    int       // of the source
}

// isSteady reports whether the next two rows are a pair that finishes a wanted result.
func (h *halver) isSteady() bool { return h.next&1 == 0 && h.next >= h.firstUsed }

// push takes the next rows of the source, and returns how many of dst they finish.
func (h *halver) push(dst []float32, dstStride int, src []float32, stride, rows int) (made int) {
	first := max(h.next, 0)
	row := func(y int) []float32 { return src[min(max(y-first, 0), rows-1)*stride:] }
	end := first + rows
	if end == h.height {
		end = h.end
	}
	for rows > 0 && h.next < end {
		even := h.held
		pairs := 1
		if h.next&1 == 0 {
			if h.isSteady() {
				pairs = max(1, (first+rows-h.next)/2)
			}
			even = row(h.next)
			h.next++
		}
		if h.next == end {
			copy(h.held, even)
			break
		}
		kernel.ReduceDown(dst[made*dstStride:], even, row(h.next), h.near, h.far, pairs, dstStride, 2*stride)
		h.next += 2*pairs - 1
		if h.next > h.firstUsed {
			made += pairs
		}
	}
	return made
}
