package evolve

import (
	"math/rand/v2"
	"slices"
)

// A Variation makes a child of two parents, each with a tree for each grammar.
// It takes all its chance from rng, and changes neither parent.
type Variation interface {
	Vary(rng *rand.Rand, grammars []*Grammar, first, second Chromosome) Child
}

// A Child is a new chromosome, and how it was made.
type Child struct {
	Trees    Chromosome
	Operator string
	Parents  int // how many it takes after: 0, 1 for the first alone, or 2
}

// Shares are those of the children that each of the paper's operators makes. They are scaled to sum to 1.
type Shares struct {
	ChromosomeCrossover float64 // one cut between the trees
	GeneCrossover       float64 // in each tree, a subtree from the same tree of the second parent
	ChromosomeMutation  float64 // all trees new
	GeneMutation        float64 // a new subtree in one tree
}

// PaperVariation applies one of the four operators of Dozal et al., chosen by its share.
type PaperVariation struct {
	Shares
	Levels int // the most that a new tree or subtree has
}

func (v PaperVariation) Vary(rng *rand.Rand, grammars []*Grammar, first, second Chromosome) Child {
	const (
		chromosomeCrossover = iota
		geneCrossover
		chromosomeMutation
	)
	shares := [...]float64{v.ChromosomeCrossover, v.GeneCrossover, v.ChromosomeMutation, v.GeneMutation}
	trees := slices.Clone(first)
	switch Spin(rng, len(shares), func(i int) float64 { return shares[i] }) {
	case chromosomeCrossover:
		cut := 1 + rng.IntN(max(len(trees)-1, 1))
		copy(trees[cut:], second[cut:])
		return Child{Trees: trees, Operator: ByChromosomeCrossover, Parents: 2}
	case geneCrossover:
		for i, g := range grammars {
			trees[i] = g.Cross(rng, first[i], second[i])
		}
		return Child{Trees: trees, Operator: ByGeneCrossover, Parents: 2}
	case chromosomeMutation:
		return Child{Trees: grow(rng, grammars, v.Levels, false), Operator: ByChromosomeMutation}
	}
	i := rng.IntN(len(trees))
	trees[i] = grammars[i].Mutate(rng, trees[i], v.Levels)
	return Child{Trees: trees, Operator: ByGeneMutation, Parents: 1}
}

func grow(rng *rand.Rand, grammars []*Grammar, levels int, full bool) (trees Chromosome) {
	for _, g := range grammars {
		trees = append(trees, g.Grow(rng, levels, full))
	}
	return trees
}
