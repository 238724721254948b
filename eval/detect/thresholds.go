package detect

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// An OperatingPoint is how a threshold sorts whole photos. A photo is rejected if it has any detection.
type OperatingPoint struct {
	Threshold   float64 `json:"threshold"`
	Escapes     int     `json:"escapes"`      // photos with a target that are not rejected
	FalseAlarms int     `json:"false_alarms"` // photos with none that are
}

// leastGap is the least difference of confidences that a threshold can part, given the rounding of a map.
const leastGap = 1e-6

// OperatingPoints returns the corners of the ROC curve, from the lowest threshold up: for each
// number of escapes, the fewest false alarms. Each threshold lies midway between two photos' confidences.
func OperatingPoints(findings []Finding) []OperatingPoint {
	var point OperatingPoint // at 0
	var rejected []Finding
	for _, f := range findings {
		if !f.Blank {
			rejected = append(rejected, f)
		}
		switch hasTarget := len(f.Objects) > 0; {
		case hasTarget && f.Blank:
			point.Escapes++
		case !hasTarget && !f.Blank:
			point.FalseAlarms++
		}
	}
	slices.SortFunc(rejected, func(a, b Finding) int { return cmp.Compare(a.Confidence, b.Confidence) })

	hasFaultless := slices.ContainsFunc(findings, func(f Finding) bool { return len(f.Objects) == 0 })
	points := []OperatingPoint{point}
	below := 0.0
	for _, f := range rejected {
		if f.Confidence-below >= leastGap {
			point.Threshold = roundBetween(below, f.Confidence)
			switch last := &points[len(points)-1]; {
			case point.Escapes == last.Escapes:
				*last = point
			case point.FalseAlarms < last.FalseAlarms || !hasFaultless:
				points = append(points, point)
			}
		}
		below = f.Confidence
		if len(f.Objects) > 0 {
			point.Escapes++
		} else {
			point.FalseAlarms--
		}
	}
	return points
}

// roundBetween returns a number of few digits in the middle half of an interval.
func roundBetween(lo, hi float64) float64 {
	middle := float64((lo + hi) / 2)
	for scale := 10.0; ; scale *= 10 {
		if rounded := math.Round(middle*scale) / scale; math.Abs(rounded-middle) <= (hi-lo)/4 {
			return rounded
		}
	}
}

// ChooseThreshold returns the point with the fewest false alarms of those at which
// at most a share of the photos with a target escape. It reports whether there is one.
func ChooseThreshold(points []OperatingPoint, withTarget int, share float64) (OperatingPoint, bool) {
	for _, point := range slices.Backward(points) {
		if float64(point.Escapes)/float64(withTarget) <= share {
			return point, true
		}
	}
	return OperatingPoint{}, false
}

// EscapeBound returns the share of escapes that, with 95% confidence, new photos will not exceed.
// It is the one-sided bound of Clopper and Pearson.
func EscapeBound(escapes, withTarget int) float64 {
	if escapes == withTarget {
		return 1
	}
	return mathext.InvRegIncBeta(float64(escapes+1), float64(withTarget-escapes), 0.95)
}

// NoteCandidates sets an outliner's finding from the objects that it would have at a threshold of 0.
func (f *Finding) NoteCandidates(candidates []Outline) {
	f.Blank = true
	for _, o := range candidates {
		if !f.Ignore.Contains(o.Detection().Pixel()) {
			f.Blank = false
			f.Confidence = max(f.Confidence, o.Confidence)
		}
	}
}
