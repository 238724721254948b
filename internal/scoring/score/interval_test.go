package score

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWilsonInterval(t *testing.T) {
	singles := slices.Concat(slices.Repeat([]fraction{{1, 1}}, 8), slices.Repeat([]fraction{{0, 1}}, 2))
	alike := slices.Concat(slices.Repeat([]fraction{{5, 5}}, 8), slices.Repeat([]fraction{{0, 5}}, 2))
	for name, c := range map[string]struct {
		fractions []fraction
		want      Interval
	}{
		"8 of 10":                   {singles, Interval{0.490, 0.943}},
		"the same, five times over": {alike, Interval{0.490, 0.943}},
		"8 of 8":                    {singles[:8], Interval{0.676, 1}},
		"none of none":              {[]fraction{{0, 0}}, Interval{0, 1}},
	} {
		got := wilsonInterval(c.fractions)
		if !(math.Abs(got[0]-c.want[0]) < 0.001 && math.Abs(got[1]-c.want[1]) < 0.001) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestTheIntervalOfFalseLooksHoldsTheMean(t *testing.T) {
	// As on real photos, most searches need no false look, and the few that fail make much of the mean.
	looks := slices.Concat(make([]float64, 82), slices.Repeat([]float64{1}, 9), []float64{2, 2, 2, 2, 3, 3, 5, 9, 20})
	const mean, trials = 0.57, 2000
	rng := rand.New(rand.NewPCG(1, 1))
	for _, photos := range []int{10, 45, 200} {
		held, width := 0, 0.0
		for range trials {
			sample := make([]fraction, photos)
			for i := range sample {
				sample[i] = fraction{looks[rng.IntN(len(looks))], 1}
			}
			in := gammaInterval(sample)
			width += (in[1] - in[0]) / trials
			if in[0] <= mean && mean <= in[1] {
				held++
			}
		}
		if held < trials*93/100 || !(width < 12/math.Sqrt(float64(photos))) {
			t.Errorf("%d photos: it holds the mean in %d of %d trials, %.2f wide", photos, held, trials, width)
		}
	}
}
