package scorecard

import (
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"

	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/kernel"
	"dorsal/internal/data/dataset"
	"dorsal/ops"
)

// noiseFor returns how much noise an outliner's measurements get, in their deviations between photos.
// With few examples a narrow threshold can tell the photos apart by chance, and noise makes such a rule
// lose its gain. This is training with noise as a regulariser (Bishop, 1995). Many examples need none.
func noiseFor(set *dataset.Set, style labelStyle) float64 {
	mostOfAPhoto := 8 // objects of one photo are alike, so more tell little
	if style.strokes {
		mostOfAPhoto = 2
	}
	examples := 0
	for _, item := range set.Items {
		examples += min(len(item.Objects), mostOfAPhoto)
	}
	return min(max(6/math.Sqrt(float64(examples))-0.4, 0), 1.2)
}

// unitNoise has a mean of 0 and a variance of 1. Its second half repeats the first, so that a part may begin anywhere.
var unitNoise = func() []float32 {
	rng := rand.New(rand.NewPCG(1, 1))
	half := make([]float32, 1<<13)
	for i := range half {
		half[i] = float32(math.Sqrt(12)) * (float32(rng.Float32()) - 0.5)
	}
	return slices.Concat(half, half)
}()

// addNoise changes a measurement's values at a subsample's points.
func (t *trainer) addNoise(m *measurement, values []float32) {
	if t.noise == 0 {
		return
	}
	const floor = 0.15 // of its whole spread, since one photo, or a few alike, show no difference
	scale := float32(t.noise * (deviationBetweenPhotos(t.Problem, values) + float64(floor*deviation(values))))
	period := len(unitNoise) / 2
	start := (int(crc32.ChecksumIEEE([]byte(m.text))>>1) + len(values)) % period
	for part := range slices.Chunk(values, period) {
		kernel.AddScaled(part, part, unitNoise[start:], scale)
	}
}

func deviation(values []float32) float64 {
	return ops.Map{W: len(values), H: 1, Pix: values}.Deviation()
}

// deviationBetweenPhotos returns the standard deviation of the photos' means,
// as the average of that on the targets and that on the ground.
func deviationBetweenPhotos(problem *fit.Problem, values []float32) float64 {
	var targets, ground fit.Moments
	for i := range problem.Photos {
		photo := &problem.Photos[i]
		var ownTargets, ownGround fit.Moments
		for c, v := range photo.Of(values) {
			if photo.Background[c] > 0 {
				ownGround.Add(float64(v), 1)
			} else {
				ownTargets.Add(float64(v), 1)
			}
		}
		targets.Add(ownTargets.Mean(), ownTargets.Weight)
		ground.Add(ownGround.Mean(), ownGround.Weight)
	}
	return (targets.Deviation() + ground.Deviation()) / 2
}
