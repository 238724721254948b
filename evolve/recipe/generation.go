package recipe

import (
	"math"
	"slices"

	"dorsal/evolve"
	"dorsal/internal/base/lists"
	"dorsal/lang"
)

// A Generation holds the statistics of one generation: those of the paper's Figure 9.
type Generation struct {
	Number int     `json:"generation"`
	Best   float64 `json:"best"` // of the fitness
	Mean   float64 `json:"mean"`
	Median float64 `json:"median"`
	// Distance is the root mean square difference in fitness between two members.
	Distance float64 `json:"distance"`
	// Unique is the share of distinct trees, for each role.
	Unique map[string]float64 `json:"unique"`
	// Behaviours is the share of distinct lists of fitness by photo. It is 0 where the method keeps no such lists.
	Behaviours float64 `json:"behaviours,omitempty"`
	Nodes      float64 `json:"nodes"` // the mean over members
	Depth      float64 `json:"depth"`
	// Evaluations counts what has been tried so far: programs, or under the terms recipe trees.
	Evaluations int `json:"evaluations"`
}

// describe sums up a population. role gives the role of a tree's name.
func describe(programs []*lang.Program, fitness []float64, role func(tree string) lang.Role) Generation {
	n := float64(len(programs))
	g := Generation{Best: slices.Max(fitness), Median: evolve.Median(fitness), Unique: map[string]float64{}}
	type roleAndTree struct{ role, tree string }
	seen := map[roleAndTree]bool{}
	trees := map[string]float64{} // by role
	for i, p := range programs {
		depth := 0
		for _, t := range append(slices.Clip(p.Trees), lang.Tree{Name: lang.EFI, Body: p.Body}) {
			r := role(t.Name)
			if key := (roleAndTree{r.Name, t.Body.String()}); !seen[key] {
				seen[key] = true
				g.Unique[r.Name]++
			}
			trees[r.Name]++
			depth = max(depth, r.Depth(t.Body))
		}
		g.Mean += fitness[i] / n
		g.Nodes += float64(p.Nodes()) / n
		g.Depth += float64(depth) / n
	}
	for name := range g.Unique {
		g.Unique[name] /= trees[name]
	}
	// The mean square difference of two members is twice the sample variance.
	squares := 0.0
	for _, f := range fitness {
		squares += float64((f - g.Mean) * (f - g.Mean))
	}
	g.Distance = math.Sqrt(2 * squares / max(n-1, 1))
	return g
}

// distinctBehaviours returns [Generation.Behaviours].
func distinctBehaviours(members []evolve.Individual) float64 {
	behaviours := lists.Map(members, func(m evolve.Individual) []float64 { return m.Cases })
	slices.SortFunc(behaviours, slices.Compare)
	return float64(len(slices.CompactFunc(behaviours, slices.Equal))) / float64(len(members))
}
