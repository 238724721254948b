package scorecard

import (
	"math"
	"slices"

	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
)

// A trainer fits cards on all the points of a problem, or on a subsample of them.
type trainer struct {
	fit.Fitter
	limits
	sample   *fit.Subsample // nil for all the points
	gathered map[*measurement][]float32

	candidates fit.Candidates // whose memory serves one screening after another
}

// limits bound a card, and say what its size costs.
type limits struct {
	maxRules, maxNodes int
	nodeCost           float64 // by how much each node must lower the objective
	nodeShare          float64 // and by what share of it besides
	products           bool    // a rule may have two factors
	// gradual ramps span all of a measurement's values that matter, and are not thresholds.
	// A finder has few objects to learn from, and a threshold would fit their accidents.
	gradual bool
	noise   float64 // that measurements get in a subsample: see [noiseFor]
}

// A fitted card has the value of each rule at a trainer's points, and the objective there.
type fitted struct {
	rules   []rule
	columns [][]float32
	fit.Fit
}

func (f fitted) card() card { return card{f.rules, f.Model} }

// on returns a trainer like t for a subsample.
func (t *trainer) on(sample *fit.Subsample) *trainer {
	var photos []int
	for _, i := range t.Train {
		if len(sample.Photos[i].Background) > 0 {
			photos = append(photos, i)
		}
	}
	return &trainer{
		Fitter:   fit.Fitter{Problem: &sample.Problem, Settings: t.Settings, Train: photos},
		limits:   t.limits,
		sample:   sample,
		gathered: map[*measurement][]float32{},
	}
}

func (t *trainer) values(m *measurement) []float32 {
	if t.sample == nil {
		return m.values
	}
	if t.gathered[m] == nil {
		t.gathered[m] = t.sample.Gather(m.values)
		t.addNoise(m, t.gathered[m])
	}
	return t.gathered[m]
}

// column returns a rule's value at each point. That of no factors is 1.
func (t *trainer) column(r rule) []float32 {
	product := make([]float32, t.Cells)
	t.fill(product, r, 0)
	return product
}

// pieceSize is how many points are worked on at a time, so that nothing in between leaves the cache.
const pieceSize = 2048

// fill sets product to a rule's values, from the first point on.
func (t *trainer) fill(product []float32, r rule, first int) {
	if len(r) == 0 {
		kernel.Fill(product, 1)
		return
	}
	r[0].apply(product, t.values(r[0].measurement)[first:])
	for _, f := range r[1:] {
		var part [pieceSize]float32
		values := t.values(f.measurement)[first:]
		for at := 0; at < len(product); at += pieceSize {
			n := min(pieceSize, len(product)-at)
			f.apply(part[:n], values[at:])
			kernel.Mul(product[at:at+n], product[at:], part[:])
		}
	}
}

// logOdds returns a card's sum at each point.
func (t *trainer) logOdds(c card) []float32 { return t.logOddsOfFirst(len(t.Photos), c) }

// logOddsOfFirst is logOdds for only so many photos, from the first.
func (t *trainer) logOddsOfFirst(photos int, c card) []float32 {
	points := t.Cells
	if photos < len(t.Photos) {
		points = t.Photos[photos].First
	}
	z := make([]float32, points)
	columns := lists.Map(c.rules, func(rule) []float32 { return make([]float32, pieceSize) })
	for at := 0; at < len(z); at += pieceSize {
		n := min(pieceSize, len(z)-at)
		for j, r := range c.rules {
			t.fill(columns[j][:n], r, at)
		}
		c.Sum(z[at:at+n], columns, 0)
	}
	return z
}

// fit improves a card's weights by at most so many of Newton's steps.
func (t *trainer) fit(c card, steps int) fitted {
	return t.refit(c.rules, lists.Map(c.rules, t.column), c.Model, steps)
}

func (t *trainer) refit(rules []rule, columns [][]float32, start fit.Model, steps int) fitted {
	return fitted{rules, columns, t.Fit(columns, start, steps)}
}

func (t *trainer) with(f fitted, r rule, steps int) fitted {
	return t.refit(append(slices.Clip(f.rules), r), append(slices.Clip(f.columns), t.column(r)), f.With(), steps)
}

func (t *trainer) without(f fitted, j, steps int) fitted {
	rest, _ := f.Drop(j)
	return t.refit(deleted(f.rules, j), deleted(f.columns, j), rest, steps)
}

// replaced returns the card with another rule in place of rule j, starting from its weight.
func (t *trainer) replaced(f fitted, j int, r rule, steps int) fitted {
	rules, columns := slices.Clone(f.rules), slices.Clone(f.columns)
	rules[j] = r
	columns[j] = t.column(r)
	return t.refit(rules, columns, f.Model, steps)
}

func deleted[T any](list []T, i int) []T { return slices.Delete(slices.Clone(list), i, i+1) }

// pruned drops rules until the card is within the limits, and each rule earns its nodes.
func (t *trainer) pruned(f fitted) fitted {
	for len(f.rules) > 0 {
		weakest, worth := t.weakest(f)
		fits := len(f.rules) <= t.maxRules && countNodes(f.rules) <= t.maxNodes
		if fits && (worth > 0 || len(f.rules) == 1) {
			break
		}
		f = t.without(f, weakest, 2)
	}
	return f
}

// repeats reports whether two rules' values say nearly the same.
// The ridge would favour a repeat, since two halves of a weight cost it less than the whole.
func repeats(a, b []float32) bool { return math.Abs(correlation(a, b)) > 0.9 }

// withoutRepeats drops each rule that has come to repeat another on the same measurements, as by losing a factor.
func (t *trainer) withoutRepeats(f fitted) fitted {
	sameMeasurement := func(a, b factor) bool { return a.text == b.text }
	for j := len(f.rules) - 1; j > 0; j-- {
		for i := range j {
			if slices.EqualFunc(f.rules[i], f.rules[j], sameMeasurement) && repeats(f.columns[i], f.columns[j]) {
				f = t.without(f, j, 4)
				break
			}
		}
	}
	return f
}

// weakest returns the rule that is worth least beyond its nodes, and that worth.
func (t *trainer) weakest(f fitted) (weakest int, least float64) {
	nodes := countNodes(f.rules)
	for j := range f.rules {
		_, worth := f.Drop(j)
		worth -= float64(t.nodeCost * float64(nodes-countNodes(deleted(f.rules, j))))
		if j == 0 || worth < least {
			weakest, least = j, worth
		}
	}
	return weakest, least
}

// standardErrors over the photos are taken off a gain, so that one which few photos carry counts for less.
const standardErrors = 0.5

// gain returns by how much one card is better than another, less the cost of its further nodes.
func (t *trainer) gain(f, over fitted) float64 {
	if len(over.rules) == 0 {
		return f.Gain(over.Fit, 0) // anything is better than nothing
	}
	return f.Gain(over.Fit, standardErrors) - float64(t.nodeCost*float64(countNodes(f.rules)-countNodes(over.rules)))
}
