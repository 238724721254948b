package terms

import (
	"math"
	"math/rand/v2"
	"testing"
)

// drawVerdicts returns peaks that are right with the chance that a gain and a bias give their heights.
func drawVerdicts(gain, bias float64) (verdicts []verdict) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		height := 14*rng.Float64() - 8
		verdicts = append(verdicts, verdict{height: height, right: rng.Float64() < 1/(1+math.Exp(-gain*height-bias))})
	}
	return verdicts
}

func TestPlattScale(t *testing.T) {
	for name, c := range map[string]struct {
		verdicts   []verdict
		gain, bias float64
	}{
		"clean":                   {drawVerdicts(0.7, -1), 0.7, -1},
		"one wild and wrong peak": {append(drawVerdicts(0.7, -1), verdict{height: 1e5}), 0.7, -1},
		"heights that mislead":    {drawVerdicts(-1, -1), 0.05, 0},
	} {
		if gain, bias := plattScale(c.verdicts); math.Abs(gain-c.gain) > 0.1 || math.Abs(bias-c.bias) > 0.25 {
			t.Errorf("%s: gain %g and bias %g, want %g and %g", name, gain, bias, c.gain, c.bias)
		}
	}
}
