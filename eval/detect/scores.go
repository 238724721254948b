package detect

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"
)

// Scores sum up a calibrated program's findings on every photo, with a target or not.
type Scores struct {
	Counts
	Undetected int     `json:"undetected_photos"` // those with a target that got no detection
	CountError float64 `json:"count_error"`       // the mean distance of the number found from the number there
	BoxOverlap float64 `json:"box_iou"`           // the mean over the objects found

	// Only where some photos have no target:
	PresenceAUC *float64 `json:"presence_auc,omitempty"` // how often one with a target has the higher confidence
	FalseAlarms *float64 `json:"false_alarms,omitempty"` // the mean number of detections in one without

	*Outlining // nil unless the program is an outliner

	Classes  []ClassCounts `json:"classes,omitempty"`
	Findings []Finding     `json:"-"`
}

// Outlining says how well an outliner's objects cover the labelled ones, pooled over the photos.
type Outlining struct {
	Coverage         // the means over the labelled classes
	ObjectF1 float64 `json:"object_f1"`
	// OfMarks says that the labels are boxes or dots, which even a true outline does not cover.
	OfMarks bool `json:"labels_are_marks,omitempty"`
}

// Coverage compares the pixels that were found with those that are labelled.
type Coverage struct {
	Dice float64 `json:"dice"`
	IoU  float64 `json:"iou"`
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

// ClassCounts are for one class. Only an outliner names what it finds. Any other program's
// wrong detections count against each class, and those of other classes count for nothing.
type ClassCounts struct {
	Class string `json:"class"`
	Counts
	*Coverage // nil unless the program is an outliner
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
		} else if f.IsUndetected() {
			s.Undetected++
		}
	}
	s.Counts = newCounts(objects, right, wrong)
	s.CountError = ratio(miscount, len(findings))
	s.BoxOverlap /= float64(max(right, 1))
	s.Classes = countByClass(findings)
	if findings[0].Agreement != nil {
		s.addOutlining()
	}
	if 0 < empty && empty < len(findings) {
		s.PresenceAUC = new(presenceAUC(findings))
		s.FalseAlarms = new(ratio(alarms, empty))
	}
	return s
}

// countByClass returns nil unless there are several classes.
func countByClass(findings []Finding) (classes []ClassCounts) {
	objects := map[string]int{}
	right := map[string]int{}
	wrong := map[string]int{}
	unnamed := 0
	for _, f := range findings {
		for _, o := range f.Objects {
			objects[o.Class]++
		}
		for k, match := range f.Matches {
			switch {
			case match != Wrong:
				right[f.Objects[match].Class]++
			case f.Classes == nil:
				unnamed++
			default:
				wrong[f.Classes[k]]++
				objects[f.Classes[k]] += 0 // it has a row, though no label has the class
			}
		}
	}
	if len(objects) < 2 {
		return nil
	}
	for _, class := range slices.Sorted(maps.Keys(objects)) {
		counts := newCounts(objects[class], right[class], wrong[class]+unnamed)
		classes = append(classes, ClassCounts{Class: class, Counts: counts})
	}
	return classes
}

func (s *Scores) addOutlining() {
	var total Agreement
	var objects []Object
	for _, f := range s.Findings {
		total.Add(*f.Agreement)
		objects = append(objects, f.Objects...)
	}
	s.Outlining = &Outlining{Coverage{total.Dice(), total.IoU()}, total.ObjectF1(), AreMarks(objects)}
	for i, class := range s.Classes {
		pixels := total.Pixels[class.Class]
		s.Classes[i].Coverage = &Coverage{pixels.Dice(), pixels.IoU()}
	}
}

// HasOutlines reports whether these are the scores of an outliner on labels that show outlines. s may be nil.
func (s *Scores) HasOutlines() bool { return s != nil && s.Outlining != nil && !s.OfMarks }

// presenceAUC returns the area under the ROC curve of telling, by its confidence, whether a photo has a target.
func presenceAUC(findings []Finding) float64 {
	confidences := make([]float64, len(findings))
	present := make([]bool, len(findings))
	for i, f := range findings {
		confidences[i] = f.Confidence
		present[i] = len(f.Objects) > 0
	}
	stat.SortWeightedLabeled(confidences, present, nil)
	truePositives, falsePositives, _ := stat.ROC(nil, confidences, present, nil)
	return integrate.Trapezoidal(falsePositives, truePositives)
}
