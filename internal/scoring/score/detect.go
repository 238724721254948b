package score

import (
	"fmt"
	"image"
	"maps"
	"math"
	"slices"

	"dorsal/eval/stream"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// A Finding is what a calibrated program detects in one photo.
type Finding struct {
	Item       *dataset.Item
	Confidence float64 // of its highest peak, whether or not that is a detection
	Claims     []int   // for each detection, the object that it found, or Wrong
	Overlap    float64 // of box and object's box, as intersection over union, summed over the objects found
}

// Wrong is the claim of a detection that lies in no object not yet claimed.
const Wrong = -1

// Right returns how many objects were found.
func (f Finding) Right() int {
	return len(slices.DeleteFunc(slices.Clone(f.Claims), func(claim int) bool { return claim == Wrong }))
}

// Find detects the targets in an unstretched map of cells, and matches them to a photo's objects.
func Find(cells ops.Map, frame focus.Frame, item *dataset.Item, c *lang.Calibration) Finding {
	_, highest := cells.Range()
	f := Finding{Item: item, Confidence: stream.Confidence(c, highest)}
	for _, d := range stream.Detect(cells, frame, image.Pt(item.Mask.W, item.Mask.H), c) {
		claim := Claim(item.Objects, f.Claims, d.Pixel())
		if f.Claims = append(f.Claims, claim); claim != Wrong {
			box := item.Objects[claim].Box
			shared := area(box.Intersect(d.Box))
			f.Overlap += shared / (area(box) + area(d.Box) - shared)
		}
	}
	return f
}

func area(r image.Rectangle) float64 { return float64(r.Dx() * r.Dy()) }

// Claim returns the object that holds a pixel and is not yet claimed; of several, the one whose middle is nearest.
func Claim(objects []dataset.Object, claimed []int, at image.Point) int {
	claim, least := Wrong, 0
	for i, o := range objects {
		if !at.In(o.Box) || !o.Mask.Contains(at) || slices.Contains(claimed, i) {
			continue
		}
		off := o.Box.Min.Add(o.Box.Max).Sub(at.Mul(2))
		if distance := off.X*off.X + off.Y*off.Y; claim == Wrong || distance < least {
			claim, least = i, distance
		}
	}
	return claim
}

// A Detection sums up a calibrated program's findings on every photo, with a target or not.
type Detection struct {
	Counts
	CountError float64 `json:"count_error"` // the mean distance of the number found from the number there
	BoxOverlap float64 `json:"box_iou"`     // the mean over the objects found

	// Only where some photos have no target:
	PresenceAUC *float64 `json:"presence_auc,omitempty"` // how often one with a target has the higher confidence
	FalseAlarms *float64 `json:"false_alarms,omitempty"` // the mean number of detections in one without

	Classes  []ClassDetection `json:"classes,omitempty"`
	Findings []Finding        `json:"-"`
}

// Counts are the figures that follow from counting objects and detections.
type Counts struct {
	Objects   int     `json:"objects"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

func newCounts(objects, right, wrong int) Counts {
	share := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	return Counts{objects, share(right, right+wrong), share(right, objects), share(2*right, objects+right+wrong)}
}

// A ClassDetection is for one class. A program does not name what it finds,
// so every wrong detection counts against each class, and those of other classes count for nothing.
type ClassDetection struct {
	Class string `json:"class"`
	Counts
}

// SummariseFindings returns nil if there are none.
func SummariseFindings(findings []Finding) *Detection {
	if len(findings) == 0 {
		return nil
	}
	d := &Detection{Findings: findings}
	objectsOf, rightOf := map[string]int{}, map[string]int{}
	var objects, right, wrong, miscount, alarms int
	var present, absent []float64
	for _, f := range findings {
		for i, o := range f.Item.Objects {
			if objectsOf[o.Class]++; slices.Contains(f.Claims, i) {
				rightOf[o.Class]++
			}
		}
		there, found := len(f.Item.Objects), len(f.Claims)
		objects, right, wrong, miscount = objects+there, right+f.Right(), wrong+found-f.Right(), miscount+max(there-found, found-there)
		if d.BoxOverlap += f.Overlap; there > 0 {
			present = append(present, f.Confidence)
		} else {
			absent, alarms = append(absent, f.Confidence), alarms+found
		}
	}
	d.Counts, d.CountError, d.BoxOverlap = newCounts(objects, right, wrong), float64(miscount)/float64(len(findings)), d.BoxOverlap/float64(max(right, 1))
	if len(absent) > 0 && len(present) > 0 {
		d.PresenceAUC, d.FalseAlarms = new(shareAbove(present, absent)), new(float64(alarms)/float64(len(absent)))
	}
	for _, class := range slices.Sorted(maps.Keys(objectsOf)) {
		if len(objectsOf) > 1 {
			d.Classes = append(d.Classes, ClassDetection{class, newCounts(objectsOf[class], rightOf[class], wrong)})
		}
	}
	return d
}

// shareAbove returns the share of pairs in which the first is the greater. A tie counts half.
func shareAbove(firsts, seconds []float64) float64 {
	slices.Sort(seconds)
	halves := 0
	for _, v := range firsts {
		below, _ := slices.BinarySearch(seconds, v)
		notAbove, _ := slices.BinarySearch(seconds, math.Nextafter(v, 2))
		halves += below + notAbove
	}
	return float64(halves) / float64(2*len(firsts)*len(seconds))
}

// Brief gives the main figures on one line.
func (d *Detection) Brief() string {
	line := fmt.Sprintf("F1 %.2f (precision %.2f, recall %.2f), count off by %.2f a photo", d.F1, d.Precision, d.Recall, d.CountError)
	if d.PresenceAUC != nil {
		line += fmt.Sprintf(", presence AUC %.2f", *d.PresenceAUC)
	}
	return line
}
