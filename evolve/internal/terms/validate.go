package terms

import (
	"fmt"

	"dorsal/eval/detect"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// fewestToValidate is how many different photos with a target a cross-validated score needs.
const fewestToValidate = 10

// WhyUnvalidated says why no cross-validated score can be had. It is empty if one can.
func (s *Search) WhyUnvalidated() string {
	switch {
	case len(s.Start) > 0:
		return "the programs that the run started from may have been fitted to these photos"
	case s.sawFolds:
		return "the run began in a release whose folds shared what they had learnt"
	case len(s.folds.withTarget(s.items)) < fewestToValidate:
		return fmt.Sprintf("it needs %d different photos with a target", fewestToValidate)
	}
	return ""
}

// CrossValidate scores each training photo under the formula that was not trained on it.
// It may return nil: see [Search.WhyUnvalidated].
func (s *Search) CrossValidate(wanted score.Measures) *score.Scores {
	if s.WhyUnvalidated() != "" {
		return nil
	}
	scores := s.scores(func(item int) formula { return s.formulas[1+s.folds.of[item]] }, wanted)
	if wanted&score.Detections != 0 {
		scores.Detection = detect.Summarise(s.findOutOfFold())
	}
	scores.Intervals = score.NewIntervals(scores, s.folds.groups)
	return &scores
}

// findOutOfFold detects in each item with the formula and the calibration that were made without its fold.
func (s *Search) findOutOfFold() []detect.Finding {
	findings := make([]detect.Finding, len(s.items))
	for fold := range s.folds.count {
		calibration := s.calibrate(1 + fold)
		for i := range s.items {
			if s.folds.of[i] == fold {
				findings[i] = s.detectionExample(s.formulas[1+fold], i).Match(&calibration)
			}
		}
	}
	return findings
}

// calibrate fits a calibration of log-odds for one learner's formula, on that learner's photos.
// Each fold of them is mapped with weights that were fitted on the others, where there are others.
func (s *Search) calibrate(learner int) lang.Calibration {
	trains := func(fold int) bool { return fold != learner-1 }
	var examples []detect.Example
	for fold := range max(s.folds.count, 1) {
		if !trains(fold) {
			continue
		}
		f := s.formulas[learner]
		inner := s.newLearner(s.data, func(e example) bool {
			return trains(s.folds.of[e.item]) && s.folds.of[e.item] != fold
		})
		if len(inner.Train) > 0 {
			f = inner.refit(f.features, f.Model, 8)
		}
		for i := range s.items {
			if s.folds.of[i] == fold {
				examples = append(examples, s.detectionExample(f, i))
			}
		}
	}
	return detect.Fit(examples)
}

func (s *Search) detectionExample(f formula, item int) detect.Example {
	return score.Example(s.items[item], s.logOdds(f, item), s.examples[item].frame)
}
