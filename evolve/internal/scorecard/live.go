package scorecard

import (
	"context"
	"errors"
	"slices"

	"dorsal/evolve"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
	"dorsal/internal/formula"
	"dorsal/lang"
)

// A Live search is an outliner's that goes on while its labels change. Its zero value has no labels yet.
type Live struct {
	search *outliner
	first  *breeder // of the first stage
	// edited is a user's program. Until the search goes on, new labels change only its weights.
	edited  *lang.Program
	adopted *lang.Program // the latest such, whose terms may live on
}

// declared returns a configuration with the sets and the definitions that the user's terms need.
func (l *Live) declared(c Config) Config {
	if l.adopted != nil && l.adopted.Sets != nil {
		c.Sets = l.adopted.Sets
		c.Uses = l.adopted.Uses
	}
	return c
}

// keepClassSettings gives a search on strokes, which cannot choose them, the user's settings for objects.
func (l *Live) keepClassSettings(o *outliner) {
	if l.adopted == nil || !o.style.strokes {
		return
	}
	o.style.classes = slices.Clone(o.style.classes)
	for _, own := range l.adopted.Classes() {
		if i := o.style.indexOf(own.Name); i >= 0 {
			class := &o.style.classes[i]
			class.LeastArea = own.LeastArea
			class.Threshold = own.Threshold
			class.FillHoles = own.FillHoles
		}
	}
}

// ErrNoGround is the error for labels that call every labelled pixel a target of one class.
var ErrNoGround = errors.New("every labelled pixel is of one class: label some of the ground too")

var errNoLabels = errors.New("nothing is labelled yet")

// Relabel begins again on new labels, and returns the first stage's rules with weights that suit them.
// After an error the search is as it was.
func (l *Live) Relabel(ctx context.Context, c Config) (*lang.Program, error) {
	var b *breeder
	if l.search != nil && l.search.hasPhotosOf(c) {
		b = l.first
	}
	next, err := newOutliner(ctx, l.declared(c), b)
	if err != nil {
		return nil, err
	}
	l.keepClassSettings(next)
	p, err := l.carryTo(ctx, next)
	if err != nil {
		next.lease.Release()
		return nil, err
	}
	if l.search != nil {
		l.search.lease.Release()
	}
	l.search = next
	l.first = next.breeder
	return p, nil
}

func (o *outliner) hasPhotosOf(c Config) bool {
	return o.Input == c.Input && slices.Equal(photoNames(o.Config), photoNames(c))
}

func photoNames(c Config) (names []string) {
	for _, item := range c.Train.Set.Items {
		names = append(names, item.Name)
	}
	return names
}

func (l *Live) carryTo(ctx context.Context, next *outliner) (*lang.Program, error) {
	if slices.ContainsFunc(next.learners, func(l *learner) bool { return !l.HasBackground() }) {
		return nil, ErrNoGround
	}
	if l.edited != nil && l.edited.Size == next.Size && l.edited.Range == next.Range {
		goals, err := next.goalsOf(l.edited)
		if err == nil && len(l.edited.Outputs()) == len(next.style.classes) {
			return next.refitted(ctx, l.edited, goals)
		}
	}
	if err := next.resume(ctx, l.rules(next)); err != nil {
		return nil, err
	}
	l.edited = nil
	return next.sketch(ctx)
}

// rules returns those to go on from, by goal: the user's, or else the first stage's.
func (l *Live) rules(next *outliner) map[goal][]rule {
	if l.edited != nil {
		return firstRulesOf(l.edited)
	}
	rules := map[goal][]rule{}
	if l.search == nil || l.search.Range != next.Range { // thresholds hold for one range
		return rules
	}
	stages := append(slices.Clip(l.search.saved), l.search.save().Learners)
	for g, saved := range stages[0] {
		rules[l.search.goals[g]] = saved.rules(interner{})
	}
	return rules
}

// firstRulesOf returns, for each of an outliner's goals, the terms that measure
// only the photo: its own, and those of the draft that it leans on most.
func firstRulesOf(p *lang.Program) map[goal][]rule {
	rules := map[goal][]rule{}
	for _, tree := range p.Outputs() {
		rules[goal{class: tree.Class.Name}] = photoRules(p, tree.Name)
		if lang.IsPixelTree(tree.Class.Cores) {
			rules[goal{tree.Class.Name, true}] = photoRules(p, tree.Class.Cores)
		}
	}
	return rules
}

func photoRules(p *lang.Program, tree string) (rules []rule) {
	onPixels := func(n *lang.Node) *lang.Node { return newView(withoutNames(n, p), 1) }
	var drafts []string
	for _, term := range formula.Read(p, p.Tree(tree)).Terms {
		parts := slices.Collect(withoutNames(term.Value(), p).All())
		if i := slices.IndexFunc(parts, isDraft); i >= 0 {
			drafts = append(drafts, parts[i].Text)
			continue
		}
		rules = append(rules, ruleOf(term, p, onPixels))
	}
	if len(drafts) > 0 {
		rules = append(rules, photoRules(p, drafts[0])...)
	}
	return rules
}

// resume gives each learner some rules, with new weights and thresholds. One that gets none has a short search.
func (o *outliner) resume(ctx context.Context, rules map[goal][]rule) error {
	given, err := o.measuredAll(ctx, lists.Map(o.goals, func(g goal) []rule { return rules[g] }))
	if err != nil {
		return err
	}
	before := o.progress()
	err = parallel.For(ctx, len(o.learners), func(_, g int) error {
		o.learners[g].resume(evolve.Stream(o.Seed, 0, 1+g), given[g])
		return nil
	})
	if err == nil && slices.ContainsFunc(o.learners, func(l *learner) bool { return len(l.rules) == 0 }) {
		err = o.tryBands(ctx)
	}
	if err != nil {
		o.setProgress(before)
	}
	return err
}

// tryBands runs a round on little more than the bands themselves, which is enough for a first overlay.
func (o *outliner) tryBands(ctx context.Context) error {
	const trees = 4
	r := o.round(nil, share{generation: 1, trees: trees})
	r.given = lists.Map(o.breeder.bands, func(band *lang.Node) *measurement { return newMeasurement(newView(band, 1)) })
	for i := range r.efforts {
		r.efforts[i].moves = 3
	}
	after, err := r.run(ctx, evolve.Stream(o.Seed, 0, 0))
	if err == nil {
		o.setProgress(after)
	}
	return err
}

// sketch returns the program as it stands, with its words but with no calibration.
func (o *outliner) sketch(ctx context.Context) (*lang.Program, error) {
	cards, err := o.finishStage(ctx)
	if err != nil {
		return nil, err
	}
	return o.program(cards, o.plainClasses()).Effective(), nil
}

// Adopt has the search go on from a program that a user has edited.
func (l *Live) Adopt(p *lang.Program) {
	if p.IsOutliner() {
		l.edited = p
		l.adopted = p
	}
}

// Improve runs a generation, and returns the program as it then stands. After the given number it is calibrated.
func (l *Live) Improve(ctx context.Context, generations int) (p *lang.Program, more bool, err error) {
	if l.search == nil {
		return nil, false, errNoLabels
	}
	if l.edited != nil {
		if err := l.resumeEdited(ctx); err != nil {
			return nil, true, err
		}
	}
	o := l.search
	if o.generation < generations {
		if err := o.Step(ctx); err != nil {
			return nil, true, err
		}
	}
	if o.generation < generations {
		p, err = o.sketch(ctx)
		return p, true, err
	}
	result, err := o.Result(ctx)
	if err != nil {
		return nil, true, err
	}
	return result.Program.Effective(), false, nil
}

func (l *Live) resumeEdited(ctx context.Context) error {
	o := *l.search
	o.drafts = nil
	o.saved = nil
	o.generation = 0
	o.Config = l.declared(o.Config)
	l.keepClassSettings(&o)
	if err := o.begin(ctx, l.first); err != nil {
		return err
	}
	if err := o.resume(ctx, firstRulesOf(l.edited)); err != nil {
		return err
	}
	l.search = &o
	l.edited = nil
	return nil
}

// CrossValidate returns the mean Dice of a program's classes on the labelled pixels, each
// under weights that were fitted without it. The terms are taken as given, and may have seen it.
func (l *Live) CrossValidate(ctx context.Context, p *lang.Program) (float64, error) {
	o := l.search
	switch {
	case o == nil:
		return 0, errNoLabels
	case !p.IsOutliner():
		return 0, errors.New("only an outliner can be scored on painted labels")
	case p.Size != o.Size || p.Range != o.Range:
		return 0, errors.New("its :size or :range is not the one that these labels are learnt at")
	}
	if _, err := o.goalsOf(p); err != nil {
		return 0, err
	}
	s := &stage{examples: new(*o.examples)}
	s.context = p
	var sums [][]rule
	for _, tree := range p.Outputs() {
		terms := formula.Read(p, tree.Body).Terms
		sums = append(sums, lists.Map(terms, func(t formula.Term) rule { return linearRule(t.Value()) }))
	}
	sums, err := s.measuredAll(ctx, sums)
	if err != nil {
		return 0, err
	}
	scores := make([]float64, len(sums))
	err = parallel.For(ctx, len(sums), func(_, i int) error {
		g := slices.Index(o.goals, goal{class: p.Outputs()[i].Class.Name})
		scores[i] = o.heldOutDice(o.learners[g].Problem, sums[i])
		return nil
	})
	return lists.Sum(scores) / float64(len(o.style.classes)), err
}

func (o *outliner) heldOutDice(problem *fit.Problem, rules []rule) float64 {
	foldOf := o.pointFolds(problem)
	var total overlap
	for fold := range mostFolds {
		l := o.newLearner(problem.Keeping(func(photo, point int) bool { return foldOf(photo, point) != fold }))
		l.resume(evolve.Stream(0, 0, fold), rules)
		unseen := problem.Keeping(func(photo, point int) bool { return foldOf(photo, point) == fold })
		total.add(unseen, l.logOdds(l.card))
	}
	return total.dice()
}

// pointFolds deals whole photos out in turn. Where too few hold a target, it deals out squares of them.
func (o *outliner) pointFolds(problem *fit.Problem) func(photo, point int) int {
	const side = 32
	turns := make([]int, len(problem.Photos))
	withTarget := 0
	for i, photo := range problem.Photos {
		turns[i] = i
		if lists.Sum(photo.Target) > 0 {
			turns[i] = withTarget
			withTarget++
		}
	}
	if withTarget >= mostFolds {
		return func(photo, _ int) int { return turns[photo] % mostFolds }
	}
	return func(_, point int) int { return int(o.pixels[point].x/side+o.pixels[point].y/side) % mostFolds }
}
