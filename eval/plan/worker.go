package plan

import (
	"context"
	"slices"

	"dorsal/internal/base/kernel"
	"dorsal/lang"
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
	resamplers  cache[resampling, ops.Resampler]
	quota       *quota
	w, h        int // of the finest grid
	band, bands int
}

// A worker streams rows on one core.
type worker struct {
	w, h     int
	rings    []ring        // by lane
	reducers []ops.Reducer // by output
	spare    pool
	inUse    [][]float32
	taken    int // samples of the quota
	scratch  ops.Scratch
}

// A ring holds a lane's latest rows, or its whole map, and all that is needed to make more.
type ring struct {
	kind        laneKind
	reusable    bool // its buffer is free for another lane once its last reader has run
	next, end   int  // the rows yet to make
	delay       int
	rows, phase int // row y lies at (y + phase) mod rows
	pix         []float32
	args        [3]*ring

	row      rowKernel
	filter   *ops.Filter
	reducer  *ops.Reducer
	levels   []uint16
	enlarged ops.Cursor
}

func (r *ring) slot(y int) int { return int(uint32(y+r.phase) % uint32(r.rows)) }

func (w *worker) run(ctx context.Context, j job) error {
	strip := max(4, stripSize/j.w) &^ 3
	if j.w*j.h <= smallMap {
		strip = j.h + j.pass.longest
	}
	w.connect(j)
	start, end := w.findRows(j)
	defer w.release(j)
	if err := w.allocate(j, strip); err != nil {
		return err
	}
	for t := start / strip * strip; t < end; {
		t += strip
		if ctx.Err() != nil {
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
	w.w, w.h = j.w, j.h
	w.rings = append(w.rings[:0], make([]ring, len(j.pass.lanes))...)
	w.reducers = append(w.reducers, make([]ops.Reducer, max(0, len(j.pass.outputs)-len(w.reducers)))...)
	reducers := w.reducers
	for k, l := range j.pass.lanes {
		r := &w.rings[k]
		s := &j.plan.steps[l.step]
		out := j.values[l.step].Map
		*r = ring{kind: l.kind, delay: l.delay, row: s.row, next: j.h}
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
		case l.kind == enlarging:
			resampler := j.resamplers[s.op.(Enlarge).resampling(j.values[l.step].Grid)]
			r.enlarged = resampler.Open(j.values[s.args[0]].Map)
			r.args[0] = nil
		case l.kind == reducing && r.next < r.end:
			r.reducer = &reducers[0]
			reducers = reducers[1:]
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
		start = min(start, r.next+l.delay)
		end = max(end, r.end+l.delay)
		for _, arg := range l.args {
			from := &w.rings[arg]
			from.next = min(from.next, max(r.next-l.reach, 0))
			from.end = max(from.end, min(r.end+l.reach, j.h))
		}
	}
	return start, end
}

// allocate gives each lane its buffer. One that is read only in the step that fills it is then free
// for another lane. The latest to be freed, which is still in the cache, is taken first.
func (w *worker) allocate(j job, strip int) error {
	lanes := j.pass.lanes
	oneStep := strip >= j.h+j.pass.longest
	var idle [][]float32
	for k := range lanes {
		l := &lanes[k]
		r := &w.rings[k]
		v := &j.values[lanes[k].step]
		freeArgs := func() {
			for _, arg := range l.args {
				if from := &w.rings[arg]; from.reusable && lanes[arg].last == k {
					idle = append(idle, from.pix)
					from.reusable = false
				}
			}
		}
		r.rows = j.h
		if l.kind == combined {
			freeArgs() // it can work in place
		}
		switch isNumber := v.Grid.Level == 0; {
		case l.output || l.kind == source && !isNumber:
			r.pix = v.Pix
		case isNumber:
			r.rows = min(j.h, max(1, stripSize/4/j.w)) // few, to leave the cache to the maps
			r.pix = w.buffer(j, r.rows)
			kernel.Fill(r.pix, sample(v.Number))
		default:
			if rows := strip + l.lag; rows < j.h {
				r.rows = rows
				r.phase = l.delay
			}
			r.reusable = oneStep || l.lag == 0
			if r.reusable && len(idle) > 0 {
				r.pix = idle[len(idle)-1]
				idle = idle[:len(idle)-1]
			} else {
				r.pix = w.buffer(j, r.rows)
			}
		}
		freeArgs()
		s := &j.plan.steps[l.step]
		if l.kind == filtering {
			r.filter = s.filter.make()
			w.take(j, 4*l.reach) // its taps
		}
		if err := j.quota.check(); err != nil {
			return lang.At(s.site, err)
		}
	}
	return nil
}

func (w *worker) take(j job, samples int) {
	w.taken += samples
	j.quota.take(samples)
}

// buffer returns room for some rows, until [worker.release].
func (w *worker) buffer(j job, rows int) []float32 {
	pix := w.spare.get(rows * j.w)
	w.take(j, len(pix))
	w.inUse = append(w.inUse, pix)
	return pix
}

func (w *worker) release(j job) {
	j.quota.release(w.taken)
	w.taken = 0
	for _, pix := range w.inUse {
		w.spare.put(pix)
	}
	w.inUse = w.inUse[:0]
	for k := range w.rings {
		if r := &w.rings[k]; r.kind == enlarging {
			r.enlarged.Close()
		}
	}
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
			in[k] = from.pix[slot*w.w:]
			rows = min(rows, from.rows-slot)
		}
		from, to := at*w.w, (at+rows)*w.w
		switch r.kind {
		case combined:
			r.row(r.pix[from:to], in[0], in[1], in[2])
		case filtering:
			window := w.window(r.args[0], r.filter, r.next, rows)
			r.filter.Rows(ops.Map{W: w.w, H: rows, Pix: r.pix[from:to]}, r.args[0].pix, window, &w.scratch)
		case reducing:
			r.reducer.Push(in[0][:rows*w.w], &w.scratch)
		case converted:
			kernel.FromLevels(r.pix[from:to], r.levels[r.next*w.w:])
			prefetch(r.levels[(r.next+rows)*w.w:], to-from)
		case enlarging:
			r.enlarged.Fill(ops.Map{W: w.w, H: rows, Pix: r.pix[from:to]}, r.next)
		case copied:
			copy(r.pix[from:to], in[0])
		}
		r.next += rows
	}
}

// prefetch lets an image's next n levels arrive from memory while the other lanes work.
// The CPU cannot foresee the need, among so many streams.
func prefetch(levels []uint16, n int) {
	const cacheLine = 32
	kernel.Prefetch(levels, min(n, len(levels))/cacheLine, cacheLine)
}

// window returns where a ring holds the rows that a filter reads, to make so many from row y on.
func (w *worker) window(from *ring, f *ops.Filter, y, rows int) []int {
	window := w.scratch.Window(f, rows)
	y -= f.Radius
	slot := from.slot(max(y, 0))
	for i := range window {
		window[i] = slot * w.w
		y++
		if y > 0 && y < w.h {
			slot++
			if slot == from.rows {
				slot = 0
			}
		}
	}
	return window
}
