package terms

import (
	"cmp"
	"math"
	"slices"

	"dorsal/evolve/internal/fit"
	"dorsal/lang"
)

const (
	caution       = 0.5 // standard errors, over the photos, that are taken off a term's gain
	doubt         = 1   // the like, when screening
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
	l.Ridge, l.nodeCost = 3*math.Sqrt(float64(versions)), 0.02*float64(versions)
}

func (l *learner) refit(features []*feature, start fit.Model, steps int) formula {
	f := formula{features: features}
	f.Fit = l.Fit(f.columns(), start, steps)
	return f
}

// consider returns the formula with a feature added, in place of those that it makes least
// useful if there is no room or they no longer earn their nodes; and what that gains.
func (l *learner) consider(f formula, candidate *feature) (formula, float64) {
	if candidate.values == nil {
		return f, 0
	}
	trial := l.refit(append(slices.Clip(f.features), candidate), f.With(), 4)
	for len(trial.features) > 1 {
		weakest, rest, worth := l.weakest(trial)
		if worth > 0 && len(trial.features) <= l.maxTerms && countNodes(trial.terms()) <= l.maxNodes {
			break
		}
		if trial.features[weakest] == candidate {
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
	return trial, trial.Gain(f.Fit, caution) - float64(l.nodeCost*float64(nodes-countNodes(f.terms())))
}

// weakest returns the term that is worth least beyond its nodes, and the model without it.
func (l *learner) weakest(f formula) (weakest int, rest fit.Model, least float64) {
	terms := f.terms()
	nodes := countNodes(terms)
	for j := range terms {
		model, worth := f.Drop(j)
		own := nodes - countNodes(slices.Delete(slices.Clone(terms), j, j+1))
		if worth -= float64(l.nodeCost * float64(own)); f.hasTwin(j) {
			worth -= 1e9 // it would only share out the penalty on its twin's weight
		}
		if j == 0 || worth < least {
			weakest, rest, least = j, model, worth
		}
	}
	return weakest, rest, least
}

// A prospect is a proposed term and what it promises.
type prospect struct {
	term
	index int
	gain  float64
}

func byGain(a, b prospect) int { return cmp.Or(cmp.Compare(b.gain, a.gain), a.index-b.index) }

// A shortlist is a learner's choice among the proposed terms, the best first.
type shortlist struct {
	promising []prospect // by the score test
	finalists []prospect // by fitting
}

// shortlist screens the proposed terms on a sample of the cells, and fits the most promising on it.
func (l *learner) shortlist(f formula, sample *fit.Sample, versions int, proposed []term, candidates *fit.Candidates) shortlist {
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
	var all []prospect
	for i, gain := range l.Screen(f.columns(), f.Fit, candidates, doubt) {
		if gain > 0 && !f.has(proposed[i]) {
			all = append(all, prospect{proposed[i], i, gain - float64(l.nodeCost*float64(proposed[i].Size())/2)})
		}
	}
	slices.SortFunc(all, byGain)
	promising := bestOfEachTree(all)
	var tried []prospect
	for _, p := range promising {
		if _, p.gain = l.consider(f, &feature{term: p.term, values: candidates.Feature(p.index)}); p.gain > 0 {
			tried = append(tried, p)
		}
	}
	slices.SortFunc(tried, byGain)
	return shortlist{promising, tried[:min(len(tried), mostFinalists)]}
}

// bestOfEachTree returns the first few of sorted prospects, passing over other readings of the same trees.
func bestOfEachTree(sorted []prospect) (best []prospect) {
	seen := map[string]bool{}
	for i := 0; i < len(sorted) && len(best) < mostPromising; i++ {
		if trees := lang.Group(views(sorted[i].Node)...).String(); !seen[trees] {
			seen[trees], best = true, append(best, sorted[i])
		}
	}
	return best
}
