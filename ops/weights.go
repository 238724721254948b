package ops

import "dorsal/internal/base/lists"

// Weights say how one new sample along an axis is made: it sums the old ones from First on, each times its weight.
// They let a program outside dorsal compute what this package does.
type Weights struct {
	First  int
	Values []float32
}

func (a axis) weights() []Weights {
	return lists.Map(a, func(b band) Weights { return Weights{b.first, b.weights} })
}

// ResampleWeights returns those of [Resample] along an axis, which goes from one number of samples to another.
func ResampleWeights(from, to int, scale float64) []Weights {
	return resampling(from, to, scale).weights()
}

// AverageWeights is [ResampleWeights] for [Average].
func AverageWeights(from, to int, scale float64) []Weights { return byArea(from, to, scale).weights() }

// CompetitionWeights returns those of one of a [Competition]'s blurs, along an axis of n samples.
func CompetitionWeights(n int, sigma float64) []Weights { return bounded(n, sigma).weights() }
