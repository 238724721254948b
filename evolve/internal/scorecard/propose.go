package scorecard

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"dorsal/internal/base/kernel"
)

// A proposal is a rule that might join a card, and about how much it would lower the objective.
type proposal struct {
	rule
	gain float64
}

// measured returns the measurement of the factor that is new.
func (p proposal) measured() *measurement { return p.rule[len(p.rule)-1].measurement }

func byGain(a, b proposal) int { return cmp.Compare(b.gain, a.gain) }

// scoreTested is how many proposals go on from the histograms to the score test.
const scoreTested = 16

// propose returns the best new rule on each of the most promising measurements, the best first.
// A new rule is a ramp, by itself or times part of a rule that the card has.
func (t *trainer) propose(rng *rand.Rand, f fitted, measurements []*measurement, stems []rule) []proposal {
	slopes, curvatures := t.Derivatives(f.columns, f.Model)
	probes := drawProbes(rng, slopes)
	weighted := make([]weighting, len(stems))
	for k, stem := range stems {
		weighted[k] = newWeighting(t.column(stem), slopes, curvatures)
	}
	var proposals []proposal
	bins := make([]uint16, t.Cells)
	for _, m := range measurements {
		lo, width, varies := t.bin(bins, t.values(m), probes)
		if !varies {
			continue
		}
		knot := func(i int) float64 { return lo + float64(width*float64(i)) }
		var best proposal
		for k, stem := range stems {
			if stem.uses(m) {
				continue
			}
			from, to, gain := weighted[k].bestRamp(bins, t.rampWidths(), t.Ridge)
			if gain > best.gain {
				ramp := factor{measurement: m, from: knot(from), to: knot(to)}
				best = proposal{stem.times(ramp), gain}
			}
		}
		if best.rule != nil {
			proposals = append(proposals, best)
		}
	}
	slices.SortStableFunc(proposals, byGain)
	return t.screened(f, proposals[:min(len(proposals), scoreTested)])
}

// screened puts proposals in the order of Rao's score test, which allows for all that the card has already.
// A ramp that multiplies another is tried both ways round.
func (t *trainer) screened(f fitted, proposals []proposal) (best []proposal) {
	const charged = 0.3 // share of its nodes' cost, as the test understates what a tuned rule gains
	var tried []proposal
	for _, p := range proposals {
		tried = append(tried, p)
		if last := len(p.rule) - 1; last > 0 {
			tried = append(tried, proposal{rule: p.rule[:last].times(p.rule[last].reversed())})
		}
	}
	candidates := &t.candidates
	candidates.Reset(len(tried), t.Cells)
	for i, p := range tried {
		t.fill(candidates.Feature(i), p.rule, 0)
	}
	nodes := countNodes(f.rules)
	for i, gain := range t.Screen(f.columns, f.Fit, candidates, standardErrors) {
		added := countNodes(append(slices.Clip(f.rules), tried[i].rule)) - nodes
		tried[i].gain = gain - float64(t.nodeCost*float64(added)*charged)
	}
	slices.SortStableFunc(tried, byGain)
	for _, p := range tried {
		if !slices.ContainsFunc(best, func(q proposal) bool { return q.measured() == p.measured() }) {
			best = append(best, p)
		}
	}
	return best
}

// drawProbes returns points in proportion to the size of their slopes. As
// much of that lies on targets as on the ground, so they span the values that matter.
func drawProbes(rng *rand.Rand, slopes []float32) (probes []int32) {
	const count = 96
	total := 1e-30
	for _, slope := range slopes {
		total += math.Abs(float64(slope))
	}
	due := rng.Float64()
	for c, slope := range slopes {
		due += float64(count * math.Abs(float64(slope)) / total)
		for ; due >= 1; due-- {
			probes = append(probes, int32(c))
		}
	}
	return probes
}

// knots is how many evenly spaced values a ramp may begin or end at, before it is tuned.
const knots = 25

// rampWidths returns over how many knots a new ramp may rise.
func (l limits) rampWidths() []int {
	widths := []int{knots - 1, 18, 12, 6, 3}
	if l.gradual {
		return widths[:1]
	}
	return widths
}

// bin sets each point's nearest knot. The knots run from lo in steps of width, over nearly all the probes' values.
func (t *trainer) bin(bins []uint16, values []float32, probes []int32) (lo, width float64, varies bool) {
	if len(probes) == 0 {
		return 0, 0, false
	}
	sorted := make([]float32, len(probes))
	for i, c := range probes {
		sorted[i] = values[c]
	}
	slices.Sort(sorted)
	tail := len(sorted) / 32
	if t.gradual {
		tail = 0
	}
	low, high := sorted[tail], sorted[len(sorted)-1-tail]
	if !(high-low > max(1e-3*max(high, -low), 1e-5)) { // what is left would be rounding noise
		return 0, 0, false
	}
	scale := (knots - 1) / (high - low)
	kernel.Bin(bins, values, low-0.5/scale, scale, knots-1)
	return float64(low), float64(high-low) / (knots - 1), true
}

// A weighting holds the loss's derivatives with respect to a ramp that multiplies a stem, where they are not 0.
type weighting struct {
	points []int32
	sums   []derivative
}

type derivative struct{ slope, curvature float32 }

func newWeighting(stem, slopes, curvatures []float32) weighting {
	w := weighting{make([]int32, 0, len(stem)), make([]derivative, 0, len(stem))}
	for c, q := range stem {
		if q != 0 && slopes[c] != 0 {
			w.points = append(w.points, int32(c))
			w.sums = append(w.sums, derivative{q * slopes[c], q * q * curvatures[c]})
		}
	}
	return w
}

// bestRamp returns the knots of the ramp r with the greatest gain (Σg·r)²/(2·Σh·r²), with r
// centred. As in gradient boosting, it needs only a histogram of the slopes g and curvatures h.
func (w weighting) bestRamp(bins []uint16, widths []int, ridge float64) (from, to int, gain float64) {
	var histogram [32]derivative
	sums := w.sums[:len(w.points)]
	for i, c := range w.points {
		h := &histogram[bins[c]&31]
		h.slope += sums[i].slope
		h.curvature += sums[i].curvature
	}
	// A ramp is the difference of two hinges max(knot − a, 0), over its width.
	// These are the sums of g and h times each hinge, and of h times its square.
	var g, h, hh [knots]float64
	var gAbove, hAbove float64
	for a := knots - 2; a >= 0; a-- {
		gAbove += float64(histogram[a+1].slope)
		hAbove += float64(histogram[a+1].curvature)
		g[a] = g[a+1] + gAbove
		hh[a] = hh[a+1] + float64(2*h[a+1]) + hAbove
		h[a] = h[a+1] + hAbove
	}
	gAll := gAbove + float64(histogram[0].slope)
	hAll := hAbove + float64(histogram[0].curvature) + 1e-30
	for _, width := range widths {
		n := float64(width)
		for a := 0; a+width < knots; a++ {
			b := a + width
			mean := (h[a] - h[b]) / n / hAll
			slope := (g[a]-g[b])/n - float64(mean*gAll)
			square := (hh[a] - hh[b] - float64(2*n*h[b])) / (n * n)
			variance := max(square-float64(mean*mean*hAll), 0)
			if own := slope * slope / (variance + ridge) / 2; own > gain {
				from, to, gain = a, b, own
			}
		}
	}
	return from, to, gain
}
