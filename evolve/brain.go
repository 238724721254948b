package evolve

import (
	"context"
	"math/rand/v2"
	"slices"

	"dorsal/lang"
)

// Settings are those of brain programming.
type Settings struct {
	Population int
	// The shares of children made by each operator. They are scaled to sum to 1.
	ChromosomeCrossover, GeneCrossover, ChromosomeMutation, GeneMutation float64

	MinDepth, MaxDepth int // of the first generation; MaxDepth is also that of new subtrees
	DynamicDepth       int // which only a new best may exceed
	DepthLimit         int // which nothing may
	Tournament         int // how many compete to be a parent; 0 for the roulette wheel
}

// PaperSettings returns Table 4 of Dozal, Olague, Clemente and Hernández.
func PaperSettings() Settings {
	return Settings{
		Population:          30,
		ChromosomeCrossover: 0.4, GeneCrossover: 0.4, ChromosomeMutation: 0.1, GeneMutation: 0.1,
		MinDepth: 2, MaxDepth: 6, DynamicDepth: 7, DepthLimit: 9,
	}
}

// A Chromosome is one tree for each of a breeder's grammars.
type Chromosome []*lang.Node

// An Individual is a chromosome that has been tried.
type Individual struct {
	Trees   Chromosome
	Fitness float64
}

// A Population is all that one generation hands to the next.
type Population struct {
	Generation int // how many have been tried, this one included
	Members    []Individual
	Best       Individual
	Found      int // the generation in which Best first stood
	Limit      int // the dynamic depth
}

// A Breeder runs brain programming.
type Breeder struct {
	Settings
	Grammars []*Grammar
	Seed     uint64
	// Start holds chromosomes for the first generation. A nil tree is grown at random.
	Start []Chromosome
	// Fitness scores chromosomes from 0 up.
	Fitness func(ctx context.Context, chromosomes []Chromosome) ([]float64, error)
}

// Next returns the generation after p, which it leaves as it is. The zero Population comes before the first.
func (b *Breeder) Next(ctx context.Context, p Population) (Population, error) {
	next := Population{Generation: p.Generation + 1, Best: p.Best, Found: p.Found, Limit: p.Limit}
	if p.Generation == 0 {
		return b.first(ctx, next)
	}
	children, parents := make([]Chromosome, b.Population-1), make([]Individual, b.Population-1)
	for slot := range children {
		rng := Stream(b.Seed, next.Generation, slot)
		parents[slot] = b.choose(rng, p.Members)
		children[slot] = b.offspring(rng, parents[slot].Trees, b.choose(rng, p.Members).Trees)
		if b.depth(children[slot]) > b.DepthLimit {
			children[slot] = parents[slot].Trees
		}
	}
	fitness, err := b.Fitness(ctx, children)
	if err != nil {
		return p, err
	}
	next.Members = []Individual{p.Best}
	for slot, trees := range children {
		child, depth := Individual{trees, fitness[slot]}, b.depth(trees)
		if child.Fitness > next.Best.Fitness {
			next.Best, next.Found, next.Limit = child, next.Generation, max(depth, b.DynamicDepth)
		}
		if depth > next.Limit {
			child = parents[slot]
		}
		next.Members = append(next.Members, child)
	}
	return next, nil
}

// first makes a generation by ramped half-and-half.
func (b *Breeder) first(ctx context.Context, p Population) (Population, error) {
	chromosomes := make([]Chromosome, max(b.Population, len(b.Start)))
	for slot := range chromosomes {
		levels := b.MinDepth + slot/2%(b.MaxDepth-b.MinDepth+1)
		chromosomes[slot] = b.grow(Stream(b.Seed, p.Generation, slot), levels, slot%2 == 0)
	}
	for slot, given := range b.Start {
		for i, tree := range given {
			if tree != nil {
				chromosomes[slot][i] = tree
			}
		}
	}
	fitness, err := b.Fitness(ctx, chromosomes)
	if err != nil {
		return Population{}, err
	}
	for slot, trees := range chromosomes {
		p.Members = append(p.Members, Individual{trees, fitness[slot]})
	}
	p.Best, p.Found, p.Limit = p.Members[slices.Index(fitness, slices.Max(fitness))], p.Generation, b.DynamicDepth
	return p, nil
}

func (b *Breeder) grow(rng *rand.Rand, levels int, full bool) (trees Chromosome) {
	for _, g := range b.Grammars {
		trees = append(trees, g.Grow(rng, levels, full))
	}
	return trees
}

func (b *Breeder) depth(trees Chromosome) (deepest int) {
	for i, g := range b.Grammars {
		deepest = max(deepest, g.Role.Depth(trees[i]))
	}
	return deepest
}

func (b *Breeder) choose(rng *rand.Rand, members []Individual) Individual {
	if b.Tournament == 0 {
		return members[Spin(rng, len(members), func(i int) float64 { return members[i].Fitness })]
	}
	winner := Pick(rng, members)
	for range b.Tournament - 1 {
		if rival := Pick(rng, members); rival.Fitness > winner.Fitness {
			winner = rival
		}
	}
	return winner
}

// Spin returns a number below n, as likely as its weight. If all weigh nothing, all are as likely.
func Spin(rng *rand.Rand, n int, weight func(i int) float64) int {
	total := 0.0
	for i := range n {
		total += weight(i)
	}
	left := float64(rng.Float64() * total)
	for i := range n {
		if left -= weight(i); left < 0 {
			return i
		}
	}
	return rng.IntN(n)
}

func (b *Breeder) offspring(rng *rand.Rand, first, second Chromosome) Chromosome {
	shares := [...]float64{b.ChromosomeCrossover, b.GeneCrossover, b.ChromosomeMutation, b.GeneMutation}
	child := slices.Clone(first)
	switch Spin(rng, len(shares), func(i int) float64 { return shares[i] }) {
	case 0:
		cut := 1 + rng.IntN(max(len(child)-1, 1))
		copy(child[cut:], second[cut:])
	case 1:
		for i, g := range b.Grammars {
			child[i] = g.Cross(rng, first[i], second[i])
		}
	case 2:
		child = b.grow(rng, b.MaxDepth, false)
	default:
		i := rng.IntN(len(child))
		child[i] = b.Grammars[i].Mutate(rng, child[i], b.MaxDepth)
	}
	return child
}
