package scorecard

import (
	"slices"

	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/kernel"
	"dorsal/lang"
)

// A measurement is a map of the photo that a rule may put a threshold on.
type measurement struct {
	*lang.Node
	text   string
	values []float32 // at every point of the examples; nil until it has passed screening
	spread float64   // their standard deviation
	lo, hi float32   // their range
}

// varies reports whether the values differ by more than rounding noise.
func (m *measurement) varies() bool { return m.hi-m.lo > max(1e-3*max(m.hi, -m.lo), 1e-5) }

func newMeasurement(n *lang.Node) *measurement { return &measurement{Node: n, text: n.String()} }

// A factor is a measurement scaled so that from gives 0 and to gives 1.
// It is a ramp, held within 0..1, unless it is linear, as a term that a user wrote is.
type factor struct {
	*measurement
	from, to float64
	linear   bool
}

// A rule is the product of its factors.
type rule []factor

// A card is a scorecard: its log-odds are a bias, plus each rule times its weight.
type card struct {
	rules []rule
	fit.Model
}

// reversed returns 1 less the factor.
func (f factor) reversed() factor {
	f.from, f.to = f.to, f.from
	return f
}

func (r rule) times(f factor) rule { return append(slices.Clip(r), f) }

func (r rule) uses(m *measurement) bool {
	return slices.ContainsFunc(r, func(f factor) bool { return f.text == m.text })
}

// measurementsOf returns those that some rules use, each once.
func measurementsOf(rules []rule) (used []*measurement) {
	for _, r := range rules {
		for _, f := range r {
			if !holds(used, f.measurement) {
				used = append(used, f.measurement)
			}
		}
	}
	return used
}

func holds(list []*measurement, m *measurement) bool {
	return slices.ContainsFunc(list, func(other *measurement) bool { return other.text == m.text })
}

// countNodes returns the size of the formula that some rules make, with its weights and its sum.
func countNodes(rules []rule) int {
	const ofRule, ofRamp = 2, 3 // (* WEIGHT …) and (ramp … FROM TO)
	nodes := 1
	var trees []*lang.Node
	for _, r := range rules {
		nodes += ofRule
		for _, f := range r {
			if !f.linear {
				nodes += ofRamp
			}
			nodes += f.Size()
			for _, view := range views(f.Node) {
				nodes -= view.Size() - 1 // a name stands for it
				if tree := view.Items[1]; !slices.ContainsFunc(trees, tree.Equal) {
					trees = append(trees, tree)
					nodes += tree.Size()
				}
			}
		}
	}
	return nodes
}

// apply sets dst to the factor of some values of its measurement.
func (f factor) apply(dst, values []float32) {
	if f.linear {
		kernel.Rescale(dst, values, float32(f.from), float32(f.to-f.from))
	} else {
		kernel.Ramp(dst, values, float32(f.from), float32(1/(f.to-f.from)))
	}
}
