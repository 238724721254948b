package score

import (
	"fmt"

	"dorsal/internal/base/text"
)

// DescribeLooks gives the false looks and the first look in a few words.
func (s Scores) DescribeLooks() string {
	looks := fmt.Sprintf("%.2f false looks", s.FalseDetections)
	first := fmt.Sprintf("first look right in %.0f%%", 100*s.FirstHitRate)
	if in := s.Intervals; in != nil {
		looks += in.FalseDetections.describe()
		first += fmt.Sprintf(" (%.0f to %.0f)", 100*in.FirstHitRate[0], 100*in.FirstHitRate[1])
	}
	return fmt.Sprintf("%s, %s of %s", looks, first, text.Count(len(s.Outcomes), "photo"))
}

// DescribeDetections does the same for a program that has a calibration.
func (s Scores) DescribeDetections() string {
	precision := fmt.Sprintf("precision %.2f", s.Precision)
	recall := fmt.Sprintf("recall %.2f", s.Recall)
	if in := s.Intervals; in != nil {
		precision += in.Precision.describe()
		recall += in.Recall.describe()
	}
	return fmt.Sprintf("%s, %s, no detection in %d of %s with a target, F1 %.2f",
		precision, recall, s.Undetected, text.Count(len(s.Outcomes), "photo"), s.F1)
}

// DescribeOutlines does the same for an outliner, where the labels show outlines.
func (s Scores) DescribeOutlines() string {
	return fmt.Sprintf("Dice %.3f, object F1 %.3f, count off by %.2f a photo", s.Dice, s.ObjectF1, s.CountError)
}

func (in Interval) describe() string { return fmt.Sprintf(" (%.2f to %.2f)", in[0], in[1]) }
