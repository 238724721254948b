package terms

import (
	"cmp"
	"math"
	"slices"

	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/lists"
	"dorsal/lang"
)

const (
	discount      = 0.5 // standard errors, over the photos, that are taken off a term's gain
	robustness    = 1   // the like, when screening
	mostPromising = 16
	mostFinalists = 4
)

// A learner builds a formula from the terms that each generation proposes, and sees only its own photos.
type learner struct {
	fit.Fitter
	maxTerms, maxNodes int
	nodeCost           float64 // by how much each node must lower the objective
}

// penalise sets the penalties for so many versions of each photo, since copies bring less news than photos do.
func (l *learner) penalise(versions int) {
	l.Ridge = 3 * math.Sqrt(float64(versions))
	l.nodeCost = 0.02 * float64(versions)
}

func (l *learner) refit(features []*feature, start fit.Model, steps int) formula {
	f := formula{features: features}
	f.Fit = l.Fit(f.columns(), start, steps)
	return f
}

// consider returns the formula with a feature added, in place of those that it makes least
// useful if there is no room or they no longer earn their nodes; and what that gains.
func (l *learner) consider(f formula, added *feature) (formula, float64) {
	if added.values == nil {
		return f, 0
	}
	trial := l.refit(append(slices.Clip(f.features), added), f.With(), 4)
	for len(trial.features) > 1 {
		weakest, rest, worth := l.weakest(trial)
		if worth > 0 && len(trial.features) <= l.maxTerms && countNodes(trial.terms()) <= l.maxNodes {
			break
		}
		if trial.features[weakest] == added {
			return f, 0
		}
		trial = l.refit(slices.Delete(slices.Clone(trial.features), weakest, weakest+1), rest, 2)
	}
	nodes := countNodes(trial.terms())
	if nodes > l.maxNodes {
		return f, 0
	}
	if len(f.features) == 0 {
		return trial, trial.Gain(f.Fit, 0) // anything is better than nothing
	}
	return trial, trial.Gain(f.Fit, discount) - float64(l.nodeCost*float64(nodes-countNodes(f.terms())))
}

// extend returns the formula with those of some features that it has room and use for.
func (l *learner) extend(f formula, features []*feature) formula {
	for _, added := range features {
		f, _ = l.consider(f, added)
	}
	return f
}

// weakest returns the term that is worth least beyond its nodes, and the model without it.
func (l *learner) weakest(f formula) (weakest int, rest fit.Model, least float64) {
	terms := f.terms()
	nodes := countNodes(terms)
	for j := range terms {
		model, worth := f.Drop(j)
		own := nodes - countNodes(slices.Delete(slices.Clone(terms), j, j+1))
		worth -= float64(l.nodeCost * float64(own))
		if f.isCollinear(j) {
			worth -= 1e9 // it would only share out the penalty on the other's weight
		}
		if j == 0 || worth < least {
			weakest, rest, least = j, model, worth
		}
	}
	return weakest, rest, least
}

// A candidate is a proposed term and what it promises.
type candidate struct {
	term
	index int
	gain  float64
}

func byGain(a, b candidate) int { return cmp.Or(cmp.Compare(b.gain, a.gain), a.index-b.index) }

// A shortlist is a learner's choice among the proposed terms, the best first.
type shortlist struct {
	promising []candidate // by the score test
	finalists []candidate // by fitting
}

// archive returns the terms that are worth breeding from.
func (s shortlist) archive() []term {
	return lists.Map(s.promising[:min(len(s.promising), archived)], func(c candidate) term { return c.term })
}

// shortlist screens the proposed terms on a sample of the cells, and fits the most promising on it.
func (l *learner) shortlist(
	f formula, sample *fit.Sample, versions int, proposed []term, candidates *fit.Candidates,
) shortlist {
	whole := l.Problem
	l = &learner{Fitter: l.On(sample), maxTerms: l.maxTerms, maxNodes: l.maxNodes}
	l.penalise(versions)
	var sampled []*feature
	for _, own := range f.features {
		values := make([]float32, sample.Cells)
		for i := range whole.Photos {
			sample.Gather(values, i, whole.Photos[i].Of(own.values))
		}
		sampled = append(sampled, &feature{term: own.term, values: values})
	}
	f = l.refit(sampled, f.Model, 2)
	var all []candidate
	for i, gain := range l.Screen(f.columns(), f.Fit, candidates, robustness) {
		if gain > 0 && !f.has(proposed[i]) {
			all = append(all, candidate{proposed[i], i, gain - float64(l.nodeCost*float64(proposed[i].Size())/2)})
		}
	}
	slices.SortFunc(all, byGain)
	promising := bestOfEachTree(all)
	var tried []candidate
	for _, p := range promising {
		_, p.gain = l.consider(f, &feature{term: p.term, values: candidates.Feature(p.index)})
		if p.gain > 0 {
			tried = append(tried, p)
		}
	}
	slices.SortFunc(tried, byGain)
	return shortlist{promising, tried[:min(len(tried), mostFinalists)]}
}

// bestOfEachTree returns the first few of sorted candidates, passing over other variants of the same trees.
func bestOfEachTree(sorted []candidate) (best []candidate) {
	seen := map[string]bool{}
	for i := 0; i < len(sorted) && len(best) < mostPromising; i++ {
		if trees := lang.Group(views(sorted[i].Node)...).String(); !seen[trees] {
			seen[trees] = true
			best = append(best, sorted[i])
		}
	}
	return best
}
