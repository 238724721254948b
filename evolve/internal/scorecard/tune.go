package scorecard

import (
	"math"
	"slices"

	"dorsal/internal/base/kernel"
)

// tuned moves the ends of the ramps of the rules from first on, by Gauss–Newton steps.
//
// Where a ramp r lies strictly between 0 and 1, moving its ends turns it into r + δ₀ + δ₁·r. So the two
// derivatives of each rule join the features with weights of 0, and a Newton step gives δ times the rule's weight.
func (t *trainer) tuned(f fitted, first, steps int) fitted {
	for range steps {
		columns := slices.Clone(f.columns)
		model := f.Model
		for _, r := range f.rules[first:] {
			for k := range r {
				if !r[k].linear {
					columns = append(columns, t.derivatives(r, k)...)
					model = model.With().With()
				}
			}
		}
		step := t.Fit(columns, model, 0).Step().Weights
		better := t.stepped(f, first, step, 1)
		if !(better.Objective < f.Objective) {
			better = t.stepped(f, first, step, 0.3)
		}
		if !(better.Objective < f.Objective) {
			break
		}
		f = better
	}
	return f
}

// derivatives returns those of a rule with respect to δ₀ and δ₁ of its factor k.
func (t *trainer) derivatives(r rule, k int) [][]float32 {
	ramp := t.column(r[k : k+1])
	shift := t.column(deleted(r, k))
	tilt := make([]float32, t.Cells)
	kernel.Threshold(tilt, ramp, 0)
	kernel.Mul(shift, shift, tilt)
	kernel.Complement(tilt, ramp)
	kernel.Threshold(tilt, tilt, 0)
	kernel.Mul(shift, shift, tilt)
	kernel.Mul(tilt, shift, ramp)
	return [][]float32{shift, tilt}
}

// stepped returns the card after a share of a step: the bias, the weights, and then each ramp's two derivatives.
func (t *trainer) stepped(f fitted, first int, step []float64, share float64) fitted {
	const most = 0.6 // beyond this the derivatives are a poor guide
	rules := slices.Clone(f.rules)
	columns := slices.Clone(f.columns)
	model := f.Model
	model.Weights = slices.Clone(f.Weights)
	for j, w := range f.Weights {
		model.Weights[j] += float64(share * (step[j] - w))
	}
	step = step[len(f.Weights):]
	for j := first; j < len(rules); j++ {
		rules[j] = slices.Clone(rules[j])
		weight := model.Weights[1+j]
		for k := range rules[j] {
			ramp := &rules[j][k]
			if ramp.linear {
				continue
			}
			var shift, tilt float64
			if weight != 0 {
				shift = min(max(share*step[0]/weight, -most), most)
				tilt = min(max(share*step[1]/weight, -most), most)
			}
			step = step[2:]
			span := (ramp.to - ramp.from) / (1 + tilt)
			ramp.from -= float64(shift * span)
			ramp.to = ramp.from + span
			ramp.confine(f.rules[j][k], t.gradual)
		}
		columns[j] = t.column(rules[j])
	}
	return t.refit(rules, columns, model, 1)
}

// confine keeps a ramp's ends among its measurement's values, so that they tell a reader something.
// A ramp that would become a mere step, which tells photos apart by chance, stays as it was.
// So does a gradual one that would narrow at all.
func (f *factor) confine(was factor, gradual bool) {
	lo, hi := float64(f.lo), float64(f.hi)
	f.from = min(max(f.from, lo), hi)
	f.to = min(max(f.to, lo), hi)
	width := math.Abs(f.to - f.from)
	if (gradual || width < f.spread/5) && width < math.Abs(was.to-was.from) {
		*f = was
	}
}
