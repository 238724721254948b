package evolve

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A Survival decides which of a generation and its children make the next.
type Survival interface {
	// Survivors changes neither p nor the children, who are one fewer than a generation.
	Survivors(rng *rand.Rand, p Population, children []Individual) []Individual
}

// Generational is the paper's survival: the children replace all but the best.
type Generational struct{}

func (Generational) Survivors(_ *rand.Rand, p Population, children []Individual) []Individual {
	return append([]Individual{p.Best}, children...)
}

// Crowding sets each child against the member whose fitness on the cases is nearest to its own, by the sum of
// the differences. The child takes that member's place unless it is less fit. It is Harik's restricted tournament.
type Crowding struct{}

// crowdingWindow is the most members that a child is compared with, so that the time stays linear.
const crowdingWindow = 100

func (Crowding) Survivors(rng *rand.Rand, p Population, children []Individual) []Individual {
	members := slices.Clone(p.Members)
	for _, child := range children {
		var nearest *Individual
		least := math.Inf(1)
		start := rng.IntN(len(members)) // which also breaks ties
		for k := range min(len(members), crowdingWindow) {
			member := &members[(start+k)%len(members)]
			if d := distance(child.Cases, member.Cases); nearest == nil || d < least {
				nearest = member
				least = d
			}
		}
		if child.Fitness >= nearest.Fitness {
			*nearest = child
		}
	}
	return members
}

func distance(a, b []float64) (sum float64) {
	for i := range a {
		sum += math.Abs(a[i] - b[i])
	}
	return sum
}
