package detect

import (
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"
)

// Scores sum up a calibrated program's findings on every photo, with a target or not.
type Scores struct {
	Counts
	CountError float64 `json:"count_error"` // the mean distance of the number found from the number there
	BoxOverlap float64 `json:"box_iou"`     // the mean over the objects found

	// Only where some photos have no target:
	PresenceAUC *float64 `json:"presence_auc,omitempty"` // how often one with a target has the higher confidence
	FalseAlarms *float64 `json:"false_alarms,omitempty"` // the mean number of detections in one without

	Classes  []ClassCounts `json:"classes,omitempty"`
	Findings []Finding     `json:"-"`
}

// Counts are the figures that follow from counting objects and detections.
type Counts struct {
	Objects   int     `json:"objects"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

func newCounts(objects, right, wrong int) Counts {
	return Counts{objects, ratio(right, right+wrong), ratio(right, objects), ratio(2*right, objects+right+wrong)}
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// ClassCounts are for one class. A program does not name what it finds,
// so every wrong detection counts against each class, and those of other classes count for nothing.
type ClassCounts struct {
	Class string `json:"class"`
	Counts
}

// Summarise returns nil if there are no findings.
func Summarise(findings []Finding) *Scores {
	if len(findings) == 0 {
		return nil
	}
	s := &Scores{Findings: findings}
	var objects, right, wrong, miscount, empty, alarms int
	for _, f := range findings {
		there, found := len(f.Objects), len(f.Matches)
		objects += there
		right += f.Right()
		wrong += found - f.Right()
		miscount += max(there-found, found-there)
		s.BoxOverlap += f.Overlap
		if there == 0 {
			empty++
			alarms += found
		}
	}
	s.Counts = newCounts(objects, right, wrong)
	s.CountError = ratio(miscount, len(findings))
	s.BoxOverlap /= float64(max(right, 1))
	s.Classes = countByClass(findings, wrong)
	if 0 < empty && empty < len(findings) {
		s.PresenceAUC = new(presenceAUC(findings))
		s.FalseAlarms = new(ratio(alarms, empty))
	}
	return s
}

// countByClass returns nil unless there are several classes.
func countByClass(findings []Finding, wrong int) (classes []ClassCounts) {
	objects, right := map[string]int{}, map[string]int{}
	for _, f := range findings {
		for i, o := range f.Objects {
			objects[o.Class]++
			if slices.Contains(f.Matches, i) {
				right[o.Class]++
			}
		}
	}
	if len(objects) < 2 {
		return nil
	}
	for _, class := range slices.Sorted(maps.Keys(objects)) {
		classes = append(classes, ClassCounts{class, newCounts(objects[class], right[class], wrong)})
	}
	return classes
}

// presenceAUC returns the area under the ROC curve of telling, by its confidence, whether a photo has a target.
func presenceAUC(findings []Finding) float64 {
	confidences, present := make([]float64, len(findings)), make([]bool, len(findings))
	for i, f := range findings {
		confidences[i] = f.Confidence
		present[i] = len(f.Objects) > 0
	}
	stat.SortWeightedLabeled(confidences, present, nil)
	truePositives, falsePositives, _ := stat.ROC(nil, confidences, present, nil)
	return integrate.Trapezoidal(falsePositives, truePositives)
}

// Brief gives the main figures on one line.
func (s *Scores) Brief() string {
	line := fmt.Sprintf("F1 %.2f (precision %.2f, recall %.2f), count off by %.2f a photo",
		s.F1, s.Precision, s.Recall, s.CountError)
	if s.PresenceAUC != nil {
		line += fmt.Sprintf(", presence AUC %.2f", *s.PresenceAUC)
	}
	return line
}
