package scorecard

import (
	"context"
	"slices"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
	"dorsal/lang"
	"dorsal/ops"
)

// examples are the training photos and their altered copies, each with the points at which cards are fitted.
type examples struct {
	batches []batch
	layout  fit.Problem // where each example's points lie in a column
	// pixels holds each point's column and row, for an outliner. A finder's points are all its cells, in order.
	pixels  []pixel
	context *lang.Program // that measurements stand in
}

type pixel struct{ x, y int32 }

// A batch is some examples that are evaluated together.
type batch struct {
	runner     *stream.Runner
	first, end int
}

func (b batch) holds(example int) bool { return b.first <= example && example < b.end }

// evaluate computes expressions on some batches. A map is valid only during its visit.
func (e *examples) evaluate(
	ctx context.Context, exprs []*lang.Node, batches []batch, visit func(example, expr int, v plan.Value),
) error {
	roots, err := plan.NewLowerer().LowerAll(e.context, exprs)
	if err != nil {
		return err
	}
	if e.pixels == nil { // a model's terms may lie on any grid
		for i := range roots {
			roots[i] = plan.Cells(roots[i], plan.Photo())
		}
	}
	for _, b := range batches {
		err := b.runner.Run(ctx, roots, func(_, photo, root int, v plan.Value) { visit(b.first+photo, root, v) })
		if err != nil {
			return err
		}
	}
	return nil
}

// expressions returns what to evaluate for some measurements. An outliner's
// points can be read from a coarse map, which is much quicker than enlarging it.
func (e *examples) expressions(measurements []*measurement) []*lang.Node {
	return lists.Map(measurements, func(m *measurement) *lang.Node {
		if e.pixels != nil && m.Head() == "level" && m.Items[2].Number == 1 {
			return m.Items[1]
		}
		return m.Node
	})
}

// measure fills in the values of those measurements that lack them.
func (e *examples) measure(ctx context.Context, measurements []*measurement) error {
	missing := slices.DeleteFunc(slices.Clone(measurements), func(m *measurement) bool { return m.values != nil })
	columns := make([][]float32, len(missing))
	for i := range columns {
		columns[i] = make([]float32, e.layout.Cells)
	}
	err := e.evaluate(ctx, e.expressions(missing), e.batches, func(example, i int, v plan.Value) {
		photo := &e.layout.Photos[example]
		part := photo.Of(columns[i])
		if e.pixels == nil {
			copy(part, v.Pix)
			return
		}
		read(part, v, e.pixels[photo.First:])
	})
	if err != nil {
		return err
	}
	return parallel.For(ctx, len(missing), func(_, i int) error {
		m := missing[i]
		m.values = columns[i]
		m.lo, m.hi = ops.Map{Pix: m.values}.Range()
		m.spread = deviation(m.values)
		return nil
	})
}

// gather sets an example's part of a subsample's column from its map.
func (e *examples) gather(column []float32, sample *fit.Subsample, example int, v plan.Value) {
	photo := &sample.Photos[example]
	part := photo.Of(column)
	picks := sample.Picks[photo.First:][:len(part)]
	if e.pixels == nil {
		first := int32(e.layout.Photos[example].First)
		for k, c := range picks {
			part[k] = v.Pix[c-first]
		}
		return
	}
	var pixels [256]pixel
	for first := 0; first < len(picks); first += len(pixels) {
		some := picks[first:min(first+len(pixels), len(picks))]
		for k, c := range some {
			pixels[k] = e.pixels[c]
		}
		read(part[first:][:len(some)], v, pixels[:])
	}
}

// read fills dst with a map's values at some pixels, linearly between the centres of its samples.
func read(dst []float32, v plan.Value, pixels []pixel) {
	pixels = pixels[:len(dst)]
	w, h, shift := int32(v.W), int32(v.H), uint(v.Grid.Level-1)%32
	if shift == 0 {
		for k, p := range pixels {
			dst[k] = v.Pix[p.y*w+p.x]
		}
		return
	}
	unit := 1 / float32(int32(2)<<shift)
	// between returns the two samples, of n, on either side of a pixel, and how far along it lies.
	between := func(pixel, n int32) (before, after int32, along float32) {
		halves := 2*pixel + 1 - 1<<shift // of a pixel, from the first sample's centre
		before = halves >> 1 >> shift
		along = float32(halves-2*before<<shift) * unit
		return max(before, 0), min(before+1, n-1), along
	}
	for k, p := range pixels {
		x0, x1, fx := between(p.x, w)
		y0, y1, fy := between(p.y, h)
		a, b, c, d := v.Pix[y0*w+x0], v.Pix[y0*w+x1], v.Pix[y1*w+x0], v.Pix[y1*w+x1]
		top := a + float32(fx*(b-a))
		bottom := c + float32(fx*(d-c))
		dst[k] = top + float32(fy*(bottom-top))
	}
}
