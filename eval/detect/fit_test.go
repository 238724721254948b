package detect

import (
	"math"
	"math/rand/v2"
	"testing"
)

// drawCandidates returns peaks that are right with the chance that a gain and a bias give their heights.
func drawCandidates(gain, bias float64) (candidates []candidate) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		height := 14*rng.Float64() - 8
		right := rng.Float64() < 1/(1+math.Exp(-gain*height-bias))
		candidates = append(candidates, candidate{height: height, right: right})
	}
	return candidates
}

func TestPlattScale(t *testing.T) {
	for name, c := range map[string]struct {
		candidates []candidate
		gain, bias float64
	}{
		"clean":                   {drawCandidates(0.7, -1), 0.7, -1},
		"one wild and wrong peak": {append(drawCandidates(0.7, -1), candidate{height: 1e5}), 0.7, -1},
		"heights that mislead":    {drawCandidates(-1, -1), 0.05, 0},
	} {
		gain, bias := plattScale(c.candidates)
		if !(math.Abs(gain-c.gain) <= 0.1 && math.Abs(bias-c.bias) <= 0.25) {
			t.Errorf("%s: gain %g and bias %g, want %g and %g", name, gain, bias, c.gain, c.bias)
		}
	}
}
