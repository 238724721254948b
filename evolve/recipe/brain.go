package recipe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dorsal/eval/stream"
	"dorsal/evolve"
	"dorsal/internal/base/lists"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// brain is the paper's method.
type brain struct {
	run        Run
	input      stream.Input
	breeder    *evolve.Breeder
	population evolve.Population
	// stored are the members from a checkpoint. The next step revives them, since that can
	// take many seconds, and a run that is stopped before then needs only the best.
	stored []storedMember
}

func newBrain(ctx context.Context, run Run) (*brain, error) {
	r := run.Recipe
	input, err := run.input(ctx)
	if err != nil {
		return nil, err
	}
	b := &brain{run: run, input: input}
	b.breeder = evolve.NewBreeder(r.Settings, nil, b)
	b.breeder.Seed = run.Seed
	r.applySchemes(b.breeder)
	roles, err := run.liveRoles(ctx, input)
	if err != nil {
		return nil, err
	}
	for _, role := range roles {
		g, err := evolve.NewGrammar(role, r.Uses)
		if err != nil {
			return nil, fmt.Errorf("the %s sets: %w", r.Sets.Name, err)
		}
		b.breeder.Grammars = append(b.breeder.Grammars, g)
	}
	for _, p := range r.Start {
		trees, err := b.chromosome(p)
		if err != nil {
			return nil, fmt.Errorf("cannot start from %s: %w", p.Name, err)
		}
		b.breeder.Start = append(b.breeder.Start, trees)
	}
	return b, nil
}

// chromosome returns a program's trees in the order of the grammars, if the run's sets allow them.
func (b *brain) chromosome(p *lang.Program) (trees evolve.Chromosome, err error) {
	if p.Sets == nil {
		return nil, errors.New("it is a model, and has no trees to breed")
	}
	p = p.Effective()
	for _, t := range p.Trees {
		breedsIt := func(g *evolve.Grammar) bool { return g.Role.Name == t.Name }
		if !slices.ContainsFunc(b.breeder.Grammars, breedsIt) {
			return nil, fmt.Errorf("the %s sets breed no tree %s", b.run.Recipe.Sets.Name, t.Name)
		}
	}
	for _, g := range b.breeder.Grammars {
		trees = append(trees, p.Tree(g.Role.Name))
	}
	trees[len(trees)-1] = p.Body
	return trees, b.run.admits(p)
}

func (b *brain) program(trees evolve.Chromosome) *lang.Program {
	last := len(trees) - 1
	p := &lang.Program{
		Name:  b.run.Name,
		Size:  b.input.Size,
		Range: b.input.Range,
		Sets:  b.run.Recipe.Sets,
		Uses:  b.run.Recipe.Uses,
		Bands: b.run.Train.ExtraBands(),
		Body:  trees[last],
	}
	for i, tree := range trees[:last] {
		p.Trees = append(p.Trees, lang.Tree{Name: b.breeder.Grammars[i].Role.Name, Body: tree})
	}
	return p
}

// Score implements [evolve.Fitness]. The cases are the photos with a target.
func (b *brain) Score(ctx context.Context, chromosomes []evolve.Chromosome) ([]evolve.Score, error) {
	r := b.run.Recipe
	programs := lists.Map(chromosomes, b.program)
	measures := score.Regions
	if r.Fitness == FalseDetections {
		measures = score.DiskSearch
	}
	measured, err := b.run.Train.Score(ctx, measures, programs...)
	if err != nil {
		return nil, err
	}
	scores := make([]evolve.Score, len(programs))
	for i, s := range measured {
		scores[i] = evolve.Score{
			Fitness: r.FitnessOf(s),
			Cases:   lists.Map(s.Outcomes, r.fitnessOn),
			Size:    programs[i].Effective().Nodes(),
		}
	}
	return scores, nil
}

func (b *brain) step(ctx context.Context) (err error) {
	if err := b.revive(ctx); err != nil {
		return err
	}
	b.population, err = b.breeder.Next(ctx, b.population)
	return err
}

func (b *brain) stepShort(ctx context.Context, population int) (int, error) {
	if tried := len(b.population.Members); tried > 0 {
		b.breeder.Population = tried
		return tried, nil
	}
	b.breeder.Population = population
	return population, b.step(ctx)
}

func (b *brain) record() Generation {
	var programs []*lang.Program
	var fitness []float64
	for _, member := range b.population.Members {
		programs = append(programs, b.program(member.Trees))
		fitness = append(fitness, member.Fitness)
	}
	g := describe(programs, fitness, func(tree string) lang.Role {
		role, _ := b.run.Recipe.Sets.Role(tree)
		return role
	})
	g.Number = b.population.Generation
	g.Behaviours = distinctBehaviours(b.population.Members)
	g.Evaluations = b.breeder.Tried(g.Number)
	return g
}

func (b *brain) best() (*lang.Program, string) {
	return b.program(b.population.Best.Trees), fmt.Sprintf("best %.3f", b.population.Best.Fitness)
}

func (b *brain) finish(_ context.Context, result *Result) error {
	result.Program = b.program(b.population.Best.Trees)
	result.Found = b.population.Best.Generation
	return nil
}
