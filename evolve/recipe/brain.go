package recipe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"dorsal/eval/stream"
	"dorsal/evolve"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// brain is the paper's method.
type brain struct {
	run        Run
	input      stream.Input
	breeder    evolve.Breeder
	population evolve.Population
	// unparsed are the members from a checkpoint. The next step parses them, since that can
	// take many seconds, and a run that is stopped before then needs only the best.
	unparsed []storedMember
}

func newBrain(ctx context.Context, run Run) (*brain, error) {
	r := run.Recipe
	input, err := run.input(ctx)
	if err != nil {
		return nil, err
	}
	b := &brain{run: run, input: input}
	b.breeder = evolve.Breeder{Settings: r.Settings, Seed: run.Seed, Fitness: b.fitness}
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

func (b *brain) fitness(ctx context.Context, chromosomes []evolve.Chromosome) ([]float64, error) {
	programs := make([]*lang.Program, len(chromosomes))
	for i, trees := range chromosomes {
		programs[i] = b.program(trees)
	}
	measures := score.Regions
	if b.run.Recipe.Fitness == FalseDetections {
		measures = score.DiskSearch
	}
	scores, err := b.run.Train.Score(ctx, measures, programs...)
	return lists.Map(scores, b.run.Recipe.FitnessOf), err
}

func (b *brain) step(ctx context.Context) (err error) {
	if b.unparsed != nil {
		members := make([]evolve.Individual, len(b.unparsed))
		err := parallel.For(ctx, len(members), func(_, i int) (err error) {
			members[i], err = b.unparsed[i].parse()
			return err
		})
		if err != nil {
			return err
		}
		b.population.Members = members
		b.unparsed = nil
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
	g.Evaluations = max(b.breeder.Population, len(b.breeder.Start)) + (g.Number-1)*(b.breeder.Population-1)
	return g
}

func (b *brain) best() (*lang.Program, string) {
	return b.program(b.population.Best.Trees), fmt.Sprintf("best %.3f", b.population.Best.Fitness)
}

func (b *brain) finish(_ context.Context, result *Result) error {
	result.Program = b.program(b.population.Best.Trees)
	result.Found = b.population.Found
	return nil
}

// A storedPopulation is the state in a checkpoint of the paper's method.
type storedPopulation struct {
	Generation int            `json:"generation"`
	Found      int            `json:"found"`
	Limit      int            `json:"depth_limit"`
	Best       storedMember   `json:"best"`
	Members    []storedMember `json:"members"`
}

type storedMember struct {
	Trees   []string `json:"trees"`
	Fitness float64  `json:"fitness"`
}

func storeMember(member evolve.Individual) storedMember {
	return storedMember{Trees: lists.Map(member.Trees, (*lang.Node).String), Fitness: member.Fitness}
}

func (m storedMember) parse() (evolve.Individual, error) {
	member := evolve.Individual{Fitness: m.Fitness}
	for _, source := range m.Trees {
		var tree evolve.Tree
		if err := tree.UnmarshalText([]byte(source)); err != nil {
			return member, err
		}
		member.Trees = append(member.Trees, tree.Node)
	}
	return member, nil
}

func (b *brain) save() (json.RawMessage, error) {
	p := b.population
	return json.Marshal(storedPopulation{
		Generation: p.Generation,
		Found:      p.Found,
		Limit:      p.Limit,
		Best:       storeMember(p.Best),
		Members:    lists.Map(p.Members, storeMember),
	})
}

func (b *brain) restore(_ context.Context, state json.RawMessage) error {
	var stored storedPopulation
	if err := json.Unmarshal(state, &stored); err != nil {
		return err
	}
	best, err := stored.Best.parse()
	if err != nil {
		return err
	}
	b.population = evolve.Population{
		Generation: stored.Generation,
		Found:      stored.Found,
		Limit:      stored.Limit,
		Best:       best,
	}
	b.unparsed = stored.Members
	return nil
}
