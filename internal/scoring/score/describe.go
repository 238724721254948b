package score

import (
	"fmt"

	"dorsal/internal/base/text"
	"dorsal/ops/focus"
)

// LooksScale stands under a table of false looks.
const LooksScale = "False looks run from a perfect 0 to 20, where a search has failed."

// Looks gives a mean of false looks with its scale.
func Looks(mean float64) string {
	return fmt.Sprintf("%.2f false looks of at most %d", mean, focus.Attempts)
}

// OutOf gives a score with the best that it could be: "7.97 of 20".
func OutOf(score float64, decimals, best int) string {
	return fmt.Sprintf("%.*f of %d", decimals, score, best)
}

// DescribeLooks gives the false looks and the first look in a few words.
func (s Scores) DescribeLooks() string {
	looks := Looks(s.FalseDetections)
	first := fmt.Sprintf("first look right in %.0f%%", 100*s.FirstHitRate)
	if in := s.Intervals; in != nil {
		looks += in.FalseDetections.describe()
		first += fmt.Sprintf(" (%.0f to %.0f)", 100*in.FirstHitRate[0], 100*in.FirstHitRate[1])
	}
	return fmt.Sprintf("%s, %s of %s", looks, first, text.Count(len(s.Outcomes), "photo"))
}

// DescribeDetections does the same for a program that has a calibration.
func (s Scores) DescribeDetections() string {
	precision := "precision " + OutOf(s.Precision, 2, 1)
	recall := "recall " + OutOf(s.Recall, 2, 1)
	if in := s.Intervals; in != nil {
		precision += in.Precision.describe()
		recall += in.Recall.describe()
	}
	return fmt.Sprintf("%s, %s, no detection in %d of %s with a target, F1 %s",
		precision, recall, s.Undetected, text.Count(len(s.Outcomes), "photo"), OutOf(s.F1, 2, 1))
}

// DescribeOutlines does the same for an outliner, where the labels show outlines.
func (s Scores) DescribeOutlines() string {
	return fmt.Sprintf("Dice %s, object F1 %s, count off by %.2f a photo",
		OutOf(s.Dice, 3, 1), OutOf(s.ObjectF1, 3, 1), s.CountError)
}

func (in Interval) describe() string { return fmt.Sprintf(" (%.2f to %.2f)", in[0], in[1]) }
