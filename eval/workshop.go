package eval

import (
	"context"

	"dorsal/eval/plan"
	"dorsal/internal/base/parallel"
)

// A workshop computes an interpreter's expressions. It uses the memory of a statement's map
// again once nothing holds that map, since fresh memory costs several times a cheap operator.
// Its zero value is ready for use.
type workshop struct {
	machine *plan.Machine
	names   map[*plan.Node]int // how many hold each map that nothing but names can hold
	unnamed []*plan.Node       // those whose count has been 0 since the last statement began
}

func (w *workshop) compute(ctx context.Context, node *plan.Node) (Value, error) {
	v, known := node.Known()
	if known {
		delete(w.names, node) // a list, a local or a built-in may keep it
	} else {
		var err error
		if v, err = w.evaluate(ctx, node); err != nil {
			return nil, err
		}
		node = plan.Input(v)
	}
	if node.IsNumber() {
		return Number(v.Number), nil
	}
	return Map{node}, nil
}

func (w *workshop) evaluate(ctx context.Context, node *plan.Node) (plan.Value, error) {
	if w.machine == nil {
		w.machine, w.names = &plan.Machine{Spread: true}, map[*plan.Node]int{}
	}
	machine := w.machine
	if !node.MayStall() {
		return machine.Evaluate(ctx, node)
	}
	v, err := parallel.Abandoning(ctx, func() (plan.Value, error) { return machine.Evaluate(ctx, node) })
	if ctx.Err() != nil {
		*w = workshop{} // the work may go on, with the machine and any of the maps
	}
	return v, err
}

// lend is [workshop.compute] for the value of a statement.
func (w *workshop) lend(ctx context.Context, node *plan.Node) (Value, error) {
	v, err := w.compute(ctx, node)
	if m, ok := v.(Map); ok && m.node != node && w.names != nil {
		w.names[m.node], w.unnamed = 0, append(w.unnamed, m.node)
	}
	return v, err
}

// count notes that a value has gained or lost names.
func (w *workshop) count(v Value, change int) {
	m, _ := v.(Map)
	if names, lent := w.names[m.node]; lent {
		if w.names[m.node] = names + change; names+change == 0 {
			w.unnamed = append(w.unnamed, m.node)
		}
	}
}

// takeBack gives the machine the maps that were lent and have no name.
func (w *workshop) takeBack() {
	for _, node := range w.unnamed {
		if names, lent := w.names[node]; lent && names == 0 {
			delete(w.names, node)
			w.machine.Reuse(Map{node}.Value())
		}
	}
	clear(w.unnamed)
	w.unnamed = w.unnamed[:0]
}
