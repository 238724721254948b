package plan

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"dorsal/ops"
)

// awkwardMap holds values of every size, with many zeros of both signs.
func awkwardMap(seed uint64) *Node {
	m := ops.NewMap(67, 45)
	rng := rand.New(rand.NewPCG(seed, 1))
	for i := range m.Pix {
		magnitudes := [...]float64{0, 1e-42, 1e-20, 1, 1, 1, 30, 1e6, 1e12, 1e20}
		m.Pix[i] = float32(rng.NormFloat64() * magnitudes[rng.IntN(len(magnitudes))])
	}
	return Input(MapValue(m))
}

func bitsOf(t *testing.T, root *Node, slots ...*Node) (bits []uint32) {
	values := slices.Repeat([]Value{*awkwardMap(3).known}, len(slots))
	results, err := new(Machine).Collect(t.Context(), Compile([]*Node{root}, slots), values)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range results[0].Pix {
		bits = append(bits, math.Float32bits(v))
	}
	return bits
}

func TestAFusionHasTheBitsOfItsSteps(t *testing.T) {
	a, b := awkwardMap(1), awkwardMap(2)
	rule := func(weight float64) *Node { return mul(Number(weight), ramp(a, 0.7, -0.2)) }
	for name, n := range map[string]*Node{
		"a ramp":              ramp(a, -0.3, 0.9),
		"a steep ramp":        ramp(a, 0, 1e-30),
		"a gentle ramp":       ramp(a, 2e11, -2e11),
		"a very gentle ramp":  ramp(a, 0, 1e15),
		"a rule":              add(b, rule(-2.7)),
		"a first rule":        add(Number(-4), rule(1e13)),
		"a rule of two ramps": add(mul(ramp(b, 0, 3), rule(6.1)), a),
		"a chance":            chance(a),
		"edges":               edges(a, 1.3),
		"ridges":              curvature(a, 1.5, -1, +1),
		"peaks":               curvature(a, 1.5, -1, -1),
		"valleys":             curvature(a, 3, +1, +1),
		"pits":                curvature(a, 3, +1, -1),
	} {
		if n.fusion == nil {
			t.Errorf("%s is not fused", name)
		}
		fused := bitsOf(t, n)
		for step := range Walk(n) {
			step.fusion = nil
		}
		if !slices.Equal(fused, bitsOf(t, n)) {
			t.Errorf("%s differs when it is fused", name)
		}
	}
}

func TestAFusionPassesOverNoSlot(t *testing.T) {
	slot := ramp(awkwardMap(1), 0, 1)
	term := func(a *Node) *Node { return add(Number(1), mul(Number(2), a)) }
	if !slices.Equal(bitsOf(t, term(slot), slot), bitsOf(t, term(awkwardMap(3)))) {
		t.Error("the slot's value was not read")
	}
}

func TestAScorecardWritesOutOnlyItsSum(t *testing.T) {
	sum := Number(0)
	for i, name := range []string{"I_r", "I_s", "I_by", "I_h"} {
		band := Band(name, Photo())
		sum = add(sum, mul(ramp(atLevel(edges(band, float64(8*i+8)), 1), 0, 1), ramp(localMax(band, 3), 1, 0)))
	}
	if load := Compile([]*Node{sum}, []*Node{Photo()}).Load(); load >= 2 {
		t.Errorf("it holds %g maps at once", load)
	}
}
