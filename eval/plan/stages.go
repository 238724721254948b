package plan

import (
	"context"
	"fmt"

	"dorsal/ops"
	"dorsal/ops/focus"
)

// maxLevel is where even the largest map has come down to one sample.
const maxLevel = 29

// reduced returns a, some levels coarser.
func reduced(a *Node, steps int) *Node {
	n := derive("reduce", []float64{float64(steps)}, a)
	if n.level += steps; a.steps == 0 {
		n.steps = steps
		return n
	}
	// A stream of its own would wait for every other, by when a has left the cache.
	n.whole = func(_ context.Context, m *Machine, args []Value) (Value, error) {
		out := m.newMap(Grid{args[0].Grid.Base, n.level})
		m.reducer.Apply(out.Map, args[0].Map, steps, &m.scratch)
		return out, nil
	}
	return n
}

// atLevel reduces or enlarges a to a level of its pyramid.
func atLevel(a *Node, level int) *Node {
	for a.level < level {
		a = reduced(a, min(level-a.level, ops.MaxSteps))
	}
	if a.level == level {
		return a
	}
	scale := 1 / float64(int(1)<<(a.level-level))
	n := whole("enlarge", []float64{scale}, func(_ context.Context, m *Machine, args []Value) (Value, error) {
		out := m.newMap(Grid{args[0].Grid.Base, level})
		m.resample(out.Map, args[0].Map, ops.Scale{X: scale, Y: scale})
		return out, nil
	}, a)
	n.level = level
	return n
}

func centreSurround(a *Node, compete bool) *Node {
	name := "contrast"
	if compete {
		name = "conspicuity"
	}
	for a.half != nil { // the result is stretched
		a = a.half
	}
	n := whole(name, nil, func(_ context.Context, m *Machine, args []Value) (Value, error) {
		level3, out := args[0], m.newMap(Grid{args[0].Grid.Base, ops.CellLevel})
		m.surrounds.get(level3.Size(), sized(ops.NewCentreSurround)).Conspicuity(out.Map, level3.Map, compete)
		return out, nil
	}, atLevel(a, ops.CentreLevel))
	n.level = ops.CellLevel
	return n
}

func compete(c call) *Node {
	return dense("compete", whole("compete", nil, func(_ context.Context, m *Machine, args []Value) (Value, error) {
		out := m.newMap(args[0].Grid)
		copy(out.Pix, args[0].Pix)
		m.competitions.get(out.Size(), sized(ops.NewCompetition)).Run(out.Map)
		return out, nil
	}, c.operands[0]))
}

func fade(c call) *Node {
	return mul(c.operands[0], sameGrid("border", func(dst, _ ops.Map) { ops.Fade(dst) }, c.operands[0]))
}

// Cells returns a averaged over each cell of the photo, unless it is on those cells already.
func Cells(a, photo *Node) *Node {
	if a.level == ops.CellLevel && a.base == photo.base {
		return a
	}
	n := whole("cells", nil, func(_ context.Context, m *Machine, args []Value) (Value, error) {
		src, frame := args[1], args[0].Grid.Base
		out := m.newMap(Grid{frame, ops.CellLevel})
		perCell := float64(ops.Cell) / float64(int(1)<<(src.Grid.Level-1))
		ops.Average(out.Map, src.Map, ops.Scale{
			X: perCell * float64(src.Grid.Base.X) / float64(frame.X),
			Y: perCell * float64(src.Grid.Base.Y) / float64(frame.Y),
		})
		return out, nil
	}, photo, a)
	n.level = ops.CellLevel
	return n
}

func protoObject(c call) *Node {
	return whole("proto-object", nil, func(_ context.Context, m *Machine, args []Value) (Value, error) {
		grid := args[0].Grid
		if grid.Level != ops.CellLevel {
			return Value{}, fmt.Errorf("proto-object takes a map of cells, and this is %s: use (saliency MAP)", grid)
		}
		out := m.newMap(grid)
		clear(out.Pix)
		for first := range focus.NewScanner(focus.Frame{W: grid.Base.X, H: grid.Base.Y}).Path(args[0].Map, focus.Proto) {
			for _, cell := range first.Cells {
				out.Pix[cell] = 1
			}
			break
		}
		return out, nil
	}, stretch(c.operands[0]))
}
