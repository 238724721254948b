package plan

import (
	"context"
	"slices"

	"dorsal/internal/base/kernel"
	"dorsal/ops"
)

const (
	// stripSize is about how many samples a lane makes at a time: few enough to stay in the first cache.
	stripSize = 5120
	// smallMap is the size up to which a map is made in one go.
	smallMap = 4096
)

// A job is one band of rows of a pass.
type job struct {
	plan        *Plan
	pass        *pass
	values      []Value
	w, h        int // of the finest grid
	band, bands int
}

// A worker streams rows on one core.
type worker struct {
	w, h     int
	rings    []ring        // by lane
	reducers []ops.Reducer // by output
	spare    pool
	lent     [][]float32
	scratch  ops.Scratch
}

// A ring holds a lane's latest rows, or its whole map, and all that is needed to make more.
type ring struct {
	kind        laneKind
	borrowed    bool
	next, end   int // the rows yet to make
	delay       int
	rows, phase int // row y lies at (y + phase) mod rows
	pix         []float32
	args        [3]*ring

	row     rowKernel
	filter  *ops.Filter
	reducer *ops.Reducer
	levels  []uint16
}

func (r *ring) slot(y int) int { return int(uint32(y+r.phase) % uint32(r.rows)) }

func (w *worker) run(ctx context.Context, j job) error {
	strip := max(4, stripSize/j.w) &^ 3
	if j.w*j.h <= smallMap {
		strip = j.h + j.pass.longest
	}
	w.connect(j)
	start, end := w.findRows(j)
	w.allocate(j, strip)
	defer w.release()
	for t := start / strip * strip; t < end; {
		if t += strip; ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for k := range w.rings {
			r := &w.rings[k]
			if until := min(t-r.delay, r.end); r.next < until {
				w.advance(r, until)
			}
		}
	}
	return nil
}

// connect makes a ring for each lane, and gives the outputs their rows of the band.
func (w *worker) connect(j job) {
	w.w, w.h, w.rings = j.w, j.h, append(w.rings[:0], make([]ring, len(j.pass.lanes))...)
	w.reducers = append(w.reducers, make([]ops.Reducer, max(0, len(j.pass.outputs)-len(w.reducers)))...)
	reducers := w.reducers
	for k, l := range j.pass.lanes {
		r, s, out := &w.rings[k], &j.plan.steps[l.step], j.values[l.step].Map
		r.kind, r.delay, r.row, r.filter, r.next = l.kind, l.delay, s.row, s.filter, j.h
		for i, arg := range l.args {
			r.args[i] = &w.rings[arg]
		}
		if l.output {
			r.next, r.end = out.H*j.band/j.bands, out.H*(j.band+1)/j.bands
		}
		switch {
		case l.kind == converted:
			r.levels = j.values[s.args[0]].Image.Planes()[s.op.(Channel).Index]
			r.args[0] = nil
		case l.kind == reducing && r.next < r.end:
			r.reducer, reducers = &reducers[0], reducers[1:]
			r.next, r.end = r.reducer.Start(out, r.next, r.end, j.w, j.h, s.steps)
		}
	}
}

// findRows works back from the rows of the outputs to those that
// each lane must make. It returns the times at which work starts and ends.
func (w *worker) findRows(j job) (start, end int) {
	start = j.h + j.pass.longest
	for k, l := range slices.Backward(j.pass.lanes) {
		r := &w.rings[k]
		if l.kind == source || r.next >= r.end {
			r.end = 0
			continue
		}
		start, end = min(start, r.next+l.delay), max(end, r.end+l.delay)
		for _, arg := range l.args {
			from := &w.rings[arg]
			from.next, from.end = min(from.next, max(r.next-l.reach, 0)), max(from.end, min(r.end+l.reach, j.h))
		}
	}
	return start, end
}

// allocate gives each lane its buffer. One that is read only in the step that fills it is then free
// for another lane. The latest to be freed, which is still in the cache, is taken first.
func (w *worker) allocate(j job, strip int) {
	lanes, oneStep := j.pass.lanes, strip >= j.h+j.pass.longest
	var idle [][]float32
	for k := range lanes {
		l, r, v := &lanes[k], &w.rings[k], &j.values[lanes[k].step]
		freeArgs := func() {
			for _, arg := range l.args {
				if from := &w.rings[arg]; from.borrowed && lanes[arg].last == k {
					idle, from.borrowed = append(idle, from.pix), false
				}
			}
		}
		if r.rows = j.h; l.kind == combined {
			freeArgs() // it can work in place
		}
		switch isNumber := v.Grid.Level == 0; {
		case l.output || l.kind == source && !isNumber:
			r.pix = v.Pix
		case isNumber:
			r.rows = min(j.h, max(1, stripSize/4/j.w)) // few, to leave the cache to the maps
			r.pix = w.borrow(r.rows * j.w)
			kernel.Fill(r.pix, sample(v.Number))
		default:
			if rows := strip + l.lag; rows < j.h {
				r.rows, r.phase = rows, l.delay
			}
			if r.borrowed = oneStep || l.lag == 0; r.borrowed && len(idle) > 0 {
				r.pix, idle = idle[len(idle)-1], idle[:len(idle)-1]
			} else {
				r.pix = w.borrow(r.rows * j.w)
			}
		}
		freeArgs()
	}
}

func (w *worker) borrow(n int) []float32 {
	w.lent = append(w.lent, w.spare.get(n))
	return w.lent[len(w.lent)-1]
}

func (w *worker) release() {
	for _, pix := range w.lent {
		w.spare.put(pix)
	}
	w.lent = w.lent[:0]
	clear(w.rings)
}

// advance makes a lane's rows up to until.
func (w *worker) advance(r *ring, until int) {
	for r.next < until { // in runs that no ring wraps within
		at := r.slot(r.next)
		rows := min(until-r.next, r.rows-at)
		var in [3][]float32
		for k := 0; k < len(in) && r.args[k] != nil && r.kind != filtering; k++ {
			from := r.args[k]
			slot := from.slot(r.next)
			in[k], rows = from.pix[slot*w.w:], min(rows, from.rows-slot)
		}
		switch from, to := at*w.w, (at+rows)*w.w; r.kind {
		case combined:
			r.row(r.pix[from:to], in[0], in[1], in[2])
		case filtering:
			window := w.window(r.args[0], r.filter, r.next, rows)
			r.filter.Rows(ops.Map{W: w.w, H: rows, Pix: r.pix[from:to]}, r.args[0].pix, window, &w.scratch)
		case reducing:
			r.reducer.Push(in[0][:rows*w.w], &w.scratch)
		case converted:
			kernel.FromLevels(r.pix[from:to], r.levels[r.next*w.w:])
		case copied:
			copy(r.pix[from:to], in[0])
		}
		r.next += rows
	}
}

// window returns where a ring holds the rows that a filter reads, to make so many from row y on.
func (w *worker) window(from *ring, f *ops.Filter, y, rows int) []int {
	window := w.scratch.Window(f, rows)
	y -= f.Radius
	slot := from.slot(max(y, 0))
	for i := range window {
		window[i] = slot * w.w
		if y++; y > 0 && y < w.h {
			if slot++; slot == from.rows {
				slot = 0
			}
		}
	}
	return window
}
