package scorecard

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"dorsal/evolve"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/intmath"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/portable"
	"dorsal/ops"
)

// A finder learns one card on the cells. One learner trains on all the photos, may take any learner's offspring, and
// gives the program. The others cross-validate: each leaves a fold out, and sees no offspring of another's cards,
// so that nothing learnt from that fold can reach it.
type finder struct {
	core
	data  *cellData
	folds folds

	copied  bool    // the pilot generations are over
	allowed changes // in the copies
	// sawFolds is set if the learners hold rules that may have been learnt from the folds that they leave out.
	sawFolds bool
}

func newFinder(ctx context.Context, c Config) (*finder, error) {
	var given []rule
	for _, p := range c.Start {
		rules, err := c.rulesOf(p)
		if err != nil {
			return nil, fmt.Errorf("cannot start from %s: %w", p.Name, err)
		}
		given = append(given, rules...)
	}
	f, err := newEmptyFinder(ctx, c)
	if err != nil {
		return nil, err
	}
	f.breeder, err = c.newBreeder(ctx, f.examples, ops.CellLevel)
	if err != nil {
		return nil, err
	}
	f.breeder.survey = f.breeder.newSurvey(evolve.Stream(c.Seed, -2, 0))
	return f, f.adopt(ctx, given)
}

// newEmptyFinder returns one on the photos as they are, with no rules and no breeder.
func newEmptyFinder(ctx context.Context, c Config) (*finder, error) {
	originals, items := c.Train.WholeRunner(c.Input)
	folds, err := newFolds(ctx, c.Train.Memory, items, originals)
	if err != nil {
		return nil, err
	}
	f := &finder{core: core{Config: c}, folds: folds}
	return f, f.begin(ctx, 1, 0)
}

// begin makes so many versions of each photo, and learners that have no rule yet.
func (f *finder) begin(ctx context.Context, count int, allowed changes) error {
	originals, items := f.Train.WholeRunner(f.Input)
	data, err := f.newCellData(ctx, items, originals, count, allowed)
	if err != nil {
		return err
	}
	s := &stage{examples: &data.examples}
	if f.stage != nil {
		s.breeder = f.breeder
	}
	for fold := -1; fold < f.folds.count; fold++ {
		trains := func(v version) bool { return f.folds.of[v.item] != fold }
		s.learners = append(s.learners, f.newCellLearner(data, trains))
	}
	f.data = data
	f.stage = s
	f.copied = count > 1
	f.allowed = allowed
	return nil
}

// newCellLearner returns one for the versions that it trains on.
func (c Config) newCellLearner(d *cellData, trains func(version) bool) *learner {
	l := new(learner)
	l.Problem = &d.layout
	// Copies bring less news than photos do, so the penalties grow with their number.
	copies := float64(len(d.batches))
	l.Settings = fit.Settings{Ridge: 0.05 * math.Sqrt(copies), OffsetRidge: 0.3, Sharpness: 0.5, Background: 0.3}
	l.limits = limits{
		maxRules: cmp.Or(c.MaxTerms, 8),
		maxNodes: cmp.Or(c.MaxNodes, 95),
		nodeCost: 0.02 * copies,
		gradual:  true,
	}
	// Where targets are rare, even a cell of which nothing is known has low odds, and it must count.
	l.Negligible = min(-6.5, -portable.Log(1+float64(l.Background*d.layout.Imbalance()))-0.6)
	if c.Aim == Cover {
		l.Sharpness = 0.05
	}
	if c.Aim == Detect || len(c.Train.Set.Items) > len(c.Train.Items) {
		l.OffsetRidge = 1000 // an offset would excuse a whole photo with no target
	}
	for i, v := range d.versions {
		if trains(v) {
			l.Train = append(l.Train, i)
		}
	}
	l.Model = l.Empty()
	l.Weights[0] = -portable.Log(1 + float64(l.Background*d.layout.Imbalance()))
	return l
}

// Step implements [Search].
func (f *finder) Step(ctx context.Context) error {
	if f.copied || !f.pilotIsOver() {
		return f.step(ctx, f.round)
	}
	pilot := *f
	if err := f.addCopies(ctx); err != nil {
		return err
	}
	err := f.step(ctx, f.round)
	if err != nil { // or the result would not be that of the last whole generation
		f.data.releaseCopies()
		*f = pilot
	}
	return err
}

// StepShort implements [Search].
func (f *finder) StepShort(ctx context.Context, trees int) (int, error) {
	return f.stepShort(ctx, trees, f.Step)
}

// round gives the program's learner as many offspring as all the folds have together.
// It always screens on the same photos, whose maps of the survey's trees are then at hand.
func (f *finder) round(rng *rand.Rand, s share) round {
	const enough = 40 // photos to screen on
	n := len(f.data.items)
	r := round{stage: f.stage, screenOn: f.batches[:min(intmath.CeilDiv(enough, n), len(f.batches))]}
	r.mayUse = func(learner, breeder int) bool { return learner == breeder || learner == 0 }
	surveyed := func(trees int) int { return trees * 2 / 3 }
	r.given = f.breeder.surveyed(rng, surveyed(s.before), surveyed(s.trees))
	if !f.copied && s.generation%2 == 0 {
		r.given = append(r.given, f.breeder.oriented()...)
	}
	bred := s.trees - surveyed(s.trees)
	r.fresh = freshOf(bred)
	own := (bred - r.fresh + 1) / 2
	r.efforts = []effort{{offspring: own, promoted: 8, moves: 6, screenedPoints: 3000, points: 10_000}}
	ofFold := effort{offspring: (own + 2) / 3, promoted: 3, moves: 3, screenedPoints: 2000, points: 6000}
	for range f.learners[1:] {
		r.efforts = append(r.efforts, ofFold)
	}
	return r
}

// Save implements [Search].
func (f *finder) Save() Saved {
	saved := f.save()
	saved.Copied = f.copied
	saved.Allowed = uint8(f.allowed)
	saved.SawFolds = f.sawFolds
	return saved
}

// Restore implements [Search]. The formula of a checkpoint of the first release goes on as terms to start from.
func (f *finder) Restore(ctx context.Context, saved Saved) error {
	f.generation, f.found = saved.Generation, saved.Found
	f.sawFolds = saved.SawFolds
	if len(saved.Formulas) > 0 {
		f.sawFolds = true
		rules := lists.Map(saved.Formulas[0].Terms, func(t evolve.Tree) rule { return linearRule(t.Node) })
		return f.adopt(ctx, rules)
	}
	if saved.Copied {
		originals, items := f.Train.WholeRunner(f.Input)
		if err := f.begin(ctx, versionsOf(items, originals.Bytes()), changes(saved.Allowed)); err != nil {
			return err
		}
		f.copied = true
	}
	return f.restore(ctx, saved.Learners)
}
