package plan

import (
	"context"
	"fmt"
	"image"

	"dorsal/ops"
	"dorsal/ops/focus"
)

// maxLevel is where even the largest map has come down to one sample.
const maxLevel = 29

// reduced returns a, some levels coarser.
func reduced(a *Node, steps int) *Node {
	op := Reduce{steps}
	n := newNode(op, a)
	n.level += steps
	if a.steps == 0 {
		n.steps = steps
	} else {
		// A reduction has ended a's stream. A new one would wait for every other, by when a has left the cache.
		n.whole = op.run
	}
	return n
}

func (op Reduce) run(_ context.Context, m *Machine, args []Value) (Value, error) {
	src := args[0]
	out := m.newMap(Grid{src.Grid.Base, src.Grid.Level + op.Steps})
	m.reducer.Apply(out.Map, src.Map, op.Steps, &m.scratch)
	return out, nil
}

// atLevel reduces or enlarges a to a level of its pyramid.
func atLevel(a *Node, level int) *Node {
	for a.level < level {
		a = reduced(a, min(level-a.level, ops.MaxSteps))
	}
	if a.level == level {
		return a
	}
	n := newNode(Enlarge{a.level - level}, a)
	n.level = level
	return n
}

// resampling returns how the op makes a map on a grid.
func (op Enlarge) resampling(to Grid) resampling {
	from := Grid{to.Base, to.Level + op.Steps}
	scale := 1 / float64(int(1)<<op.Steps)
	return resampling{image.Pt(from.Size()), image.Pt(to.Size()), ops.Scale{X: scale, Y: scale}}
}

func centreSurround(a *Node, compete bool) *Node {
	n := whole(CentreSurround{compete}, atLevel(unscaled(a), ops.CentreLevel))
	n.level = ops.CellLevel
	return n
}

func (op CentreSurround) run(_ context.Context, m *Machine, args []Value) (Value, error) {
	level3 := args[0]
	out := m.newMap(Grid{level3.Grid.Base, ops.CellLevel})
	m.surrounds.get(level3.Size(), sized(ops.NewCentreSurround)).Conspicuity(out.Map, level3.Map, op.Compete)
	return out, nil
}

func compete(m *Machine, dst ops.Map, src Value) error {
	copy(dst.Pix, src.Pix)
	m.competitions.get(dst.Size(), sized(ops.NewCompetition)).Run(dst)
	return nil
}

// Cells returns a averaged over each cell of the photo, unless it is on those cells already.
func Cells(a, photo *Node) *Node {
	if a.level == ops.CellLevel && a.base == photo.base {
		return a
	}
	n := whole(CellAverage{}, photo, a)
	n.level = ops.CellLevel
	return n
}

func (CellAverage) run(_ context.Context, m *Machine, args []Value) (Value, error) {
	frame := args[0].Grid.Base
	src := args[1]
	out := m.newMap(Grid{frame, ops.CellLevel})
	perCell := float64(ops.Cell) / float64(int(1)<<(src.Grid.Level-1))
	ops.Average(out.Map, src.Map, ops.Scale{
		X: perCell * float64(src.Grid.Base.X) / float64(frame.X),
		Y: perCell * float64(src.Grid.Base.Y) / float64(frame.Y),
	})
	return out, nil
}

func protoObject(_ *Machine, dst ops.Map, src Value) error {
	if src.Grid.Level != ops.CellLevel {
		return fmt.Errorf("proto-object takes a map of cells, and this is %s: use (saliency MAP)", src.Grid)
	}
	clear(dst.Pix)
	scanner := focus.NewScanner(focus.Frame{W: src.Grid.Base.X, H: src.Grid.Base.Y})
	for first := range scanner.Path(src.Map, focus.Proto) {
		for _, cell := range first.Cells {
			dst.Pix[cell] = 1
		}
		break
	}
	return nil
}
