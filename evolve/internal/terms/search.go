// Package terms evolves a formula that a person can read: a weighted sum of a few terms,
// each a small tree of pixels under a step or two on the cells.
//
// Each generation proposes terms near those that have done well. Several learners see the same
// proposals, and each keeps what improves its own fit. One trains on all the photos, and gives the
// program. The others each leave a fold out, and so tell how the program will do on new photos.
package terms

import (
	"context"
	"math/rand/v2"
	"slices"

	"dorsal/eval/stream"
	"dorsal/evolve"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/parallel"
	"dorsal/internal/base/portable"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

const (
	mostFolds    = 3
	sampledCells = 100 // of each photo's background, when screening
	archived     = 10  // terms that each learner puts by as parents
)

// An Aim is what the formula should do well.
type Aim int

const (
	FirstLook Aim = iota // put some target above all else in its photo
	Outline              // cover the whole of each target
	Detect               // put every target above the background of every photo
)

// A Config describes a search.
type Config struct {
	Train *score.Scorer
	stream.Input
	Seed uint64
	Aim  Aim
	Name string // of the program

	Roles []lang.Role // what may be bred: the visual ones, and last the EFI
	Sets  *lang.Sets  // that the program is declared under; they must allow all that
	Uses  lang.Uses
	Start []*lang.Program

	Trees              int // new in each generation
	MaxTerms, MaxNodes int
}

// A Search is a run under way.
type Search struct {
	Config
	*data
	breeder    *breeder
	learners   []*learner // the one that sees every photo, and then one for each fold
	foldOf     []int      // by item
	candidates fit.Candidates
	state

	// partial is the first generation as far as it has come, with partialTrees of its new trees.
	partial      state
	partialTrees int
}

// state is all that one generation hands to the next.
type state struct {
	generation int
	found      int       // the generation that last changed the program's terms
	formulas   []formula // by learner
	archive    []term    // promising terms that no formula holds
}

// New prepares a search.
func New(ctx context.Context, c Config) (s *Search, err error) {
	s = &Search{Config: c}
	if s.breeder, err = newBreeder(c); err != nil {
		return nil, err
	}
	if s.archive, err = s.breeder.startingTerms(c.Start); err != nil {
		return nil, err
	}
	if s.data, err = newData(ctx, c); err != nil {
		return nil, err
	}
	given, err := s.features(ctx, s.archive)
	if err != nil {
		return nil, err
	}
	folds := min(mostFolds, len(c.Train.Items))
	if s.foldOf = s.folds(folds); folds < 2 {
		folds = 0
	}
	for fold := -1; fold < folds; fold++ {
		l := s.newLearner(fold)
		f := l.refit(nil, l.Empty(), 20)
		for _, candidate := range given {
			f, _ = l.consider(f, candidate)
		}
		s.learners, s.formulas = append(s.learners, l), append(s.formulas, f)
	}
	return s, nil
}

func (s *Search) newLearner(heldOut int) *learner {
	l := &learner{maxTerms: s.MaxTerms, maxNodes: s.MaxNodes}
	l.Problem, l.Settings = &s.problem, fit.Settings{OffsetRidge: 0.3, Sharpness: 0.5, Background: 0.3}
	// Where targets are rare, even a cell of which nothing is known has low odds, and it must count.
	l.Negligible = min(-6.5, -portable.Log(1+float64(l.Background*s.problem.Imbalance()))-0.6)
	l.penalise(len(s.albums))
	if s.Aim == Outline {
		l.Sharpness = 0.05
	}
	if s.Aim == Detect || len(s.items) > len(s.Train.Items) {
		l.OffsetRidge = 1000 // an offset would excuse a whole photo with no target
	}
	for i, example := range s.examples {
		if s.foldOf[example.item] != heldOut {
			l.Train = append(l.Train, i)
		}
	}
	return l
}

// Generation returns how many have been run.
func (s *Search) Generation() int { return s.generation }

// Tried returns how many new trees have been proposed.
func (s *Search) Tried() int { return s.generation * s.rounds() * s.Trees }

// rounds is how many times a generation breeds. Where there are
// no copies to try terms on, the time goes to searching further.
func (s *Search) rounds() int {
	if len(s.albums) == 1 {
		return 2
	}
	return 1
}

// batchTrees is the most new trees that are screened at once. It bounds
// the memory of a round, and the time for which the context goes unheeded.
const batchTrees = 128

// Step runs one generation. After an error the search is as it was before.
func (s *Search) Step(ctx context.Context) error {
	before := s.state
	s.generation++
	slot := 0
	for done := 0; done < s.Trees; {
		trees := min(batchTrees, s.Trees-done)
		for range s.rounds() {
			if err := s.round(ctx, evolve.Stream(s.Seed, s.generation, slot), trees); err != nil {
				s.state = before
				return err
			}
			slot++
		}
		done += trees
		if !slices.Equal(s.formulas[0].features, before.formulas[0].features) {
			s.found = s.generation
		}
		if s.generation == 1 {
			s.partial = s.state
			s.partialTrees = done
		}
	}
	s.partial = state{} // so that its maps can be freed
	return nil
}

// StepShort follows a first step that was stopped, and completes a first generation of fewer trees:
// of those that the step had tried, or else of the number given. It sets Trees to their number.
func (s *Search) StepShort(ctx context.Context, trees int) error {
	if s.partialTrees > 0 {
		s.state = s.partial
		s.Trees = s.partialTrees
		return nil
	}
	s.Trees = trees
	return s.Step(ctx)
}

func (s *Search) round(ctx context.Context, rng *rand.Rand, trees int) error {
	var held []term
	for _, f := range s.formulas {
		held = append(held, f.terms()...)
	}
	shortlists, err := s.screen(ctx, rng, s.breeder.breed(rng, held, s.archive, trees), s.screened(s.generation))
	if err != nil {
		return err
	}
	s.archive = nil
	for _, list := range shortlists {
		for _, p := range list.promising[:min(len(list.promising), archived)] {
			s.archive = append(s.archive, p.term)
		}
	}
	s.formulas, err = s.verify(ctx, shortlists)
	return err
}

// screen tries the proposed terms on a sample of the cells, and returns each learner's choice.
func (s *Search) screen(ctx context.Context, rng *rand.Rand, proposed []term, versions []int) ([]shortlist, error) {
	chosen := func(example int) bool { return slices.Contains(versions, s.versionOf(example)) }
	sample := s.problem.Sample(rng, chosen, s.odds(), sampledCells)
	s.candidates.Reset(len(proposed), sample.Cells)
	err := s.evaluate(ctx, proposed, versions, func(example, i int, cells []float32) { sample.Gather(s.candidates.Feature(i), example, cells) })
	if err != nil {
		return nil, err
	}
	err = parallel.For(ctx, len(proposed), func(_, i int) error {
		if _, varies := sample.Standardise(s.candidates.Feature(i)); !varies {
			clear(s.candidates.Feature(i))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	shortlists := make([]shortlist, len(s.learners))
	return shortlists, parallel.For(ctx, len(s.learners), func(_, l int) error {
		shortlists[l] = s.learners[l].shortlist(s.formulas[l], sample, len(versions), proposed, &s.candidates)
		return nil
	})
}

// verify tries each learner's finalists on all cells, and returns the formulas with those that hold up.
func (s *Search) verify(ctx context.Context, shortlists []shortlist) ([]formula, error) {
	var finalists []term
	place := map[int]int{} // from among the proposed to among the finalists
	for _, list := range shortlists {
		for _, p := range list.finalists {
			if _, ok := place[p.index]; !ok {
				place[p.index], finalists = len(finalists), append(finalists, p.term)
			}
		}
	}
	features, err := s.features(ctx, finalists)
	if err != nil {
		return nil, err
	}
	formulas := make([]formula, len(s.learners))
	return formulas, parallel.For(ctx, len(s.learners), func(_, i int) error {
		l := s.learners[i]
		formulas[i] = l.refit(s.formulas[i].features, s.formulas[i].Model, 2)
		for _, p := range shortlists[i].finalists {
			if better, gain := l.consider(formulas[i], features[place[p.index]]); gain > 0 {
				formulas[i] = better
			}
		}
		return nil
	})
}

// odds returns for each cell the highest probability of being a target that any learner gives it.
func (s *Search) odds() []float32 {
	highest, sum := make([]float32, s.problem.Cells), make([]float32, s.problem.Cells)
	for l, f := range s.formulas {
		if f.Sum(sum, f.columns(), 0); l == 0 {
			copy(highest, sum)
		}
		kernel.Max(highest, highest, sum)
	}
	kernel.Logistic(highest, sum, highest)
	return highest
}
