package evolve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"dorsal/lang"
)

// Settings are the numbers of brain programming.
type Settings struct {
	Population int
	Shares

	MinDepth, MaxDepth int // of the first generation; MaxDepth is also that of new subtrees
	DynamicDepth       int // which only a new best may exceed
	DepthLimit         int // which nothing may
}

// PaperSettings returns Table 4 of Dozal, Olague, Clemente and Hernández.
func PaperSettings() Settings {
	return Settings{
		Population:   30,
		Shares:       Shares{ChromosomeCrossover: 0.4, GeneCrossover: 0.4, ChromosomeMutation: 0.1, GeneMutation: 0.1},
		MinDepth:     2,
		MaxDepth:     6,
		DynamicDepth: 7,
		DepthLimit:   9,
	}
}

// A Chromosome is one tree for each of a breeder's grammars.
// Chromosomes share trees and subtrees, so neither is ever changed in place.
type Chromosome []*lang.Node

// A Fitness scores chromosomes. It is handed many at once, so that it can share their work.
type Fitness interface {
	Score(ctx context.Context, chromosomes []Chromosome) ([]Score, error)
}

// A Score is how well a chromosome did.
type Score struct {
	Fitness float64   // finite, and higher for better
	Cases   []float64 // the fitness on each case, such as a photo, for [Lexicase], [Sharing] and [Crowding]
	Size    int       // what [Pareto] holds down
}

// An Origin says how a chromosome came to be.
type Origin struct {
	ID         int // counts from 1, in the order of breeding
	Generation int
	Operator   string
	Parents    []int // their IDs
}

// The operators of the breeder itself, and of [PaperVariation].
const (
	ByGrowth  = "grown" // at random, for the first generation
	ByStart   = "start" // given in [Breeder.Start]
	ByCopying = "copy"  // of the first parent, in place of a child that was over the depth limit

	ByChromosomeCrossover = "chromosome-crossover"
	ByGeneCrossover       = "gene-crossover"
	ByChromosomeMutation  = "chromosome-mutation"
	ByGeneMutation        = "gene-mutation"
)

// An Individual is a chromosome that has been tried.
type Individual struct {
	Trees Chromosome
	Score
	Origin
}

// A Population is all that one generation hands to the next.
type Population struct {
	Generation int // how many have been tried, this one included
	Members    []Individual
	Born       []Individual // all that this generation tried, whether or not they became members
	Best       Individual   // of all generations so far
	Limit      int          // the dynamic depth
}

// A Breeder runs brain programming.
type Breeder struct {
	Settings
	Grammars []*Grammar
	Seed     uint64
	// Start holds chromosomes for the first generation. A nil tree is grown at random.
	Start []Chromosome

	Fitness   Fitness
	Selection Selection
	Variation Variation
	Survival  Survival
}

// NewBreeder returns a breeder with the paper's selection, variation and survival.
func NewBreeder(settings Settings, grammars []*Grammar, fitness Fitness) *Breeder {
	return &Breeder{
		Settings:  settings,
		Grammars:  grammars,
		Fitness:   fitness,
		Selection: Roulette{},
		Variation: PaperVariation{Shares: settings.Shares, Levels: settings.MaxDepth},
		Survival:  Generational{},
	}
}

// BatchSize is how many chromosomes are scored at once. It bounds the work that an error loses,
// and the time for which the context goes unheeded.
const BatchSize = 128

// Tried returns how many chromosomes so many generations try, from 1 up.
func (b *Breeder) Tried(generations int) int {
	return max(b.Population, len(b.Start)) + (generations-1)*(b.Population-1)
}

// Next returns the generation after p, which it leaves as it is. The zero Population comes before the first.
//
// With an error in the first generation come the members that were tried by then, if any. They are
// the very first generation of a breeder whose Population is their number.
func (b *Breeder) Next(ctx context.Context, p Population) (Population, error) {
	if p.Generation == 0 {
		return b.first(ctx)
	}
	next := Population{Generation: p.Generation + 1, Best: p.Best, Limit: p.Limit}
	draw := b.Selection.Among(p.Members)
	slots := b.Population - 1 // the best keeps one place
	var children []Individual
	for from := 0; from < slots; from += BatchSize {
		var batch, parents []Individual
		for slot := from; slot < min(from+BatchSize, slots); slot++ {
			rng := Stream(b.Seed, next.Generation, slot)
			first := p.Members[draw(rng)]
			second := p.Members[draw(rng)]
			child := b.breed(rng, first, second)
			child.ID = b.Tried(p.Generation) + slot + 1
			child.Generation = next.Generation
			batch = append(batch, child)
			parents = append(parents, first)
		}
		if err := b.try(ctx, batch); err != nil {
			return p, err
		}
		for i, child := range batch {
			children = append(children, b.admit(&next, child, parents[i]))
		}
	}
	next.Members = b.Survival.Survivors(Stream(b.Seed, next.Generation, slots), p, children)
	next.keepBestAlive()
	return next, nil
}

// keepBestAlive hands the title of best to a member that is as fit, if its holder has not survived.
func (p *Population) keepBestAlive() {
	if slices.ContainsFunc(p.Members, func(m Individual) bool { return m.ID == p.Best.ID }) {
		return
	}
	if i := slices.IndexFunc(p.Members, func(m Individual) bool { return m.Fitness == p.Best.Fitness }); i >= 0 {
		p.Best = p.Members[i]
	}
}

func (b *Breeder) breed(rng *rand.Rand, first, second Individual) Individual {
	child := b.Variation.Vary(rng, b.Grammars, first.Trees, second.Trees)
	if b.depth(child.Trees) > b.DepthLimit {
		child = Child{Trees: first.Trees, Operator: ByCopying, Parents: 1}
	}
	parents := []int{first.ID, second.ID}[:child.Parents]
	return Individual{Trees: child.Trees, Origin: Origin{Operator: child.Operator, Parents: parents}}
}

// admit notes a child in p, and returns who takes its place under Silva and Almeida's dynamic
// maximum depth: a child that is too deep gives way to its parent, unless it is the best yet.
func (b *Breeder) admit(p *Population, child, parent Individual) Individual {
	p.Born = append(p.Born, child)
	depth := b.depth(child.Trees)
	if child.Fitness > p.Best.Fitness {
		p.Best = child
		p.Limit = max(depth, b.DynamicDepth)
	}
	if depth > p.Limit {
		return parent
	}
	return child
}

func (b *Breeder) first(ctx context.Context) (Population, error) {
	var p Population
	size := b.Tried(1)
	for len(p.Members) < size {
		end := min(max(len(p.Members)+BatchSize, len(b.Start)), size)
		var batch []Individual
		for slot := len(p.Members); slot < end; slot++ {
			batch = append(batch, b.initial(slot))
		}
		if err := b.try(ctx, batch); err != nil {
			return p, err
		}
		if p.Members == nil {
			p = Population{Generation: 1, Best: batch[0], Limit: b.DynamicDepth}
		}
		for _, member := range batch {
			if member.Fitness > p.Best.Fitness {
				p.Best = member
			}
		}
		p.Members = append(p.Members, batch...)
		p.Born = p.Members
	}
	return p, nil
}

// initial returns a member of the first generation, by Koza's ramped half-and-half.
func (b *Breeder) initial(slot int) Individual {
	levels := b.MinDepth + slot/2%(b.MaxDepth-b.MinDepth+1)
	member := Individual{
		Trees:  grow(Stream(b.Seed, 1, slot), b.Grammars, levels, slot%2 == 0),
		Origin: Origin{ID: slot + 1, Generation: 1, Operator: ByGrowth},
	}
	if slot < len(b.Start) {
		member.Operator = ByStart
		for i, tree := range b.Start[slot] {
			member.Trees[i] = cmp.Or(tree, member.Trees[i])
		}
	}
	return member
}

// try gives each individual its score.
func (b *Breeder) try(ctx context.Context, batch []Individual) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	chromosomes := make([]Chromosome, len(batch))
	for i := range batch {
		chromosomes[i] = batch[i].Trees
	}
	scores, err := b.Fitness.Score(ctx, chromosomes)
	if err != nil {
		return err
	}
	if len(scores) != len(batch) {
		return fmt.Errorf("the fitness gave %d scores for %d chromosomes", len(scores), len(batch))
	}
	for i, score := range scores {
		if math.IsNaN(score.Fitness) || math.IsInf(score.Fitness, 0) {
			return fmt.Errorf("the fitness of %v is %g, and must be finite", chromosomes[i], score.Fitness)
		}
		batch[i].Score = score
	}
	return nil
}

func (b *Breeder) depth(trees Chromosome) (deepest int) {
	for i, g := range b.Grammars {
		deepest = max(deepest, g.Role.Depth(trees[i]))
	}
	return deepest
}
