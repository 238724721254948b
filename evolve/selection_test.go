package evolve

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"dorsal/internal/base/lists"
)

// onCases returns members with these fitnesses on the cases, whose IDs count from 1.
func onCases(all ...[]float64) (members []Individual) {
	for i, cases := range all {
		score := Score{Fitness: lists.Sum(cases) / float64(len(cases)), Cases: cases}
		members = append(members, Individual{Score: score, Origin: Origin{ID: i + 1}})
	}
	return members
}

func sized(sizeAndFitness ...[2]int) (members []Individual) {
	for i, pair := range sizeAndFitness {
		score := Score{Size: pair[0], Fitness: float64(pair[1])}
		members = append(members, Individual{Score: score, Origin: Origin{ID: i + 1}})
	}
	return members
}

func ids(members []Individual) []int {
	return lists.Map(members, func(m Individual) int { return m.ID })
}

func TestSelectionsDrawWithTheChancesOfTheirDefinitions(t *testing.T) {
	for name, c := range map[string]struct {
		Selection
		members []Individual
		want    []float64
	}{
		"roulette": {Roulette{}, onCases([]float64{1}, []float64{3}), []float64{0.25, 0.75}},
		"roulette below 0": {
			Roulette{}, onCases([]float64{-5}, []float64{-4}, []float64{-2}), []float64{0, 0.25, 0.75},
		},
		"tournament of two": {Tournament(2), onCases([]float64{1}, []float64{3}), []float64{0.25, 0.75}},
		"lexicase takes the specialists, and not the best on average": {
			Lexicase{},
			onCases([]float64{9, 0}, []float64{0, 9}, []float64{5, 5}, []float64{0, 0}, []float64{0, 0}),
			[]float64{0.5, 0.5, 0, 0, 0},
		},
		"lexicase lets a member within ε pass": { // which is 1 on the first case, and 0 on the second
			Lexicase{}, onCases([]float64{9, 0}, []float64{8, 1}, []float64{0, 0}), []float64{0, 1, 0},
		},
		"sharing divides each case": {
			Sharing{Roulette{}},
			onCases([]float64{8, 0, 0}, []float64{8, 0, 0}, []float64{0, 1, 0}),
			[]float64{0.25, 0.25, 0.5},
		},
		"pareto prefers the undominated": {Pareto{}, sized([2]int{3, 5}, [2]int{9, 5}), []float64{0.75, 0.25}},
	} {
		const draws = 4000
		before := fmt.Sprint(c.members)
		draw := c.Among(c.members)
		rng := Stream(1, 1, 1)
		got := make([]float64, len(c.members))
		for range draws {
			got[draw(rng)] += 1.0 / draws
		}
		isNear := func(got, want float64) bool { return math.Abs(got-want) <= min(0.03, want) }
		if !slices.EqualFunc(got, c.want, isNear) || fmt.Sprint(c.members) != before {
			t.Errorf("%s: got %.3f, want %v; the members are now %v", name, got, c.want, c.members)
		}
	}
}

func TestParetoFrontsAgainstTheDefinition(t *testing.T) {
	rng := Stream(1, 1, 1)
	for range 50 {
		var pairs [][2]int
		for range 20 {
			pairs = append(pairs, [2]int{rng.IntN(6), rng.IntN(6)})
		}
		ranks := paretoRanks(sized(pairs...))
		for i, p := range pairs {
			want := 0 // one behind the last of those that dominate it
			for j, q := range pairs {
				if q[0] <= p[0] && q[1] >= p[1] && p != q && slices.Index(pairs, q) == j {
					want = max(want, ranks[j].front+1)
				}
			}
			if isCopy := slices.Index(pairs, p) < i; isCopy {
				want = len(pairs)
			}
			if ranks[i].front != want || math.IsNaN(ranks[i].distance) {
				t.Fatalf("of %v, number %d has %+v, want front %d", pairs, i, ranks[i], want)
			}
		}
	}
}

func TestParetoKeepsTheEndsOfTheFrontAndThenTheLeastCrowded(t *testing.T) {
	all := sized([2]int{1, 1}, [2]int{2, 2}, [2]int{9, 3}, [2]int{3, 7}, [2]int{10, 10})
	got := ids(Pareto{}.Survivors(nil, Population{Members: all[:3]}, all[3:]))
	if !slices.Equal(got, []int{1, 5, 4}) {
		t.Error(got)
	}
}

func TestCrowdingReplacesOnlyTheNearestAndNoFitterMember(t *testing.T) {
	all := onCases([]float64{9, 0}, []float64{0, 2}, []float64{0, 0}, []float64{8, 0}, []float64{0, 3})
	got := ids(Crowding{}.Survivors(Stream(1, 1, 1), Population{Members: all[:3]}, all[3:]))
	if !slices.Equal(got, []int{1, 5, 3}) || !slices.Equal(ids(all), []int{1, 2, 3, 4, 5}) {
		t.Error(got)
	}
}

func TestEverySchemeKeepsTheBestAndNumbersItsBirths(t *testing.T) {
	for _, selection := range []Selection{Roulette{}, Tournament(3), Lexicase{}, Pareto{}, Sharing{Roulette{}}} {
		for _, survival := range []Survival{Generational{}, Crowding{}, Pareto{}} {
			b := paperBreeder(t, 1, magenta)
			b.Selection = selection
			b.Survival = survival
			born := 0
			breed(t, b, 6, func(p Population) {
				for _, child := range p.Born {
					born++
					isYounger := func(parent int) bool { return parent < 1 || parent > b.Tried(p.Generation-1) }
					if child.ID != born || slices.ContainsFunc(child.Parents, isYounger) {
						t.Fatalf("%T, %T: birth %d is %+v", selection, survival, born, child.Origin)
					}
				}
				isBest := func(m Individual) bool { return m.ID == p.Best.ID }
				if len(p.Members) != 30 || born != b.Tried(p.Generation) || !slices.ContainsFunc(p.Members, isBest) {
					t.Fatalf("%T, %T: generation %d is %v", selection, survival, p.Generation, p.Members)
				}
			})
		}
	}
}

func TestAFitnessMustBeFinite(t *testing.T) {
	b := paperBreeder(t, 1, func(Chromosome) float64 { return math.NaN() })
	if _, err := b.Next(t.Context(), Population{}); err == nil {
		t.Error("NaN was taken")
	}
}
