package evolve

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"dorsal/internal/base/lists"
)

// Pareto is NSGA-II (Deb, Pratap, Agarwal and Meyarivan) on high fitness and small size.
// As a [Selection] it is a tournament of two, and as a [Survival] it keeps the best of members and children.
type Pareto struct{}

func (Pareto) Among(members []Individual) Draw {
	ranks := paretoRanks(members)
	return Tournament(2).draw(len(members), func(i, j int) bool { return ranks[i].compare(ranks[j]) < 0 })
}

func (Pareto) Survivors(_ *rand.Rand, p Population, children []Individual) []Individual {
	all := slices.Concat(p.Members, children)
	ranks := paretoRanks(all)
	order := indexes(len(all))
	slices.SortStableFunc(order, func(i, j int) int { return ranks[i].compare(ranks[j]) })
	return lists.Map(order[:len(children)+1], func(i int) Individual { return all[i] })
}

// A paretoRank orders members by their front, and within it puts those with the farthest neighbours first.
type paretoRank struct {
	front    int
	distance float64 // Deb's crowding distance
}

func (r paretoRank) compare(other paretoRank) int {
	return cmp.Or(cmp.Compare(r.front, other.front), cmp.Compare(other.distance, r.distance))
}

func paretoRanks(members []Individual) []paretoRank {
	ranks := slices.Repeat([]paretoRank{{front: len(members)}}, len(members)) // that of a copy
	for number, front := range paretoFronts(members) {
		smallest := members[front[0]]
		fittest := members[front[len(front)-1]]
		for k, i := range front {
			ranks[i] = paretoRank{front: number, distance: math.Inf(1)}
			if k == 0 || k == len(front)-1 {
				continue
			}
			below := members[front[k-1]]
			above := members[front[k+1]]
			ranks[i].distance = (above.Fitness-below.Fitness)/(fittest.Fitness-smallest.Fitness) +
				float64(above.Size-below.Size)/float64(fittest.Size-smallest.Size)
		}
	}
	return ranks
}

// paretoFronts sorts the members into fronts, the undominated first. Along each, size and fitness both rise.
// It leaves out a member that equals an earlier one in both, or copies of the smallest would fill every front.
func paretoFronts(members []Individual) (fronts [][]int) {
	order := indexes(len(members))
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := members[i], members[j]
		return cmp.Or(cmp.Compare(a.Size, b.Size), cmp.Compare(b.Fitness, a.Fitness))
	})
	order = slices.CompactFunc(order, func(i, j int) bool {
		return members[i].Size == members[j].Size && members[i].Fitness == members[j].Fitness
	})
	for _, i := range order {
		number := sort.Search(len(fronts), func(number int) bool {
			front := fronts[number]
			return members[front[len(front)-1]].Fitness < members[i].Fitness
		})
		if number == len(fronts) {
			fronts = append(fronts, nil)
		}
		fronts[number] = append(fronts[number], i)
	}
	return fronts
}
