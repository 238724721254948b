package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"dorsal/eval/stream"
	"dorsal/evolve"
	"dorsal/internal/base/lists"
	"dorsal/lang"
)

// brain is the paper's method.
type brain struct {
	run        Run
	input      stream.Input
	breeder    *evolve.Breeder
	population evolve.Population
	lineage    lineage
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
	b := &brain{run: run, input: input, lineage: lineage{Asked: r.Records.Lineage != ""}}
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
	measured, err := b.run.Train.ScoreWith(ctx, r.Own, r.wanted(), programs...)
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
	if err == nil {
		b.conclude()
	}
	return err
}

// conclude follows the breeding of a generation.
func (b *brain) conclude() {
	p := &b.population
	b.lineage.add(*p, func(trees evolve.Chromosome) string { return b.program(trees).Form().String() })
	if b.run.Recipe.Selection != Pareto {
		return
	}
	for _, member := range p.Members { // of the fittest, Pareto's winner is the smallest
		if member.Fitness == p.Best.Fitness && member.Size < p.Best.Size {
			p.Best = member
		}
	}
}

func (b *brain) stepShort(ctx context.Context, population int) (int, error) {
	if tried := len(b.population.Members); tried > 0 {
		b.breeder.Population = tried
		b.conclude()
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
	return b.program(b.population.Best.Trees), b.run.Recipe.describeFitness(b.population.Best.Fitness)
}

func (b *brain) finish(ctx context.Context, result *Result) error {
	best := b.population.Best
	result.Program = b.program(best.Trees)
	result.Found = best.Generation
	result.Ancestry = b.lineage.ancestry(best.ID)
	if b.lineage.Asked {
		result.Lineage = b.lineage.Births
	}
	if !b.run.KeepsLastGeneration && b.run.Recipe.Records.LastGeneration == "" {
		return nil
	}
	if err := b.revive(ctx); err != nil {
		return err
	}
	result.LastGeneration = b.ranked()
	return nil
}

// ranked returns the members as programs, the fittest first, and of those the winner.
func (b *brain) ranked() []*lang.Program {
	members := slices.Clone(b.population.Members)
	isWinner := func(m evolve.Individual) bool { return m.ID == b.population.Best.ID }
	if i := slices.IndexFunc(members, isWinner); i > 0 {
		members[0], members[i] = members[i], members[0]
	}
	slices.SortStableFunc(members, func(x, y evolve.Individual) int { return cmp.Compare(y.Fitness, x.Fitness) })
	programs := make([]*lang.Program, len(members))
	for i, m := range members {
		programs[i] = b.program(m.Trees)
		programs[i].Name = fmt.Sprintf("%s-%d", b.run.Name, i+1)
		programs[i].Header = []string{comment("training: %s", b.run.Recipe.describeFitness(m.Fitness))}
	}
	return programs
}
