// Package metric scores a saliency map against fixations, a fixation density or
// a mask, as the MIT saliency benchmark and PySODMetrics do.
//
// Every score is finite. A map and its truth must be of one size: a function
// panics if they are not.
package metric

import (
	"fmt"
	"math"

	"dorsal/ops"
)

func checkSize(saliency ops.Map, w, h int) {
	if saliency.W != w || saliency.H != h {
		panic(fmt.Sprintf("metric: a %d × %d map against %d × %d truth", saliency.W, saliency.H, w, h))
	}
}

// The sums below are written out because gonum's would need a float64 copy of each map.

func mean(m ops.Map) float64 {
	var sum float64
	for _, v := range m.Pix {
		sum += float64(v)
	}
	return sum / float64(len(m.Pix))
}

// moments returns the mean and the sample standard deviation, which is exactly 0 for a constant map.
func moments(m ops.Map) (centre, deviation float64) {
	if lo, hi := m.Range(); lo == hi {
		return float64(lo), 0
	}
	centre = mean(m)
	var squares float64
	for _, v := range m.Pix {
		squares += (float64(v) - centre) * (float64(v) - centre)
	}
	return centre, math.Sqrt(squares / float64(len(m.Pix)-1))
}

// A scale is a linear change of a map's values.
type scale struct{ from, gain, to float64 }

func (s scale) of(v float32) float64 { return (float64(v)-s.from)*s.gain + s.to }
