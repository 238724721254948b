package ops

import (
	"math"
	"slices"

	"dorsal/internal/base/lists"
)

// bounded returns the Gaussian blur of n samples, whose taps inside them are scaled to sum to 1.
func bounded(n int, sigma float64) axis {
	radius := min(competitionRadius(sigma), n-1)
	taps := sampledGaussian(-radius, radius+1, sigma)
	a := make(axis, n)
	for j := range a {
		lo, hi := max(j-radius, 0), min(j+radius+1, n)
		a[j] = band{lo, toFloat32(normalised(slices.Clone(taps[lo-j+radius : hi-j+radius])))}
	}
	return a
}

// factored returns a low-rank form of [bounded]: two axes, the first of which has far fewer outputs
// than inputs if σ is wide. Its outputs are a few smooth sums of all the samples, between copies of those
// at the ends: a blur that stops short of the far end is the whole Gaussian, less its taps on them.
func factored(n int, sigma float64) (gather, spread axis) {
	taps := unscaledGaussian(0, n, sigma)
	shapes := choleskyFactors(taps)
	radius := competitionRadius(sigma)
	ends := max(n-1-radius, 0)
	for i := range ends {
		gather = append(gather, band{ends - 1 - i, []float32{1}})
	}
	for _, shape := range shapes {
		gather = append(gather, band{0, toFloat32(shape)})
	}
	for i := range ends {
		gather = append(gather, band{n - 1 - i, []float32{1}})
	}
	for j := range n {
		var weights []float64
		for d := radius + 1; d <= j; d++ {
			weights = append(weights, -taps[d])
		}
		first := ends - len(weights)
		for _, shape := range shapes {
			weights = append(weights, shape[j])
		}
		for d := n - 1 - j; d > radius; d-- {
			weights = append(weights, -taps[d])
		}
		inside := lists.Sum(taps[:min(j, radius)+1]) + lists.Sum(taps[1:min(n-1-j, radius)+1])
		for i := range weights {
			weights[i] /= inside
		}
		spread = append(spread, band{first, toFloat32(weights)})
	}
	return gather, spread
}

// choleskyFactors returns a few vectors s such that the sum of s[i]·s[j] is taps[|i − j|], to within
// a hundred-thousandth of the greatest. This is Cholesky's factoring, with pivots, cut short.
func choleskyFactors(taps []float64) (shapes [][]float64) {
	missing := slices.Repeat(taps[:1], len(taps)) // on the diagonal, where most is
	for most := taps[0]; most > 1e-5*taps[0]; most = slices.Max(missing) {
		pivot := slices.Index(missing, most)
		shape := make([]float64, len(taps))
		for i := range shape {
			shape[i] = taps[max(i-pivot, pivot-i)]
			for _, earlier := range shapes {
				shape[i] -= float64(earlier[i] * earlier[pivot])
			}
			shape[i] /= math.Sqrt(most)
			missing[i] -= float64(shape[i] * shape[i])
		}
		shapes = append(shapes, shape)
	}
	return shapes
}
