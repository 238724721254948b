// Package metric scores a saliency map against fixations, a fixation density or
// a mask, as the MIT saliency benchmark and PySODMetrics do.
//
// Every score is finite. A map and its truth must be of one size: a function
// panics if they are not. A user's fitness may call these, so they give the same bits on every CPU.
package metric

import (
	"fmt"
	"math"

	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

func checkSize(saliency ops.Map, w, h int) {
	if saliency.W != w || saliency.H != h {
		panic(fmt.Sprintf("metric: a %d × %d map against %d × %d truth", saliency.W, saliency.H, w, h))
	}
}

// The sums below are written out because gonum's would need a float64 copy of each map.

// sumRows adds up what each row of m gives, on every core, and in one order however many those are.
func sumRows(m ops.Map, of func(y int) float64) float64 {
	sums := make([]float64, m.H)
	parallel.Rows(m.W, m.H, func(y0, y1 int) {
		for y := y0; y < y1; y++ {
			sums[y] = of(y)
		}
	})
	return lists.Sum(sums)
}

// total returns the sum of m's values less an origin.
func total(m ops.Map, origin float64) float64 {
	return sumRows(m, func(y int) (sum float64) {
		for _, v := range m.Row(y) {
			sum += float64(v) - origin
		}
		return sum
	})
}

// moments returns the mean and the sample standard deviation, which is exactly 0 for a constant map.
func moments(m ops.Map) (centre, deviation float64) {
	// Measured from one of the values, the squares cancel too little to need a pass of their own.
	origin := float64(m.Pix[0])
	n := float64(len(m.Pix))
	squares := make([]float64, m.H)
	offset := sumRows(m, func(y int) float64 {
		var sum, square float64
		for _, v := range m.Row(y) {
			d := float64(v) - origin
			sum += d
			square += float64(d * d)
		}
		squares[y] = square
		return sum
	}) / n
	spread := lists.Sum(squares) - float64(n*offset*offset)
	return origin + offset, math.Sqrt(max(spread, 0) / max(n-1, 1))
}

// A scale is a linear change of a map's values.
type scale struct{ from, gain, to float64 }

func (s scale) of(v float32) float64 { return float64((float64(v)-s.from)*s.gain) + s.to }
