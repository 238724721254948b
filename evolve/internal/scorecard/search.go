// Package scorecard evolves formulas that a person can read. A scorecard is a bias plus points for
// each of a few rules, and a rule is a soft threshold on a shallow measurement, or a product of two.
//
// Filters are the cost, and thresholds are nearly free. So each generation breeds measurements, screens them on some
// of the photos, and computes the best on all. Each card then improves by local search over those that it has kept.
// One search serves finders, whose points are the cells, and outliners, whose points are a sample of the pixels.
package scorecard

import (
	"context"
	"math/rand/v2"
	"slices"

	"dorsal/eval/stream"
	"dorsal/evolve"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// An Aim is what the formula should do well.
type Aim int

const (
	FirstLook Aim = iota // put some target above all else in its photo
	Cover                // put the whole of each target above the rest, on the cells
	Detect               // find every target, and nothing else
	Outline              // give each class's pixels, and part the objects
)

// A Config describes a search.
type Config struct {
	Train *score.Scorer
	// Photos are those of Train's set, for a caller that keeps them in memory. An outliner reads them if they are given.
	Photos []stream.Photo
	stream.Input
	Seed     uint64
	Aim      Aim
	OnPixels bool   // under Detect, whether to breed an outliner
	Name     string // of the program

	Roles []lang.Role // what may be bred: the visual ones, and last the EFI
	Sets  *lang.Sets  // that the program is declared under; they must allow all that
	Bands []string    // the extra ones
	Uses  lang.Uses
	Start []*lang.Program

	Trees              int // new in each generation
	MaxTerms, MaxNodes int // of one map; 0 leaves the choice to the search
}

// A Search is a run under way.
type Search interface {
	// Step runs one generation. After an error the search has lost nothing.
	Step(context.Context) error
	// StepShort follows a first step that was stopped, and completes a first generation of fewer
	// trees: of those that the step had tried, or else of the number given. It returns their number.
	StepShort(ctx context.Context, trees int) (int, error)

	// Status describes the search so far, at little cost.
	Status() Status
	// Result finishes the program. If the context ends first, it gives the program as it stands, with the error.
	Result(context.Context) (*Result, error)

	Save() Saved
	// Restore continues from the state of a search with the same configuration.
	Restore(context.Context, Saved) error
}

// A Status is how far a search has come.
type Status struct {
	Generation int
	Tried      int             // new trees
	Programs   []*lang.Program // the best so far, and then those of any folds
	Fitness    []float64       // of each on the training photos, from 0 to 20
	Merit      string          // how good the best is, in a few words
}

// A Result is what a search has found.
type Result struct {
	Program    *lang.Program
	Front      []*lang.Program // a finder with one term, with two, and so on
	Estimate   *score.Scores   // by cross-validation; nil where that cannot be had
	Found      int             // the generation that gave the program its rules
	NoEstimate string          // why not
	IsEmpty    bool            // no rule told the targets from the rest
}

// New prepares a search.
func New(ctx context.Context, c Config) (Search, error) {
	if c.Aim == Outline || c.OnPixels {
		return newOutliner(ctx, c, nil)
	}
	return newFinder(ctx, c)
}

// A stage is some learners with the examples that they share.
type stage struct {
	*examples
	breeder  *breeder
	learners []*learner
}

func (s *stage) progress() (all []progress) {
	for _, l := range s.learners {
		all = append(all, l.progress)
	}
	return all
}

func (s *stage) setProgress(all []progress) {
	for i, l := range s.learners {
		l.progress = all[i]
	}
}

// core is what finders and outliners share.
type core struct {
	Config
	*stage
	generation int
	found      int // the generation that last changed the first learner's measurements

	// partial is the first generation as far as it has come, with partialTrees of its new trees.
	partial      []progress
	partialTrees int
}

// roundTrees is the most new trees that are screened at once. It bounds
// the memory of a round, and the time for which the context goes unheeded.
const roundTrees = 128

// A share is the part of a generation that one round tries.
type share struct {
	generation int
	trees      int
	before     int // how many trees the earlier rounds of the run have tried
}

// step runs a generation, of as many rounds as its trees need.
func (c *core) step(ctx context.Context, plan func(*rand.Rand, share) round) error {
	before := c.progress()
	generation := c.generation + 1
	for slot, done := 0, 0; done < c.Trees; slot++ {
		trees := min(roundTrees, c.Trees-done)
		rng := evolve.Stream(c.Seed, generation, slot)
		after, err := plan(rng, share{generation, trees, c.generation*c.Trees + done}).run(ctx, rng)
		if err != nil {
			c.setProgress(before)
			return err
		}
		c.setProgress(after)
		done += trees
		if generation == 1 {
			c.partial = after
			c.partialTrees = done
		}
	}
	c.partial = nil
	c.generation = generation
	if !slices.Equal(measurementsOf(before[0].rules), measurementsOf(c.learners[0].rules)) {
		c.found = generation
	}
	return nil
}

func (c *core) stepShort(ctx context.Context, trees int, step func(context.Context) error) (int, error) {
	if c.partial == nil {
		c.Trees = trees
		return trees, step(ctx)
	}
	c.setProgress(c.partial)
	c.Trees = c.partialTrees
	c.generation = 1
	c.found = 1
	return c.Trees, nil
}
