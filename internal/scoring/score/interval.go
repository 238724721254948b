package score

import (
	"math"

	"dorsal/ops/focus"
)

// An Interval is the least and the greatest of a 95% confidence interval.
type Interval [2]float64

// z is the normal quantile for such an interval. The formulas here
// take only square roots, since a script's header must have the same bytes on every CPU.
const z = 1.96

// Intervals say how far scores might move on other photos of the same kind.
type Intervals struct {
	FalseDetections Interval  `json:"false_detections"`
	FirstHitRate    Interval  `json:"first_hit_rate"`
	Precision       *Interval `json:"precision,omitempty"`
	Recall          *Interval `json:"recall,omitempty"`
}

// NewIntervals takes scores that have their outcomes. Each group lists photos
// that are near copies, and is one observation. Photos with a target are numbered first.
func NewIntervals(s Scores, groups [][]int) *Intervals {
	var looks, firstHits, precision, recall []fraction
	for _, group := range groups {
		var missed, hits, searched, right, found, objects float64
		for _, i := range group {
			if i < len(s.Outcomes) {
				searched++
				missed += float64(s.Outcomes[i].FalseDetections)
				hits += float64(1 - min(s.Outcomes[i].FalseDetections, 1))
			}
			if s.Detection != nil {
				right += float64(s.Findings[i].Right())
				found += float64(len(s.Findings[i].Matches))
				objects += float64(len(s.Findings[i].Objects))
			}
		}
		looks = append(looks, fraction{missed, searched})
		firstHits = append(firstHits, fraction{hits, searched})
		precision = append(precision, fraction{right, found})
		recall = append(recall, fraction{right, objects})
	}
	intervals := &Intervals{FalseDetections: gammaInterval(looks), FirstHitRate: wilsonInterval(firstHits)}
	if s.Detection != nil {
		intervals.Precision = new(wilsonInterval(precision))
		intervals.Recall = new(wilsonInterval(recall))
	}
	return intervals
}

// A fraction is what one observation adds to the two sides of a ratio.
type fraction struct{ part, whole float64 }

// pooled returns the sum of some fractions, and how many of them add to its whole.
func pooled(fractions []fraction) (sum fraction, n float64) {
	for _, f := range fractions {
		sum.part += f.part
		sum.whole += f.whole
		n += min(f.whole, 1)
	}
	return sum, n
}

// wilsonInterval is Wilson's score interval for a proportion. The objects of one
// photo fare alike, so it takes an effective sample size from the variance between the observations.
func wilsonInterval(fractions []fraction) Interval {
	sum, n := pooled(fractions)
	if n == 0 {
		return Interval{0, 1}
	}
	p := sum.part / sum.whole
	variance := 0.0
	for _, f := range fractions {
		residual := (f.part - float64(p*f.whole)) / sum.whole
		variance += float64(residual * residual)
	}
	if variance > 0 {
		n = min(p*(1-p)/variance, sum.whole)
	}
	middle := (float64(n*p) + z*z/2) / (n + z*z)
	reach := z * math.Sqrt(float64(n*p*(1-p))+z*z/4) / (n + z*z)
	return Interval{max(middle-reach, 0), min(middle+reach, 1)}
}

// gammaInterval is Fay and Feuer's interval for a sum of rare events of different weights, here for the mean of
// false looks. Its upper end allows for one more miss than was seen, since a few bad photos make most of the mean.
func gammaInterval(fractions []fraction) Interval {
	const leastUnseenMiss = focus.Attempts / 4
	sum, n := pooled(fractions)
	mean := sum.part / sum.whole
	variance, unseen := 0.0, leastUnseenMiss/n
	for _, f := range fractions {
		weight := f.part / sum.whole
		variance += float64(weight * weight)
		unseen = max(unseen, weight)
	}
	upper := gammaQuantile(mean+unseen, variance+float64(unseen*unseen), z)
	return Interval{gammaQuantile(mean, variance, -z), min(upper, focus.Attempts)}
}

// gammaQuantile is Wilson and Hilferty's approximation, at a quantile of the standard normal distribution.
func gammaQuantile(mean, variance, normal float64) float64 {
	if mean == 0 {
		return 0
	}
	spread := variance / (9 * mean * mean)
	root := max(1-spread+float64(normal*math.Sqrt(spread)), 0)
	return mean * root * root * root
}
