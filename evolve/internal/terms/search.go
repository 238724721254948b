// Package terms evolves a formula that a person can read: a weighted sum of a few terms,
// each a small tree of pixels under a step or two on the cells.
//
// Several learners each propose terms near those that have served them well, and keep what improves their fit.
// One trains on all the photos, may take any learner's proposals, and gives the program. The others cross-validate:
// each leaves a fold out and takes only its own proposals, so that nothing learnt from that fold can reach it.
package terms

import (
	"context"
	"math/rand/v2"
	"slices"

	"dorsal/eval/stream"
	"dorsal/evolve"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
	"dorsal/internal/base/portable"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

const (
	sampledCells    = 100 // of each photo's background, when screening
	cellChanges     = 150 // terms that the program's learner proposes by changing a step on the cells
	foldCellChanges = 80  // and that each fold's does
	archived        = 10  // terms that each learner puts by as parents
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

	Trees              int // new in each generation: see [Search.treesEach]
	MaxTerms, MaxNodes int
}

// A Search is a run under way.
type Search struct {
	Config
	*data
	given      []term // by the programs to start from
	breeder    *breeder
	learners   []*learner // the one that sees every photo, and then one for each fold
	folds      folds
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
	archives   [][]term  // by learner: promising terms that its formula does not hold
	harmful    changes   // those that the copies do without
	// sawFolds is set after a checkpoint of the first release, whose learners shared their proposals.
	sawFolds bool
}

// New prepares a search.
func New(ctx context.Context, c Config) (s *Search, err error) {
	s = &Search{Config: c}
	if s.breeder, err = newBreeder(c); err != nil {
		return nil, err
	}
	if s.given, err = s.breeder.startingTerms(c.Start); err != nil {
		return nil, err
	}
	originals, items := c.Train.WholeAlbum(c.Input)
	if s.folds, err = newFolds(ctx, c.Train.Memory, items, originals); err != nil {
		return nil, err
	}
	return s, s.begin(ctx, 0)
}

// begin makes the copies without some changes, and gives each learner a formula of the starting terms.
func (s *Search) begin(ctx context.Context, harmful changes) (err error) {
	originals, items := s.Train.WholeAlbum(s.Input)
	versions := versionsOf(items, originals.Bytes())
	if s.data, err = newData(ctx, s.Config, items, originals, versions, allChanges&^harmful); err != nil {
		return err
	}
	given, err := s.features(ctx, s.given)
	if err != nil {
		return err
	}
	s.state = state{generation: s.generation, harmful: harmful}
	s.learners = nil
	for fold := -1; fold < s.folds.count; fold++ {
		s.addLearner(fold, given)
	}
	return nil
}

func (s *Search) addLearner(heldOut int, given []*feature) {
	l := s.newLearner(s.data, func(e example) bool { return s.folds.of[e.item] != heldOut })
	s.learners = append(s.learners, l)
	s.formulas = append(s.formulas, l.extend(l.refit(nil, l.Empty(), 20), given))
	s.archives = append(s.archives, s.given)
}

// newLearner returns one for the examples that it trains on.
func (c Config) newLearner(d *data, trains func(example) bool) *learner {
	l := &learner{maxTerms: c.MaxTerms, maxNodes: c.MaxNodes}
	l.Problem = &d.problem
	l.Settings = fit.Settings{OffsetRidge: 0.3, Sharpness: 0.5, Background: 0.3}
	// Where targets are rare, even a cell of which nothing is known has low odds, and it must count.
	l.Negligible = min(-6.5, -portable.Log(1+float64(l.Background*d.problem.Imbalance()))-0.6)
	l.penalise(len(d.albums))
	if c.Aim == Outline {
		l.Sharpness = 0.05
	}
	if c.Aim == Detect || len(c.Train.Set.Items) > len(c.Train.Items) {
		l.OffsetRidge = 1000 // an offset would excuse a whole photo with no target
	}
	for i, e := range d.examples {
		if trains(e) {
			l.Train = append(l.Train, i)
		}
	}
	return l
}

// Generation returns how many have been run.
func (s *Search) Generation() int { return s.generation }

// Tried returns how many new trees have been proposed.
func (s *Search) Tried() int {
	return s.generation * s.rounds() * len(s.learners) * s.treesEach(s.Trees)
}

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
	if s.generation != 1 { // the pilot comes second, so that a run which must stop early has a program by then
		return s.step(ctx)
	}
	next, err := s.withoutHarmfulChanges(ctx)
	if err != nil {
		return err
	}
	if err := next.step(ctx); err != nil {
		return err
	}
	if next != s {
		s.releaseCopies()
		*s = *next
	}
	return nil
}

func (s *Search) step(ctx context.Context) error {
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

// propose returns all learners' proposals, and which of them each may take.
func (s *Search) propose(rng *rand.Rand, trees int) (proposed []term, own []span) {
	for l, f := range s.formulas {
		count := foldCellChanges
		if l == 0 {
			count = cellChanges
		}
		from := len(proposed)
		proposed = append(proposed, s.breeder.breed(rng, f.terms(), s.archives[l], s.treesEach(trees), count)...)
		own = append(own, span{from, len(proposed)})
	}
	own[0].to = len(proposed) // the program's learner leaves nothing out, and so may take any
	return proposed, own
}

// treesEach returns how many of a round's new trees one learner breeds. The folds' learners share them out.
func (s *Search) treesEach(trees int) int { return max(1, trees/max(1, len(s.learners)-1)) }

func (s *Search) round(ctx context.Context, rng *rand.Rand, trees int) error {
	proposed, own := s.propose(rng, trees)
	shortlists, err := s.screen(ctx, rng, proposed, own)
	if err != nil {
		return err
	}
	s.archives = lists.Map(shortlists, shortlist.archive)
	s.formulas, err = s.verify(ctx, shortlists)
	return err
}

// A span is the proposals that a learner may take.
type span struct{ from, to int }

// screen tries the proposed terms on a sample of the cells, and returns each learner's choice.
func (s *Search) screen(ctx context.Context, rng *rand.Rand, proposed []term, own []span) ([]shortlist, error) {
	versions := s.screened(s.generation)
	chosen := func(example int) bool { return slices.Contains(versions, s.versionOf(example)) }
	sample := s.problem.Sample(rng, chosen, s.odds(), sampledCells)
	s.candidates.Reset(len(proposed), sample.Cells)
	err := s.evaluate(ctx, proposed, versions, func(example, i int, cells []float32) {
		sample.Gather(s.candidates.Feature(i), example, cells)
	})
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
		from, to := own[l].from, own[l].to
		candidates := s.candidates.Slice(from, to)
		shortlists[l] = s.learners[l].shortlist(s.formulas[l], sample, len(versions), proposed[from:to], candidates)
		return nil
	})
}

// verify tries each learner's finalists on all cells, and returns the formulas with those that hold up.
func (s *Search) verify(ctx context.Context, shortlists []shortlist) ([]formula, error) {
	var finalists []term
	place := map[string]int{} // of each term among the finalists
	for _, list := range shortlists {
		for _, p := range list.finalists {
			if _, ok := place[p.text]; !ok {
				place[p.text] = len(finalists)
				finalists = append(finalists, p.term)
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
			if better, gain := l.consider(formulas[i], features[place[p.text]]); gain > 0 {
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
		f.Sum(sum, f.columns(), 0)
		if l == 0 {
			copy(highest, sum)
		}
		kernel.Max(highest, highest, sum)
	}
	kernel.Logistic(highest, sum, highest)
	return highest
}
