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
		ChromosomeCrossover: 0.4,
		GeneCrossover:       0.4,
		ChromosomeMutation:  0.1,
		GeneMutation:        0.1,
		MinDepth:            2,
		MaxDepth:            6,
		DynamicDepth:        7,
		DepthLimit:          9,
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

// batchSize is how many chromosomes are scored at once. It bounds the work that an error loses,
// and the time for which the context goes unheeded.
const batchSize = 128

// Next returns the generation after p, which it leaves as it is. The zero Population comes before the first.
//
// With an error in the first generation come the members that were tried by then, if any. They are
// the very first generation of a breeder whose Population is their number.
func (b *Breeder) Next(ctx context.Context, p Population) (Population, error) {
	if p.Generation == 0 {
		return b.first(ctx)
	}
	next := p
	next.Generation++
	next.Members = []Individual{p.Best} // elitism
	for from := 0; from < b.Population-1; from += batchSize {
		var children []Chromosome
		var parents []Individual
		for slot := from; slot < min(from+batchSize, b.Population-1); slot++ {
			child, parent := b.breed(Stream(b.Seed, next.Generation, slot), p.Members)
			children = append(children, child)
			parents = append(parents, parent)
		}
		tried, err := b.try(ctx, children)
		if err != nil {
			return p, err
		}
		for i, child := range tried {
			b.admit(&next, child, parents[i])
		}
	}
	return next, nil
}

// breed returns a child and its first parent.
func (b *Breeder) breed(rng *rand.Rand, members []Individual) (Chromosome, Individual) {
	first := b.choose(rng, members)
	second := b.choose(rng, members)
	child := b.offspring(rng, first.Trees, second.Trees)
	if b.depth(child) > b.DepthLimit {
		return first.Trees, first
	}
	return child, first
}

// admit adds a child to p, under Silva and Almeida's dynamic maximum depth:
// a child that is too deep gives way to its parent, unless it is the best yet.
func (b *Breeder) admit(p *Population, child, parent Individual) {
	depth := b.depth(child.Trees)
	if child.Fitness > p.Best.Fitness {
		p.Best = child
		p.Found = p.Generation
		p.Limit = max(depth, b.DynamicDepth)
	}
	if depth > p.Limit {
		child = parent
	}
	p.Members = append(p.Members, child)
}

func (b *Breeder) first(ctx context.Context) (Population, error) {
	var p Population
	size := max(b.Population, len(b.Start))
	for len(p.Members) < size {
		end := min(max(len(p.Members)+batchSize, len(b.Start)), size)
		var chromosomes []Chromosome
		for slot := len(p.Members); slot < end; slot++ {
			chromosomes = append(chromosomes, b.initial(slot))
		}
		tried, err := b.try(ctx, chromosomes)
		if err != nil {
			return p, err
		}
		if p.Members == nil {
			p = Population{Generation: 1, Best: tried[0], Found: 1, Limit: b.DynamicDepth}
		}
		for _, member := range tried {
			if member.Fitness > p.Best.Fitness {
				p.Best = member
			}
		}
		p.Members = append(p.Members, tried...)
	}
	return p, nil
}

// initial returns a chromosome of the first generation, by Koza's ramped half-and-half.
func (b *Breeder) initial(slot int) Chromosome {
	levels := b.MinDepth + slot/2%(b.MaxDepth-b.MinDepth+1)
	trees := b.grow(Stream(b.Seed, 1, slot), levels, slot%2 == 0)
	if slot < len(b.Start) {
		for i, tree := range b.Start[slot] {
			if tree != nil {
				trees[i] = tree
			}
		}
	}
	return trees
}

func (b *Breeder) try(ctx context.Context, chromosomes []Chromosome) ([]Individual, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	fitness, err := b.Fitness(ctx, chromosomes)
	if err != nil {
		return nil, err
	}
	tried := make([]Individual, len(chromosomes))
	for i, trees := range chromosomes {
		tried[i] = Individual{Trees: trees, Fitness: fitness[i]}
	}
	return tried, nil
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

// choose selects a parent, by roulette wheel or by tournament.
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

// offspring applies one of the paper's four operators, chosen by its share.
func (b *Breeder) offspring(rng *rand.Rand, first, second Chromosome) Chromosome {
	const (
		chromosomeCrossover = iota
		geneCrossover
		chromosomeMutation
		geneMutation
	)
	shares := [...]float64{b.ChromosomeCrossover, b.GeneCrossover, b.ChromosomeMutation, b.GeneMutation}
	child := slices.Clone(first)
	switch Spin(rng, len(shares), func(i int) float64 { return shares[i] }) {
	case chromosomeCrossover:
		cut := 1 + rng.IntN(max(len(child)-1, 1))
		copy(child[cut:], second[cut:])
	case geneCrossover:
		for i, g := range b.Grammars {
			child[i] = g.Cross(rng, first[i], second[i])
		}
	case chromosomeMutation:
		child = b.grow(rng, b.MaxDepth, false)
	case geneMutation:
		i := rng.IntN(len(child))
		child[i] = b.Grammars[i].Mutate(rng, child[i], b.MaxDepth)
	}
	return child
}
