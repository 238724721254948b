package scorecard

import (
	"math"
	"slices"
	"testing"

	"dorsal/evolve/internal/fit"
	"dorsal/lang"
)

func TestNoiseFollowsTheDifferenceBetweenPhotos(t *testing.T) {
	const points = 10_000 // of targets, and of ground, in each of two photos
	problem := new(fit.Problem)
	halves := func(a, b float32) []float32 {
		return slices.Concat(slices.Repeat([]float32{a}, points), slices.Repeat([]float32{b}, points))
	}
	for range 2 {
		problem.Append(fit.Photo{Background: halves(0, 1)})
	}
	noisy := trainer{Fitter: fit.Fitter{Problem: problem}, limits: limits{noise: 0.5}}
	for _, shift := range []float32{0, 4} {
		values := slices.Concat(halves(9, 1), halves(9+shift, 1+shift))
		want := 0.5 * (float64(shift)/2 + 0.15*deviation(values))
		noisy.addNoise(newMeasurement(lang.Sym("I_r")), values)
		if got := deviation(values[:points]); math.Abs(got-want) > 0.03 {
			t.Errorf("photos that differ by %g get noise of %.3f, want %g", shift, got, want)
		}
	}
}
