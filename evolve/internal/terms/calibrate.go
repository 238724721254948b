package terms

import (
	"dorsal/eval/detect"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// calibrate returns the calibration of log-odds that does best on the held-out photos, and how it does there.
func (s *Search) calibrate() (lang.Calibration, *detect.Scores) {
	examples := make([]detect.Example, len(s.items))
	for i, item := range s.items {
		examples[i] = score.Example(item, s.logOdds(s.unseenBy(i), i), s.examples[i].frame)
	}
	return detect.Fit(examples)
}
