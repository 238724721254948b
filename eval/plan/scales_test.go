package plan

import (
	"math"
	"testing"

	"dorsal/ops"
)

// atCentre evaluates a node of a function of the place, counted from the centre of 256 × 256 pixels.
func atCentre(t *testing.T, f func(x, y float64) float64, node func(*Node) *Node) float64 {
	t.Helper()
	m := ops.NewMap(256, 256)
	for i := range m.Pix {
		m.Pix[i] = float32(f(float64(i%256)-127.5, float64(i/256)-127.5))
	}
	v, err := new(Machine).Evaluate(t.Context(), atLevel(node(Input(MapValue(m))), 1))
	if err != nil {
		t.Fatal(err)
	}
	return float64(v.At(127, 127)+v.At(128, 128)) / 2
}

// Each operator is tried on a polynomial, for which the exact Gaussian's answer is known.
func TestSizesAreInPixelsOnEveryLevel(t *testing.T) {
	slope := func(x, y float64) float64 { return 0.3*x + 0.4*y }
	bowl := func(x, y float64) float64 { return (3*x*x + y*y) / 2 }
	dome := func(x, y float64) float64 { return -bowl(x, y) }
	for _, sigma := range []float64{1.5, 2, 3, 4, 8, 12} {
		for _, level := range []int{1, 2} {
			for name, c := range map[string]struct {
				f    func(x, y float64) float64
				want float64
			}{
				"edges":   {slope, 0.5 * sigma},
				"valleys": {bowl, 3 * sigma * sigma},
				"pits":    {bowl, sigma * sigma},
				"ridges":  {dome, 3 * sigma * sigma},
				"peaks":   {dome, sigma * sigma},
			} {
				node := func(a *Node) *Node {
					return bindings()[name](call{operands: []*Node{atLevel(a, level)}, settings: []float64{sigma}})
				}
				if got := atCentre(t, c.f, node); !(math.Abs(got-c.want) <= 0.01*c.want) {
					t.Errorf("%s at σ %v of level %d is %v, want %v", name, sigma, level, got, c.want)
				}
			}
		}
		want := 0.5 * sigma
		got := atCentre(t, slope, func(a *Node) *Node { return texture(a, sigma) })
		if !(math.Abs(got-want) <= 0.15*want) {
			t.Errorf("texture at σ %v is %v, want %v", sigma, got, want)
		}
	}
	if got := atCentre(t, bowl, func(a *Node) *Node { return curvature(a, 4, -1, +1) }); got != 0 {
		t.Errorf("a bowl has ridges of %v", got)
	}
}

func TestRampAndChance(t *testing.T) {
	for _, c := range []struct {
		node *Node
		want float64
	}{
		{ramp(Number(3), 2, 6), 0.25},
		{ramp(Number(3), 6, 2), 0.75},
		{ramp(Number(9), 2, 6), 1},
		{ramp(Number(9), 6, 2), 0},
		{ramp(Number(3), 2, 2), 1},
		{chance(Number(0)), 0.5},
		{chance(Number(math.Log(3))), 0.75},
		{chance(Number(-1000)), 0},
	} {
		if v, _ := c.node.Known(); !(math.Abs(v.Number-c.want) < 1e-6) {
			t.Errorf("got %v, want %v", v.Number, c.want)
		}
	}
}
