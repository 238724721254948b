package fit

import (
	"math"
	"math/rand/v2"
	"testing"

	"dorsal/internal/base/kernel"
)

// toy returns 30 photos of 200 cells with one object each, and three features:
// a strong sign of the object, a weak one, and noise.
func toy() (*Fitter, [][]float32) {
	rng := rand.New(rand.NewPCG(1, 1))
	f := &Fitter{Problem: &Problem{}}
	f.Settings = Settings{Ridge: 1, OffsetRidge: 0.5, Sharpness: 0.5, Background: 0.3, Negligible: -6.5}
	features := make([][]float32, 3)
	for photo := range 30 {
		background := make([]float32, 200)
		for c := range background {
			if c >= 3 {
				background[c] = 1
			}
			for j, sign := range []float32{2.5, 1.2, 0} {
				features[j] = append(features[j], 10+float32(rng.NormFloat64())+sign*(1-background[c]))
			}
		}
		f.Append(Photo{Background: background, Objects: []Object{{1, []int32{0, 1, 2}, []float32{0.25, 0.5, 0.25}}}})
		f.Train = append(f.Train, photo)
	}
	for _, feature := range features {
		mean, deviation := f.Moments(feature)
		kernel.Rescale(feature, feature, float32(mean), float32(deviation))
	}
	return f, features
}

func TestFitFindsAMinimum(t *testing.T) {
	f, features := toy()
	best := f.Fit(features, f.Empty().With().With().With(), 50)
	if w := best.Weights; !(w[1] > w[2] && w[2] > 3*math.Abs(w[3])) {
		t.Errorf("weights %v", w)
	}
	for j := range best.Weights {
		for _, step := range []float64{-0.2, 0.2} {
			moved := best.With().Without(3)
			moved.Weights[j] += step
			if !(f.Fit(features, moved, 0).Objective >= best.Objective) {
				t.Errorf("moving weight %d by %g does better", j, step)
			}
		}
	}
}

func TestEstimatesAreNearTheRefittedTruth(t *testing.T) {
	f, features := toy()
	one := f.Fit(features[:1], f.Empty().With(), 50)
	two := f.Fit(features[:2], one.With(), 50)
	truth := one.Objective - two.Objective
	var candidates Candidates
	candidates.Reset(3, f.Cells)
	for j, feature := range features {
		copy(candidates.Feature(j), feature)
	}
	gains := f.Screen(features[:1], one, &candidates, 0)
	_, cost := two.Drop(1)
	if !(math.Abs(gains[1]/truth-1) <= 0.35 && math.Abs(cost/truth-1) <= 0.35 && gains[2] <= truth/5) {
		t.Errorf("the weak feature gains %g; screening says %v, and dropping it %g", truth, gains, cost)
	}
	if cautious := two.Gain(one, 1); !(0 < cautious && cautious < truth) {
		t.Errorf("a cautious gain of %g, of %g", cautious, truth)
	}
}

// asPixels makes each cell of the toy's objects a target by itself.
func asPixels(f *Fitter) {
	for i := range f.Photos {
		photo := &f.Photos[i]
		photo.Target = make([]float32, len(photo.Background))
		copy(photo.Target, photo.Objects[0].Prior)
		photo.Objects = nil
	}
}

func TestASubsampleStandsForTheWhole(t *testing.T) {
	for _, pixels := range []bool{false, true} {
		f, features := toy()
		if pixels {
			asPixels(f)
		}
		whole := f.Fit(features[:1], f.Empty().With(), 50)
		logOdds := make([]float32, f.Cells)
		whole.Sum(logOdds, features[:1], 0)
		sample := f.Subsample(rand.New(rand.NewPCG(2, 2)), f.Train, logOdds, whole.Offsets, 1200)
		f.Problem = &sample.Problem
		got := f.Fit([][]float32{sample.Gather(features[0])}, whole.Model, 0).Objective
		if sample.Cells > 1350 || !(math.Abs(got/whole.Objective-1) <= 0.05) {
			t.Errorf("%d cells give %g, and all give %g", sample.Cells, got, whole.Objective)
		}
	}
}

func TestSlopesAreThoseOfTheLoss(t *testing.T) {
	for _, pixels := range []bool{false, true} {
		f, features := toy()
		if pixels {
			asPixels(f)
		}
		f.Ridge = 0
		m := f.Empty().With()
		m.Weights = []float64{-2, 1}
		slopes, _ := f.Derivatives(features[:1], m)
		var slope float64
		for c, v := range features[0] {
			slope += float64(v * slopes[c])
		}
		at := func(weight float64) float64 {
			m.Weights[1] = weight
			return f.Fit(features[:1], m, 0).Objective
		}
		if want := (at(1.01) - at(0.99)) / 0.02; !(math.Abs(slope/want-1) <= 0.02) {
			t.Errorf("the slopes sum to %g, and the loss changes by %g", slope, want)
		}
	}
}
