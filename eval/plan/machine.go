package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"sync/atomic"

	"dorsal/internal/base/parallel"
	"dorsal/lang"
	"dorsal/ops"
)

// A Machine runs plans, and keeps its buffers from one run to the next.
// Its zero value is ready for use. It is not safe for concurrent use.
type Machine struct {
	// Spread lets one run use every core that has no other job.
	Spread bool

	size         image.Point // of the latest photo
	planes       pool
	quota        quota // of the present run
	workers      []*worker
	latest       int     // the worker that finished last
	values       []Value // by step
	args         []Value
	reducer      ops.Reducer
	scratch      ops.Scratch
	surrounds    cache[image.Point, ops.CentreSurround]
	competitions cache[image.Point, ops.Competition]
	resamplers   cache[resampling, ops.Resampler]
}

// Evaluate computes a node that has no slots. The value is the caller's.
func (m *Machine) Evaluate(ctx context.Context, root *Node) (Value, error) {
	defer m.trim()
	values, err := m.Collect(ctx, Compile([]*Node{root}, nil), nil)
	if err != nil {
		return Value{}, err
	}
	return values[0], nil
}

// Collect is [Machine.Run] that hands over the value of each root.
func (m *Machine) Collect(ctx context.Context, p *Plan, slots []Value) (results []Value, err error) {
	err = m.run(ctx, p, slots, func(root int, v *Value) {
		v.handedOver = v.pooled
		v.pooled = false
		results = append(results, make([]Value, max(0, root+1-len(results)))...)
		results[root] = *v
	})
	return results, err
}

// Run computes the plan, given the values of its slots, and calls visit once for each root.
// A map is valid only during that call, and must not be changed.
func (m *Machine) Run(ctx context.Context, p *Plan, slots []Value, visit func(root int, v Value)) error {
	return m.run(ctx, p, slots, func(root int, v *Value) { visit(root, *v) })
}

func (m *Machine) run(ctx context.Context, p *Plan, slots []Value, visit func(root int, v *Value)) error {
	m.prepare(p, slots)
	defer clear(m.values)
	deliver := func(steps ...int) {
		for _, i := range steps {
			for _, root := range p.steps[i].roots {
				visit(root, &m.values[i])
			}
		}
	}
	deliver(p.ready...)
	for s := range p.stages {
		st := &p.stages[s]
		if err := m.stream(ctx, p, &st.pass); err != nil {
			return err
		}
		deliver(st.pass.outputs...)
		for _, i := range st.wholes {
			if err := m.runWhole(ctx, &p.steps[i], &m.values[i]); err != nil {
				return err
			}
			deliver(i)
		}
		for _, i := range st.release {
			if m.values[i].pooled {
				m.planes.put(m.values[i].Pix)
				m.quota.release(len(m.values[i].Pix))
			}
			m.values[i] = Value{}
		}
	}
	return nil
}

func (m *Machine) prepare(p *Plan, slots []Value) {
	if len(slots) > 0 && slots[0].Grid.Base != m.size {
		m.trim()
		m.size = slots[0].Grid.Base
	}
	m.values = append(m.values[:0], make([]Value, len(p.steps))...)
	for i := range p.steps {
		if known := p.steps[i].known; known != nil {
			m.values[i] = *known
		}
	}
	for k, i := range p.slots {
		m.values[i] = slots[k]
	}
	m.quota = quota{results: p.results}
	for i := range m.values {
		w, h := m.values[i].Grid.Base.X, m.values[i].Grid.Base.Y
		m.quota.largest = max(m.quota.largest, w*h)
	}
}

func (m *Machine) runWhole(ctx context.Context, s *step, result *Value) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	m.args = m.args[:0]
	for _, i := range s.args {
		m.args = append(m.args, m.values[i])
	}
	defer clear(m.args)
	*result, err = s.whole(ctx, m, m.args)
	return lang.At(s.site, cmp.Or(err, m.quota.check()))
}

// stream runs a pass, in bands of rows if it may use several cores.
func (m *Machine) stream(ctx context.Context, p *Plan, ps *pass) error {
	if len(ps.lanes) == 0 {
		return nil
	}
	for k := range ps.lanes {
		l := &ps.lanes[k]
		if l.kind == source || l.kind == copied {
			continue
		}
		s, v := &p.steps[l.step], &m.values[l.step]
		if err := m.placeOnGrid(s, v); err != nil {
			return err
		}
		if op, ok := s.op.(Enlarge); ok {
			m.resampler(op.resampling(v.Grid)) // the workers only read the cache
		}
	}
	for _, i := range ps.outputs {
		m.values[i] = m.newMap(m.values[i].Grid)
		if err := m.quota.check(); err != nil {
			return lang.At(p.steps[i].site, err)
		}
	}
	w, h := m.values[p.unreduced(ps.outputs[0])].Grid.Size()
	bands := 1
	if m.Spread {
		const additions = 2 // that make one of the units of work that parallel counts
		bands = parallel.Bands(w*ps.effort/additions, h)
	}
	j := job{plan: p, pass: ps, values: m.values, resamplers: m.resamplers, quota: &m.quota, w: w, h: h, bands: bands}
	err := m.runBands(ctx, j)
	if bands > 1 && errors.Is(err, errOverQuota) {
		// Each worker has rings of its own. One may fit where many do not, and no result may depend on the cores.
		m.workers = nil
		j.bands = 1
		return m.runBands(ctx, j)
	}
	return err
}

// runBands gives each band of a job to a worker.
func (m *Machine) runBands(ctx context.Context, j job) error {
	for len(m.workers) < j.bands {
		m.workers = append(m.workers, new(worker))
	}
	if j.bands == 1 {
		return m.workers[0].run(ctx, j)
	}
	// The caller goes on from the core that finished last, so it starts with the band that is in that core's cache.
	var latest atomic.Int32
	defer func() { m.latest = int(latest.Load()) }()
	return parallel.For(ctx, j.bands, func(_, i int) error {
		own := j
		own.band = (m.latest + i) % j.bands
		defer latest.Store(int32(own.band))
		return m.workers[own.band].run(ctx, own)
	})
}

// placeOnGrid finds the grid of a streamed step from those of its arguments, which must agree.
func (m *Machine) placeOnGrid(s *step, v *Value) error {
	var grid Grid
	for _, i := range s.args {
		switch other := m.values[i].Grid; {
		case grid.Level == 0:
			grid = other
		case other.Level != 0 && other != grid:
			return lang.At(s.site, mixedGrids(grid, other))
		}
	}
	v.Grid = Grid{grid.Base, s.level}
	return nil
}

func mixedGrids(a, b Grid) error {
	if cmp.Or(a.Level-b.Level, b.Base.X-a.Base.X, b.Base.Y-a.Base.Y) > 0 {
		a, b = b, a // the finer first, whatever order the graph holds them in
	}
	return fmt.Errorf("these maps lie on different grids, %s and %s: bring them together with level or resize", a, b)
}
