package plan

import (
	"context"

	"dorsal/ops"
	"dorsal/ops/kernel"
)

const (
	// stripSize is about how many samples a lane makes at a time: few enough to stay in the first cache.
	stripSize = 3840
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
	rings   []ring // by lane
	spare   pool
	lent    [][]float32
	scratch ops.Scratch
}

// A ring holds a lane's latest rows, or its whole map.
type ring struct {
	pix         []float32
	w, h        int
	rows, phase int // row y lies at (y + phase) mod rows
	next, end   int // the rows yet to make
	borrowed    bool
}

func (r *ring) slot(y int) int { return int(uint32(y+r.phase) % uint32(r.rows)) }

func (w *worker) run(ctx context.Context, j job) error {
	strip := max(2, stripSize/j.w) &^ 1
	if j.w*j.h <= smallMap {
		strip = j.h + j.pass.longest
	}
	start, end := w.findRows(j)
	w.allocate(j, strip)
	defer w.release()
	for t := start / strip * strip; t < end; {
		if t += strip; ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for k := range j.pass.lanes {
			l, r := &j.pass.lanes[k], &w.rings[k]
			if until := min((t-l.delay)>>l.shift, r.end); r.next < until {
				w.advance(&j, l, r, until)
			}
		}
	}
	return nil
}

// findRows works back from the band's rows of the outputs to those
// that each lane must make. It returns the times at which work starts and ends.
func (w *worker) findRows(j job) (start, end int) {
	lanes := j.pass.lanes
	w.rings = append(w.rings[:0], make([]ring, len(lanes))...)
	for k := range lanes {
		r := &w.rings[k]
		r.w, r.h = ops.Reduced(j.w, lanes[k].shift), ops.Reduced(j.h, lanes[k].shift)
		if r.next = r.h; lanes[k].output {
			r.next, r.end = r.h*j.band/j.bands, r.h*(j.band+1)/j.bands
		}
	}
	start = j.h + j.pass.longest
	for k := len(lanes) - 1; k >= 0; k-- {
		l, r := &lanes[k], &w.rings[k]
		if l.kind == source || r.next >= r.end {
			r.end = 0
			continue
		}
		start, end = min(start, r.next<<l.shift+l.delay), max(end, r.end<<l.shift+l.delay)
		lo, hi := r.next, r.end
		if f := j.plan.steps[l.step].filter; f != nil && l.kind == computed {
			lo, hi = lo<<f.Shift-f.Before, (hi-1)<<f.Shift+f.After+1
		}
		for _, arg := range l.args {
			from := &w.rings[arg]
			from.next, from.end = min(from.next, max(lo, 0)), max(from.end, min(hi, from.h))
		}
	}
	return start, end
}

// allocate gives each lane its ring. One that is read only in the step that fills it is then free for another lane.
func (w *worker) allocate(j job, strip int) {
	lanes, oneStep := j.pass.lanes, strip >= j.h+j.pass.longest
	var idle [][]float32
	for k := range lanes {
		l, r, v := &lanes[k], &w.rings[k], &j.values[lanes[k].step]
		r.rows = r.h
		switch isNumber := v.Grid.Level == 0; {
		case l.output || l.kind == source && !isNumber:
			r.pix = v.Pix
		case isNumber:
			r.rows = min(r.h, strip)
			r.pix = w.borrow(r.rows * r.w)
			kernel.Fill(r.pix, sample(v.Number))
		default:
			if rows := ops.Reduced(strip, l.shift) + l.lag; rows < r.h {
				r.rows, r.phase = rows, l.delay
			}
			if r.borrowed = l.shift == 0 && (oneStep || l.lag == 0); r.borrowed && len(idle) > 0 {
				r.pix, idle = idle[len(idle)-1], idle[:len(idle)-1]
			} else {
				r.pix = w.borrow(r.rows * r.w)
			}
		}
		for _, arg := range l.args {
			if from := &w.rings[arg]; from.borrowed && lanes[arg].last == k {
				idle, from.borrowed = append(idle, from.pix), false
			}
		}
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
func (w *worker) advance(j *job, l *lane, r *ring, until int) {
	s := &j.plan.steps[l.step]
	if s.filter != nil && l.kind == computed {
		w.filter(s.filter, r, &w.rings[l.args[0]], until)
		return
	}
	for r.next < until { // in runs that no ring wraps within
		at := r.slot(r.next)
		rows := min(until-r.next, r.rows-at)
		var in [3][]float32
		for k := 0; k < len(l.args) && (s.channel == nil || l.kind == copied); k++ {
			from := &w.rings[l.args[k]]
			slot := from.slot(r.next)
			in[k], rows = from.pix[slot*r.w:], min(rows, from.rows-slot)
		}
		switch dst := r.pix[at*r.w : (at+rows)*r.w]; {
		case l.kind == copied:
			copy(dst, in[0])
		case s.channel != nil:
			kernel.FromLevels(dst, s.channel(j.values[s.args[0]].Image)[r.next*r.w:])
		default:
			s.row(dst, in[0], in[1], in[2])
		}
		r.next += rows
	}
}

func (w *worker) filter(f *ops.Filter, r, from *ring, until int) {
	window := w.scratch.Window(f)
	for ; r.next < until; r.next++ {
		y := r.next<<f.Shift - f.Before
		slot := from.slot(max(y, 0))
		for i := range window {
			window[i] = slot * from.w
			if y++; y > 0 && y < from.h {
				if slot++; slot == from.rows {
					slot = 0
				}
			}
		}
		f.Row(r.pix[r.slot(r.next)*r.w:][:r.w], from.pix, from.w, window, &w.scratch)
	}
}
