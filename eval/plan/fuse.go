package plan

import (
	"math"
	"slices"

	"dorsal/internal/base/kernel"
)

// A fusion computes a pointwise node and several beneath it in one loop, with the same bits.
// Only [Compile] heeds it, so [Walk] still yields the primitives.
type fusion struct {
	row    rowKernel
	inputs []*Node
	ramp   *rampShape // if it is the ramp of its one input
}

type rampShape struct{ from, slope float32 }

// fuse gives a new node a fusion. Maps that may lie on different grids are left to the steps that can say so.
func fuse(n *Node, f fusion) *Node {
	isElsewhere := func(in *Node) bool { return !in.IsNumber() && (in.level != n.level || in.base != n.base) }
	if !n.IsNumber() && !slices.ContainsFunc(f.inputs, isElsewhere) {
		n.fusion = &f
	}
	return n
}

// fused returns n as its fusion computes it. It returns n if there is none, or if that would pass over a slot.
func (n *Node) fused(isSlot func(*Node) bool) *Node {
	var passesSlot func(*Node) bool
	passesSlot = func(between *Node) bool {
		if slices.Contains(n.fusion.inputs, between) {
			return false
		}
		return isSlot(between) || slices.ContainsFunc(between.args, passesSlot)
	}
	if n.fusion == nil || passesSlot(n) {
		return n
	}
	short := *n
	short.args = n.fusion.inputs
	short.row = n.fusion.row
	return &short
}

// fuseRamp fuses n, which is the ramp of a.
func fuseRamp(n, a *Node, from, slope float64) *Node {
	if math.Abs(slope) < kernel.LeastSlope {
		return n
	}
	r := rampShape{sample(from), sample(slope)}
	row := unaryRow(func(dst, a []float32) { kernel.Ramp(dst, a, r.from, r.slope) })
	return fuse(n, fusion{row, []*Node{a}, &r})
}

// fuseRule fuses a sum with its last term, if that is a rule of a scorecard: a weight times one ramp or two.
func fuseRule(n *Node) *Node {
	for i, term := range n.args {
		sum := n.args[1-i]
		if weight, a, ok := weightedRamp(term); ok {
			row := binaryRow(func(dst, sum, x []float32) {
				kernel.AddRamp(dst, sum, x, weight, a.ramp.from, a.ramp.slope)
			})
			return fuse(n, fusion{row: row, inputs: []*Node{sum, a.inputs[0]}})
		}
		if weight, a, b, ok := weightedRamps(term); ok {
			row := func(dst, sum, x, y []float32) {
				kernel.AddRamps(dst, sum, x, y, weight, a.ramp.from, a.ramp.slope, b.ramp.from, b.ramp.slope)
			}
			return fuse(n, fusion{row: row, inputs: []*Node{sum, a.inputs[0], b.inputs[0]}})
		}
	}
	return n
}

// weightedRamp takes apart a constant times a ramp.
func weightedRamp(n *Node) (weight float32, a *fusion, ok bool) {
	for i := 0; n.op == Multiply && i < len(n.args); i++ {
		if constant, ok := n.args[i].op.(Constant); ok && n.args[1-i].isRamp() {
			return sample(constant.Value), n.args[1-i].fusion, true
		}
	}
	return 0, nil, false
}

// weightedRamps takes apart a constant times a ramp, times another.
func weightedRamps(n *Node) (weight float32, a, b *fusion, ok bool) {
	for i := 0; n.op == Multiply && i < len(n.args); i++ {
		if weight, a, ok := weightedRamp(n.args[i]); ok && n.args[1-i].isRamp() {
			return weight, a, n.args[1-i].fusion, true
		}
	}
	return 0, nil, nil, false
}

func (n *Node) isRamp() bool { return n.fusion != nil && n.fusion.ramp != nil }
