package recipe

import (
	"context"
	"fmt"

	"dorsal/evolve"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// A Problem is a recipe of the paper's method, set up on some photos for a Go program
// that runs the generations itself. It is not safe for concurrent use.
type Problem struct {
	// Breeder has the recipe's parts. Any of them may be replaced or wrapped.
	Breeder *evolve.Breeder
	brain   *brain
}

// NewProblem reads the dataset at a path, or its training part if it has a split.
func NewProblem(ctx context.Context, r Recipe, path string, seed uint64) (*Problem, error) {
	if r.Method != Paper {
		return nil, fmt.Errorf("only the %s recipe has a breeder, and this is %s", Paper, r.Method)
	}
	if err := r.Check(); err != nil {
		return nil, err
	}
	set, err := dataset.Open(ctx, path, dataset.Options{})
	if err != nil {
		return nil, err
	}
	if set.HasSplit() {
		set = set.Part(dataset.Train)
	}
	train, err := score.NewScorer(set, score.Resources{Memory: memory.Default()})
	if err != nil {
		return nil, err
	}
	b, err := newBrain(ctx, Run{Recipe: r, Seed: seed, Name: "evolved", Train: train})
	if err != nil {
		return nil, err
	}
	return &Problem{Breeder: b.breeder, brain: b}, nil
}

// Program returns the program of a chromosome, with only the trees that it uses.
func (p *Problem) Program(trees evolve.Chromosome) *lang.Program {
	return p.brain.program(trees).Effective()
}
