package scorecard

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/evolve"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/intmath"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/memory"
	"dorsal/internal/base/parallel"
	"dorsal/internal/base/portable"
	"dorsal/lang"
	"dorsal/ops"
)

// maxGoals bounds the maps of an outliner, each of which takes its own time and memory.
const maxGoals = 48

// pointsPerGoal is how many pixels a stage draws for each goal, and once more for them all.
const pointsPerGoal = 60_000

// An outliner learns a card for each goal, in stages. This is auto-context (Tu and Bai, 2010):
// each stage may measure the maps of the one before, its drafts, and so can tell shapes.
type outliner struct {
	core
	style    labelStyle
	goals    []goal
	canvases []*canvas
	cut      bool             // the canvases are windows, whose statistics are not their photos'
	drafts   [][]finished     // by stage and goal
	saved    [][]SavedLearner // the same stages, as they were before they were polished
	lease    *memory.Lease
}

// A finished card is as its script will have it.
type finished struct {
	card
	worths []string
}

// newOutliner takes the breeder of an earlier search on the same photos, or nil.
func newOutliner(ctx context.Context, c Config, b *breeder) (*outliner, error) {
	o := &outliner{core: core{Config: c}, style: styleOf(c.Train.Set, c.Aim)}
	for _, class := range o.style.classes {
		o.goals = append(o.goals, goal{class: class.Name})
		if class.touches {
			o.goals = append(o.goals, goal{class: class.Name, cores: true})
		}
	}
	if len(o.style.classes) > maxGoals/2 {
		const advice = "pick some with --class, or give --values objects if the numbers stand for objects"
		return nil, fmt.Errorf("%s has %d classes, and one outliner learns at most %d: %s",
			c.Train.Set.Name, len(o.style.classes), maxGoals/2, advice)
	}
	if err := o.load(ctx, len(o.goals)); err != nil {
		return nil, err
	}
	o.lease = c.Train.Memory.NewLease(memory.Images)
	for _, canvas := range o.canvases {
		o.lease.Grow(int64(canvas.pixels() * 8 * len(o.goals)))
	}
	if err := o.begin(ctx, b); err != nil {
		o.lease.Release()
		return nil, err
	}
	return o, nil
}

// begin sets the first stage up.
func (o *outliner) begin(ctx context.Context, b *breeder) (err error) {
	o.stage, err = o.newStage(ctx, mass{target: 0.1, ground: 0.5, difficulty: 0.4})
	if err != nil {
		return err
	}
	if b == nil {
		b, err = o.newBreeder(ctx, o.examples, 1)
		if err != nil {
			return err
		}
	}
	o.breeder = new(*b)
	o.breeder.context = o.context
	if o.cut {
		isWhole := func(name string) bool { return b.operator(name).WholePhoto }
		o.breeder.trees.unary = slices.DeleteFunc(slices.Clone(b.trees.unary), isWhole)
	}
	known := interner{}
	o.lendTrees(known)
	return o.measure(ctx, known.all())
}

// load reads the canvases. Each goal holds maps of them all, so with many goals there are fewer.
func (o *outliner) load(ctx context.Context, goals int) (err error) {
	const few = 4
	o.canvases, o.cut, err = loadCanvases(ctx, o.Config, o.style, pixelBudget*few/max(goals, few))
	return err
}

// stageGenerations is how many each stage has, but the last.
const stageGenerations = 6

// stageOf returns the stage, from 0, that a generation belongs to. The last takes all that are left.
func (o *outliner) stageOf(generation int) int {
	stages := 2
	switch {
	case o.style.strokes: // they say too little of shapes
		stages = 1
	case o.style.counts:
		stages = 3
	}
	return min((generation-1)/stageGenerations, stages-1)
}

// Step implements [Search].
func (o *outliner) Step(ctx context.Context) error {
	if o.stageOf(o.generation+1) <= len(o.drafts) {
		return o.step(ctx, o.round)
	}
	before := *o
	if err := o.nextStage(ctx); err != nil {
		return err
	}
	err := o.step(ctx, o.round)
	if err != nil { // or the result would not be that of the last whole generation
		*o = before
	}
	return err
}

// StepShort implements [Search].
func (o *outliner) StepShort(ctx context.Context, trees int) (int, error) {
	return o.stepShort(ctx, trees, o.Step)
}

// round shares the trees out. Each learner sees them all, since what tells one class helps to tell another from it.
// The batches take turns, so that screening is cheap, and what passes must then hold up on photos that it has not met.
func (o *outliner) round(_ *rand.Rand, s share) round {
	turn := (s.generation - 1) % len(o.batches)
	r := round{stage: o.stage, screenOn: o.batches[turn : turn+1], mayUse: func(int, int) bool { return true }}
	n := len(o.learners)
	trees := 2 * s.trees // in place of a finder's many readings of each
	r.fresh = freshOf(trees)
	each := effort{
		offspring:      intmath.CeilDiv(trees-r.fresh, n),
		promoted:       max(12/n, 4),
		moves:          max(16/n, 6),
		screenedPoints: 4000,
		points:         10_000,
	}
	r.efforts = slices.Repeat([]effort{each}, n)
	return r
}

// draftName is that of the extra band, and later of the tree, that holds a stage's points for a goal.
func draftName(stage, goal int) string { return fmt.Sprintf("%s%d_%d", lang.PixelPrefix, stage, goal) }

// nextStage finishes the present stage, and begins one on its drafts. After an error the search is as it was.
func (o *outliner) nextStage(ctx context.Context) error {
	cards, err := o.finishStage(ctx)
	if err != nil {
		return err
	}
	points, err := o.pointsOf(ctx, cards)
	if err != nil {
		return err
	}
	for i, c := range o.canvases {
		for g, m := range points[i] {
			c.bands[draftName(len(o.drafts), g)] = m
		}
	}
	before := o.progress()
	o.drafts = append(o.drafts, cards)
	next, err := o.laterStage(ctx, before)
	if err != nil {
		o.drafts = o.drafts[:len(o.drafts)-1]
		return err
	}
	for _, b := range o.batches {
		b.runner.Release()
	}
	o.saved = append(o.saved, lists.Map(before, progress.saved))
	o.stage = next
	return nil
}

func (o *outliner) finishStage(ctx context.Context) ([]finished, error) {
	cards := make([]finished, len(o.learners))
	return cards, parallel.For(ctx, len(cards), func(_, g int) error {
		l := o.learners[g]
		t := l.subsample(evolve.Stream(o.Seed, -1-len(o.drafts), 1+g), func(int) bool { return true }, 40_000)
		f := t.polished(t.withoutRepeats(t.tuned(t.fit(l.card, 5), 0, 3)).card())
		cards[g] = finished{f.card(), t.worths(f)}
		return nil
	})
}

// pointsOf returns each card's sum by canvas and then by card.
func (o *outliner) pointsOf(ctx context.Context, cards []finished) ([][]ops.Map, error) {
	sums := lists.Map(cards, func(f finished) *lang.Node { return f.pixelSum().Node() })
	points := make([][]ops.Map, len(o.canvases))
	for i := range points {
		points[i] = make([]ops.Map, len(cards))
	}
	err := o.evaluate(ctx, sums, o.batches, func(example, g int, v plan.Value) { points[example][g] = v.Clone() })
	return points, err
}

// laterStage returns one on the latest drafts, with learners that begin where those before left off.
func (o *outliner) laterStage(ctx context.Context, before []progress) (*stage, error) {
	s, err := o.newStage(ctx, mass{target: 0.05, ground: 0.15, difficulty: 0.8})
	if err != nil {
		return nil, err
	}
	known := interner{}
	o.carryOver(s, before, known)
	return s, s.measure(ctx, known.all())
}

// newStage draws the points of a stage, in the given shares, and gives it learners that have no rule.
func (o *outliner) newStage(ctx context.Context, shares mass) (*stage, error) {
	last := len(o.drafts) - 1
	truths := make([][]truth, len(o.canvases))
	err := parallel.For(ctx, len(truths), func(_, i int) error {
		c := o.canvases[i]
		for g, goal := range o.goals {
			truths[i] = append(truths[i], newTruth(c.weights(goal, o.style), c.bands[draftName(last, g)]))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	count := pointsPerGoal * float64(1+len(o.goals))
	pixels, problems, err := drawPoints(ctx, evolve.Stream(o.Seed, -1-len(o.drafts), 0), truths, count, shares)
	if err != nil {
		return nil, err
	}
	s := &stage{examples: &examples{batches: o.newBatches(), layout: *problems[0], pixels: pixels}}
	s.context = &lang.Program{Uses: o.Uses, Bands: slices.Clone(o.Bands)}
	s.learners = lists.Map(problems, o.newLearner)
	return s, nil
}

// newBatches parts the canvases into runs of about a megapixel, each of an even number so that two cores stay busy.
func (o *outliner) newBatches() (batches []batch) {
	var photos []stream.Photo
	pixels := 0
	for i, c := range o.canvases {
		photos = append(photos, c.photo())
		pixels += c.pixels()
		if end := i + 1; pixels >= 1<<20 && len(photos)%2 == 0 || end == len(o.canvases) {
			runner := stream.NewRunner(photos, stream.Input{}, o.Train.Memory, true)
			batches = append(batches, batch{runner, end - len(photos), end})
			photos = nil
			pixels = 0
		}
	}
	return batches
}

func (o *outliner) newLearner(problem *fit.Problem) *learner {
	l := new(learner)
	l.Problem = problem
	ground := 1e-9
	for i, photo := range problem.Photos {
		l.Train = append(l.Train, i)
		ground += lists.Sum(photo.Background)
	}
	prior := min(portable.Log(targetWeight/ground), 10)
	l.Settings = fit.Settings{Ridge: 0.1, OffsetRidge: 1e9, Background: 1, Negligible: min(-7, prior-2)}
	l.limits = limits{
		maxRules:  cmp.Or(o.MaxTerms, 10),
		maxNodes:  cmp.Or(o.MaxNodes, 1000),
		nodeCost:  0.03,
		nodeShare: 0.0006,
		products:  true,
		noise:     noiseFor(o.Train.Set, o.style),
	}
	if o.style.strokes {
		l.nodeCost = 0.3 // a stroke's many pixels are hardly more than one example
	}
	l.Model = l.Empty()
	l.Weights[0] = prior
	return l
}

// lendTrees puts the trees of the programs to start from in each pool, if they measure only the photo.
func (o *outliner) lendTrees(known interner) {
	for _, p := range o.Start {
		for _, tree := range p.Trees {
			body := withoutNames(tree.Body, p)
			if !mentionsDraft(body) && !lang.IsPixelTree(tree.Name) {
				for _, l := range o.learners {
					l.pool = toFront(l.pool, []*measurement{known.of(newView(body, 1))})
				}
			}
		}
	}
}

func isDraft(n *lang.Node) bool { return n.Kind == lang.SymbolNode && lang.IsPixelTree(n.Text) }

// carryOver gives each learner a card that copies its last draft, and the best of its pool.
// The breeder draws the latest drafts as often as all the bands together.
func (o *outliner) carryOver(s *stage, before []progress, known interner) {
	const reach = 6    // log-odds beyond this are as good as certain
	const deepest = 32 // pixels from an object's edge
	var drafts []*lang.Node
	for stage := range o.drafts {
		for g := range o.goals {
			s.context.Bands = append(s.context.Bands, draftName(stage, g))
		}
	}
	for g, l := range s.learners {
		draft := lang.Sym(draftName(len(o.drafts)-1, g))
		drafts = append(drafts, draft, lang.Call("chance", draft))
		if slices.Contains(o.goals, goal{o.goals[g].class, true}) && !o.goals[g].cores {
			depth := lang.Call("distance", lang.Call("chance", draft), lang.Num(deepest))
			drafts = append(drafts, depth, depth)
		}
		own := known.of(newView(draft, 1))
		l.rules = []rule{{{measurement: own, from: -reach, to: reach}}}
		l.Weights = []float64{-reach, 2 * reach}
		kept := before[g].pool[:min(len(before[g].pool), len(measurementsOf(before[g].rules)))]
		kept = lists.Map(kept, func(m *measurement) *measurement { return known.of(m.Node) })
		l.pool = toFront(kept, []*measurement{own})
	}
	b := *o.breeder
	b.context = s.context
	b.trees.leaves = slices.Concat(slices.Repeat(b.bands, len(drafts)), slices.Repeat(drafts, len(b.bands)))
	s.breeder = &b
}

// Save implements [Search].
func (o *outliner) Save() Saved {
	saved := o.save()
	saved.Stages = o.saved
	return saved
}

// Restore implements [Search]. It finishes each stage again, which gives the same drafts and points.
func (o *outliner) Restore(ctx context.Context, saved Saved) error {
	for _, stage := range saved.Stages {
		if err := o.restore(ctx, stage); err != nil {
			return err
		}
		if err := o.nextStage(ctx); err != nil {
			return err
		}
	}
	o.generation, o.found = saved.Generation, saved.Found
	return o.restore(ctx, saved.Learners)
}
