package scorecard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"dorsal/eval/detect"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/evolve"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/portable"
	"dorsal/internal/base/text"
	"dorsal/internal/formula"
	"dorsal/lang"
	"dorsal/ops"
)

// Refit returns a program with the same terms, new weights and a new calibration. Of c it needs Train and Aim.
func Refit(ctx context.Context, c Config, p *lang.Program) (*lang.Program, error) {
	c.Input = stream.InputOf(p)
	c.Uses, c.Bands = p.Uses, p.Bands
	if p.IsOutliner() {
		return refitOutliner(ctx, c, p)
	}
	return refitFinder(ctx, c, p)
}

// A refitting is the terms of one of a program's sums, as rules of one linear factor each.
type refitting struct {
	sum   formula.Sum
	rules []rule // of the terms that vary
	terms []int  // which those are
}

// newRefitting measures a sum's terms, in the program that is the examples' context.
func (s *stage) newRefitting(ctx context.Context, sum formula.Sum) (r refitting, err error) {
	r.sum = sum
	for j, term := range sum.Terms {
		own, err := s.measured(ctx, []rule{linearRule(term.Value())})
		if err != nil {
			return r, err
		}
		if len(own) > 0 {
			r.rules = append(r.rules, own[0])
			r.terms = append(r.terms, j)
		}
	}
	if len(r.rules) == 0 {
		return r, errors.New("each of its terms is constant on these photos")
	}
	return r, nil
}

// fit returns a learner's weights for the terms.
func (r refitting) fit(l *learner) fitted {
	c := card{rules: r.rules, Model: l.Model}
	for range r.rules {
		c.Model = c.With()
	}
	return l.fit(c, 30)
}

// weighted returns the sum with new weights, and the worth of each term. One that is constant gets no points.
func (r refitting) weighted(l *learner, f fitted) (formula.Sum, []string) {
	sum := r.sum
	rounded := f.card().sum()
	worths := l.worths(f)
	sum.Bias = rounded.Bias
	sum.Terms = slices.Clone(sum.Terms)
	sentences := slices.Repeat([]string{"It is constant on these photos."}, len(sum.Terms))
	for j := range sum.Terms {
		sum.Terms[j].Weight = 0
	}
	for k, j := range r.terms {
		sum.Terms[j].Weight = rounded.Terms[k].Weight
		sentences[j] = worths[k]
	}
	return sum, sentences
}

func refitFinder(ctx context.Context, c Config, p *lang.Program) (*lang.Program, error) {
	f, err := newEmptyFinder(ctx, c)
	if err != nil {
		return nil, err
	}
	f.context = p
	sum := formula.Read(p, p.Body)
	// Sets that have no numbers can hold no weights, so there the whole body is one term, whose weight is the gain.
	takesWeights := p.Sets == nil || p.Sets.Open != nil
	if !takesWeights || sum.Chance {
		takesWeights = false
		sum = formula.Sum{Terms: []formula.Term{{Weight: 1, Factors: []*lang.Node{p.Body}}}}
	}
	r, err := f.newRefitting(ctx, sum)
	if err != nil {
		return nil, err
	}
	fits := lists.Map(f.learners, r.fit)
	calibration := detect.Fit(f.newValidation(lists.Map(fits, fitted.card)).examples())
	sum, worths := r.weighted(f.learners[0], fits[0])
	calibration.Bias = roundTo(calibration.Bias+float64(calibration.Gain*sum.Bias), 2)
	fresh := new(*p)
	if takesWeights {
		sum.Bias = 0
		fresh = withWorths(formula.WithTree(p, lang.EFI, sum.Node()), map[string][]string{lang.EFI: worths})
	} else if weight := sum.Terms[0].Weight; weight > 0 {
		calibration.Gain = portable.Round(calibration.Gain*weight, 3)
		calibration.Valley = portable.Round(calibration.Valley/weight, 3)
		calibration.Extent = portable.Round(calibration.Extent/weight, 3)
	} else {
		return nil, errors.New("its map is lower on the targets than elsewhere")
	}
	fresh.Calibrate(calibration)
	return fresh, nil
}

func refitOutliner(ctx context.Context, c Config, p *lang.Program) (*lang.Program, error) {
	o := &outliner{core: core{Config: c}, style: styleOf(c.Train.Set, c.Aim)}
	goals, err := o.goalsOf(p)
	if err != nil {
		return nil, err
	}
	if err := o.load(ctx, len(goals)); err != nil {
		return nil, err
	}
	return o.refitted(ctx, p, goals)
}

// goalsOf returns the goal of each of a program's trees that gives a class or its cores.
func (o *outliner) goalsOf(p *lang.Program) (map[string]goal, error) {
	goals := map[string]goal{}
	for _, tree := range p.Outputs() {
		if o.style.indexOf(tree.Class.Name) < 0 {
			names := lists.Map(o.style.classes, func(c classStyle) string { return strconv.Quote(c.Name) })
			have := text.List(names, "and")
			return nil, fmt.Errorf("it has the class %q, and the labels have only %s", tree.Class.Name, have)
		}
		goals[tree.Name] = goal{class: tree.Class.Name}
		if lang.IsPixelTree(tree.Class.Cores) {
			goals[tree.Class.Cores] = goal{tree.Class.Name, true}
		}
	}
	return goals, nil
}

// refitted fits the trees that have goals. The drafts keep their weights, and the search its state.
func (o outliner) refitted(ctx context.Context, p *lang.Program, goals map[string]goal) (*lang.Program, error) {
	o.stage = &stage{examples: &examples{batches: o.newBatches(), pixels: []pixel{}}}
	worths := map[string][]string{}
	for _, tree := range p.Trees {
		if goal, ok := goals[tree.Name]; ok {
			sum, own, err := o.refitTree(ctx, p, tree, goal)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", tree.Name, err)
			}
			p = formula.WithTree(p, tree.Name, sum.Node())
			worths[tree.Name] = own
		}
	}
	for _, tree := range p.Outputs() {
		var err error
		p, err = o.recalibrated(ctx, p, tree)
		if err != nil {
			return nil, err
		}
	}
	return withWorths(p, worths), nil
}

// logOddsOf returns, for each canvas, the log-odds of a tree that gives a chance.
func (o *outliner) logOddsOf(ctx context.Context, p *lang.Program, tree string) ([]ops.Map, error) {
	sum := formula.Read(p, p.Tree(tree))
	if !sum.Chance { // a hand-written map in 0..1
		const steepness = 8
		whole := formula.Term{Weight: steepness, Factors: []*lang.Node{lang.Sym(tree)}}
		sum = formula.Sum{Bias: -steepness / 2, Terms: []formula.Term{whole}}
	}
	sum.Chance = false
	o.context = p
	maps := make([]ops.Map, len(o.canvases))
	err := o.evaluate(ctx, []*lang.Node{newView(sum.Node(), 1)}, o.batches, func(i, _ int, v plan.Value) {
		maps[i] = v.Clone()
	})
	return maps, err
}

func (o *outliner) refitTree(
	ctx context.Context, p *lang.Program, tree lang.Tree, g goal,
) (formula.Sum, []string, error) {
	present, err := o.logOddsOf(ctx, p, tree.Name)
	if err != nil {
		return formula.Sum{}, nil, err
	}
	truths := make([][]truth, len(o.canvases))
	for i, c := range o.canvases {
		truths[i] = []truth{newTruth(c.weights(g, o.style), present[i])}
	}
	shares := mass{target: 0.2, ground: 0.3, difficulty: 0.5}
	pixels, problems, err := drawPoints(ctx, evolve.Stream(0, 0, 0), truths, 2*pointsPerGoal, shares)
	if err != nil {
		return formula.Sum{}, nil, err
	}
	o.pixels = pixels
	o.layout = *problems[0]
	r, err := o.newRefitting(ctx, formula.Read(p, tree.Body))
	if err != nil {
		return formula.Sum{}, nil, err
	}
	l := o.newLearner(problems[0])
	sum, worths := r.weighted(l, r.fit(l))
	sum.Bias = roundTo(sum.Bias, 1)
	sum.Chance = true
	return sum, worths, nil
}

// recalibrated returns the program with new settings for one class, and the biases that go with them.
func (o *outliner) recalibrated(ctx context.Context, p *lang.Program, tree lang.Tree) (*lang.Program, error) {
	if o.style.strokes { // as in [outliner.calibrate]
		return p, nil
	}
	points, err := o.logOddsOf(ctx, p, tree.Name)
	if err != nil {
		return nil, err
	}
	cores := make([]ops.Map, len(points))
	if tree.Class.Cores != "" {
		cores, err = o.logOddsOf(ctx, p, tree.Class.Cores)
		if err != nil {
			return nil, err
		}
	}
	best, err := o.calibrateClass(ctx, *tree.Class, points, cores)
	if err != nil {
		return nil, err
	}
	for name, shift := range map[string]float64{tree.Name: best.shift, tree.Class.Cores: best.coreShift} {
		if lang.IsPixelTree(name) {
			sum := formula.Read(p, p.Tree(name))
			sum.Bias = roundTo(sum.Bias+shift, 1)
			p = formula.WithTree(p, name, sum.Node())
		}
	}
	trees := slices.Clone(p.Trees)
	trees[slices.IndexFunc(trees, func(t lang.Tree) bool { return t.Name == tree.Name })].Class = &best.class
	p.SetTrees(trees)
	return p, nil
}
