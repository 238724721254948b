package scorecard

import (
	"fmt"
	"slices"

	"dorsal/eval/detect"
	"dorsal/internal/base/lists"
	"dorsal/internal/scoring/score"
)

// fewestToValidate is how many different photos with a target a cross-validated score needs.
const fewestToValidate = 10

// whyUnvalidated says why no cross-validated score can be had. It is empty if one can.
func (f *finder) whyUnvalidated() string {
	switch {
	case len(f.Start) > 0:
		return "the programs that the run started from may have been fitted to these photos"
	case f.sawFolds:
		return "the run began in a release whose folds shared what they had learnt"
	case len(f.folds.withTarget(f.data.items)) < fewestToValidate:
		return fmt.Sprintf("it needs %d different photos with a target", fewestToValidate)
	}
	return ""
}

// A validation is one card of each learner, with its log-odds at every point.
type validation struct {
	*finder
	logOdds [][]float32
}

func (f *finder) newValidation(cards []card) validation {
	v := validation{finder: f}
	for i, c := range cards {
		v.logOdds = append(v.logOdds, f.learners[i].logOdds(c))
	}
	return v
}

// unseenBy returns the log-odds of the card that was not trained on an item. With no folds the program's serve.
func (v validation) unseenBy(item int) []float32 {
	return v.logOdds[min(1+v.folds.of[item], len(v.logOdds)-1)]
}

// losses returns each item's out-of-fold loss, over so many of the first versions.
func (v validation) losses(versions int) []float64 {
	fitter := v.learners[0].Clone()
	losses := make([]float64, len(v.data.items))
	for i, version := range v.data.versions[:versions] {
		losses[version.item] += fitter.Loss(i, v.unseenBy(version.item))
	}
	return losses
}

// falseLooks returns the mean out of fold, over every version that shows a target.
func (v validation) falseLooks() float64 {
	var evaluator score.Evaluator
	var outcomes []score.Outcome
	for i, version := range v.data.versions {
		if len(v.layout.Photos[i].Objects) > 0 {
			m := v.mapOf(v.unseenBy(version.item), i)
			outcomes = append(outcomes, evaluator.Outcome(m, version.frame, version.target, score.DiskSearch))
		}
	}
	return score.Summarise(v.Name, outcomes).FalseDetections
}

// choose returns the smallest formula that cross-validation cannot tell from the best: one whose loss is all but
// the least or, for a first look, one that errs as seldom as any, and all but never. Unlike Breiman's rule it allows
// no standard error, since the folds search less than the program, and so understate what a further term gains.
func (f *finder) choose(validations []validation) int {
	const negligibleLoss, negligibleLooks = 0.02, 0.05 // on one photo
	if f.whyUnvalidated() != "" {
		return len(validations) - 1
	}
	n := len(f.data.versions)
	losses := lists.Map(validations, func(v validation) float64 { return lists.Sum(v.losses(n)) / float64(n) })
	chosen := slices.IndexFunc(losses, func(loss float64) bool { return loss <= slices.Min(losses)+negligibleLoss })
	if f.Aim != FirstLook {
		return chosen
	}
	looks := lists.Map(validations, validation.falseLooks)
	enough := min(slices.Min(looks), negligibleLooks)
	for chosen > 0 && looks[chosen-1] <= enough {
		chosen--
	}
	return chosen
}

// scores scores each training photo under the card that was not trained on it.
func (v validation) scores() *score.Scores {
	scores := v.finder.scores(v.unseenBy, score.All)
	scores.Detection = detect.Summarise(v.findings())
	scores.Intervals = score.NewIntervals(scores, v.folds.groups)
	return &scores
}

// examples returns each item with its out-of-fold map of log-odds.
func (v validation) examples() []detect.Example {
	examples := make([]detect.Example, len(v.data.items))
	for i, item := range v.data.items {
		examples[i] = score.Example(item, v.mapOf(v.unseenBy(i), i), v.data.versions[i].frame)
	}
	return examples
}

// findings detects in each item under a calibration that was fitted without its fold, as its card was.
func (v validation) findings() []detect.Finding {
	examples := v.examples()
	findings := make([]detect.Finding, len(examples))
	for fold := range v.folds.count {
		var others []detect.Example
		for i, e := range examples {
			if v.folds.of[i] != fold {
				others = append(others, e)
			}
		}
		calibration := detect.Fit(others)
		for i, e := range examples {
			if v.folds.of[i] == fold {
				findings[i] = e.Match(&calibration)
			}
		}
	}
	return findings
}
