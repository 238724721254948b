package scorecard

import (
	"context"
	"slices"

	"dorsal/eval/detect"
	"dorsal/evolve"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
	"dorsal/internal/formula"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// finderOf writes a card out. Its bias is left to the calibration, since only differences steer a look.
func (c Config) finderOf(card card) *lang.Program {
	p := c.newProgram()
	if len(card.rules) == 0 {
		p.Body = lang.Sym("CM_" + lang.Intensity)
		return p
	}
	sum := card.sum()
	sum.Bias = 0
	p.Body = withTrees(sum.Node(), &p.Trees, cellTerminal)
	return p
}

// cellTerminal names a view in a finder. Intensity needs no tree.
func cellTerminal(view *lang.Node, dimension string) string {
	if view.Items[1].Equal(lang.Sym("I_int")) {
		dimension = lang.Intensity
	}
	if dimension == "" {
		return ""
	}
	return viewKinds[view.Head()] + "_" + dimension
}

// Status implements [Search]. A finder's fitness is 20 less its mean false looks.
func (f *finder) Status() Status {
	status := Status{Generation: f.generation, Tried: f.generation * f.Trees}
	for _, l := range f.learners {
		looks := f.trainingScores(l).FalseDetections
		status.Programs = append(status.Programs, formula.Named(f.finderOf(l.rounded())))
		status.Fitness = append(status.Fitness, focus.Attempts-looks)
	}
	status.Merit = score.Looks(focus.Attempts-status.Fitness[0]) + " in training"
	return status
}

// trainingScores measures a learner's searches of the photos as they are.
func (f *finder) trainingScores(l *learner) score.Scores {
	points := l.logOddsOfFirst(len(f.data.items), l.card)
	return f.scores(func(int) []float32 { return points }, score.DiskSearch)
}

// mapOf returns a version's part of some log-odds. The first versions are the items.
func (f *finder) mapOf(logOdds []float32, version int) ops.Map {
	frame := f.data.versions[version].frame
	return ops.Map{W: frame.Columns(), H: frame.Rows(), Pix: f.layout.Photos[version].Of(logOdds)}
}

// scores measures the log-odds that each item with a target is given.
func (f *finder) scores(logOdds func(item int) []float32, wanted score.Measures) score.Scores {
	var evaluator score.Evaluator
	outcomes := make([]score.Outcome, len(f.Train.Items))
	for i := range outcomes {
		v := f.data.versions[i]
		outcomes[i] = evaluator.Outcome(f.mapOf(logOdds(i), i), v.frame, v.target, wanted)
	}
	return score.Summarise(f.Name, outcomes)
}

// front returns a learner's card with one rule, with two, and so on, by backward elimination.
func (f *finder) front(learner int) (cards []card) {
	l := f.learners[learner]
	if len(l.rules) == 0 {
		return []card{l.card}
	}
	t := l.subsample(evolve.Stream(f.Seed, -1, learner), func(int) bool { return true }, 20_000)
	fitted := t.fit(l.card, 5)
	for {
		fitted = t.polished(t.tuned(fitted, 0, 2).card())
		cards = append(cards, fitted.card())
		if len(fitted.rules) == 1 {
			break
		}
		fitted = t.without(fitted, len(fitted.rules)-1, 4)
	}
	slices.Reverse(cards)
	return cards
}

// Result implements [Search].
func (f *finder) Result(ctx context.Context) (*Result, error) {
	result := &Result{Program: f.Status().Programs[0], Found: f.found, IsEmpty: len(f.learners[0].rules) == 0}
	fronts := make([][]card, len(f.learners))
	err := parallel.For(ctx, len(fronts), func(_, i int) error {
		fronts[i] = f.front(i)
		return nil
	})
	if err != nil {
		return result, err
	}
	// validations[k] holds each learner's card of k + 1 rules, or else its largest.
	validations := make([]validation, len(fronts[0]))
	programs := make([]*lang.Program, len(validations))
	err = parallel.For(ctx, len(validations), func(_, k int) error {
		cards := lists.Map(fronts, func(front []card) card { return front[min(k, len(front)-1)] })
		validations[k] = f.newValidation(cards)
		programs[k] = f.calibrated(cards[0], validations[k])
		return nil
	})
	if err != nil {
		return result, err
	}
	chosen := f.choose(validations)
	result.Program = programs[chosen]
	result.NoEstimate = f.whyUnvalidated()
	if result.NoEstimate == "" {
		result.Estimate = validations[chosen].scores()
	}
	if !result.IsEmpty {
		result.Front = programs
	}
	return result, nil
}

// calibrated returns a card's program with its words, and with the calibration that does best out of fold.
func (f *finder) calibrated(c card, v validation) *lang.Program {
	p := f.finderOf(c)
	if len(c.rules) == 0 {
		return p
	}
	t := &trainer{Fitter: f.learners[0].Clone()}
	p = withWorths(formula.Named(p), map[string][]string{lang.EFI: t.worths(t.fit(c, 0))})
	calibration := detect.Fit(v.examples())
	calibration.Bias = roundTo(calibration.Bias+float64(calibration.Gain*c.sum().Bias), 2)
	p.Calibrate(calibration)
	return p
}
