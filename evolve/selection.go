package evolve

import (
	"math"
	"math/rand/v2"
	"slices"

	"dorsal/internal/base/lists"
)

// A Selection chooses parents.
type Selection interface {
	// Among is called once for each generation, and must not change its members.
	Among(members []Individual) Draw
}

// A Draw returns the index of one parent. It takes all its chance from rng.
type Draw func(rng *rand.Rand) int

// Roulette draws each member in proportion to its fitness. If some are below 0, it counts from the lowest.
type Roulette struct{}

func (Roulette) Among(members []Individual) Draw {
	weights := fromZero(lists.Map(members, func(m Individual) float64 { return m.Fitness }))
	return func(rng *rand.Rand) int {
		return Spin(rng, len(weights), func(i int) float64 { return weights[i] })
	}
}

// fromZero raises all the values by as much as the lowest is below 0, and returns them.
func fromZero(values []float64) []float64 {
	lowest := min(slices.Min(values), 0)
	for i := range values {
		values[i] -= lowest
	}
	return values
}

// Spin is roulette-wheel selection. It returns a number below n, as likely
// as its weight. If all weigh nothing, all are as likely.
func Spin(rng *rand.Rand, n int, weight func(i int) float64) int {
	total := 0.0
	for i := range n {
		total += weight(i)
	}
	left := float64(rng.Float64() * total)
	for i := range n {
		left -= weight(i)
		if left < 0 {
			return i
		}
	}
	return rng.IntN(n)
}

// A Tournament draws so many members at random, and takes the fittest.
type Tournament int

func (t Tournament) Among(members []Individual) Draw {
	return t.draw(len(members), func(i, j int) bool { return members[i].Fitness > members[j].Fitness })
}

func (t Tournament) draw(n int, beats func(i, j int) bool) Draw {
	return func(rng *rand.Rand) int {
		winner := rng.IntN(n)
		for range t - 1 {
			if rival := rng.IntN(n); beats(rival, winner) {
				winner = rival
			}
		}
		return winner
	}
}

// Lexicase goes through the cases in a random order, and at each keeps the members that are within ε of the
// best of those left. It is the semi-dynamic ε-lexicase selection of La Cava, Helmuth, Spector and Moore:
// a case's ε is the median absolute deviation of the whole generation on it.
type Lexicase struct{}

func (Lexicase) Among(members []Individual) Draw {
	cases := byCase(members)
	epsilons := lists.Map(cases, medianDeviation)
	everyone := indexes(len(members))
	return func(rng *rand.Rand) int {
		left := slices.Clone(everyone)
		for _, c := range rng.Perm(len(cases)) {
			best := math.Inf(-1)
			for _, i := range left {
				best = max(best, cases[c][i])
			}
			left = slices.DeleteFunc(left, func(i int) bool { return cases[c][i] < best-epsilons[c] })
			if len(left) == 1 {
				break
			}
		}
		return Pick(rng, left)
	}
}

// byCase returns, for each case, a new slice of every member's fitness on it.
func byCase(members []Individual) [][]float64 {
	cases := make([][]float64, len(members[0].Cases))
	for c := range cases {
		cases[c] = lists.Map(members, func(m Individual) float64 { return m.Cases[c] })
	}
	return cases
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Median returns the middle one of some values, or the mean of the middle two.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return float64((sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2)
}

func medianDeviation(values []float64) float64 {
	middle := Median(values)
	return Median(lists.Map(values, func(v float64) float64 { return math.Abs(v - middle) }))
}

// Sharing is a selection on shared fitness. Each case holds one unit of reward, which the members divide in
// proportion to their fitness on it, so a case that few can solve is worth more to each of them.
// That is the implicit fitness sharing of Smith, Forrest and Perelson, as McKay brought it to trees.
// On a case where some are below 0, it counts from the lowest.
type Sharing struct{ Selection }

func (s Sharing) Among(members []Individual) Draw {
	shared := slices.Clone(members)
	for i := range shared {
		shared[i].Fitness = 0
	}
	for _, scores := range byCase(members) {
		total := lists.Sum(fromZero(scores))
		if total == 0 {
			continue
		}
		for i, score := range scores {
			shared[i].Fitness += score / total
		}
	}
	return s.Selection.Among(shared)
}
