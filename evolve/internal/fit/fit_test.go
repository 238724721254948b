package fit

import (
	"math"
	"math/rand/v2"
	"testing"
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
		f.Add(background, []Object{{1, []int32{0, 1, 2}, []float32{0.25, 0.5, 0.25}}})
		f.Train = append(f.Train, photo)
	}
	for _, feature := range features {
		f.Standardise(feature)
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

func TestASampleStandsForTheWhole(t *testing.T) {
	f, features := toy()
	whole := f.Fit(features[:1], f.Empty().With(), 50)
	odds := make([]float32, f.Cells)
	whole.Sum(odds, features[:1], 0)
	for i, z := range odds {
		odds[i] = float32(math.Exp(float64(z)))
	}
	sample := f.Sample(rand.New(rand.NewPCG(2, 2)), func(int) bool { return true }, odds, 40)
	column := make([]float32, sample.Cells)
	for i := range f.Photos {
		sample.Gather(column, i, f.Photos[i].Of(features[0]))
	}
	f.Problem = &sample.Problem
	got := f.Fit([][]float32{column}, whole.Model, 0).Objective
	if sample.Cells > 30*45 || !(math.Abs(got/whole.Objective-1) <= 0.05) {
		t.Errorf("%d cells give %g, and all give %g", sample.Cells, got, whole.Objective)
	}
}

func TestAConstantFeatureIsRefused(t *testing.T) {
	f, features := toy()
	for i := range features[0] {
		features[0][i] = 1000 + features[0][i]/1000
	}
	if _, varies := f.Standardise(features[0]); varies {
		t.Error("rounding noise passed for a feature")
	}
}

func TestLikenessFindsATwin(t *testing.T) {
	f, features := toy()
	fit := f.Fit(append(features[:2:2], features[0]), f.Empty().With().With().With(), 50)
	if twin, other := fit.Correlation(0, 2), fit.Correlation(0, 1); !(twin >= 0.999 && other <= 0.7) {
		t.Errorf("a feature is %g like its copy, and %g like another", twin, other)
	}
}
