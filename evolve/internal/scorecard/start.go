package scorecard

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/lists"
	"dorsal/internal/formula"
	"dorsal/lang"
	"dorsal/ops"
)

// rulesOf returns the terms of a finder or a model as rules, which are yet to be measured.
func (c Config) rulesOf(p *lang.Program) (rules []rule, err error) {
	if p.IsOutliner() {
		return nil, errors.New("it is an outliner, and this run breeds a finder")
	}
	for _, term := range formula.Read(p, p.Body).Terms {
		r := ruleOf(term, p, func(n *lang.Node) *lang.Node { return withViewsOf(n, p) })
		if err := c.finderOf(card{rules: []rule{r}, Model: fit.Model{Weights: []float64{0, 1}}}).Check(); err != nil {
			return nil, fmt.Errorf("the run's sets do not allow all of %s", term.Value())
		}
		rules = append(rules, r)
	}
	return rules, nil
}

func linearRule(n *lang.Node) rule {
	return rule{{measurement: newMeasurement(n), to: 1, linear: true}}
}

// ruleOf returns a term as a rule. A product of ramps with their ends written out keeps them,
// and any other term is one linear factor. view turns a part of the term into a measurement.
func ruleOf(term formula.Term, p *lang.Program, view func(*lang.Node) *lang.Node) (r rule) {
	for _, n := range term.Factors {
		if !isPlainRamp(n, p) {
			return linearRule(view(term.Value()))
		}
		r = append(r, factor{measurement: newMeasurement(view(n.Items[1])), from: n.Items[2].Number, to: n.Items[3].Number})
	}
	return r
}

func isPlainRamp(n *lang.Node, p *lang.Program) bool {
	if n.Head() != "ramp" || p.Uses.Find("ramp") != nil || p.Sets == nil {
		return false
	}
	from, to := n.Items[2], n.Items[3]
	return from.Kind == lang.NumberNode && to.Kind == lang.NumberNode && from.Number != to.Number
}

// withViewsOf returns an expression of a program's formula with a view in place
// of each terminal. All of a model's expression is one tree.
func withViewsOf(n *lang.Node, p *lang.Program) *lang.Node {
	if p.Sets == nil {
		return newView(withoutNames(n, p), ops.CellLevel)
	}
	return rewritten(n, func(n *lang.Node) *lang.Node {
		kind, dimension, ok := lang.SplitView(n.Name())
		if !ok || p.Visual(dimension) == nil {
			return nil
		}
		tree := withoutNames(p.Visual(dimension), p)
		switch kind {
		case "CM":
			return lang.Call("conspicuity", tree)
		case "CS":
			return lang.Call("contrast", tree)
		}
		return newView(tree, ops.CellLevel)
	})
}

// withoutNames returns a tree with the body of each earlier EVO_ tree that it names written out.
func withoutNames(n *lang.Node, p *lang.Program) *lang.Node {
	return rewritten(n, func(n *lang.Node) *lang.Node {
		if n.Kind != lang.SymbolNode || lang.IsPixelTree(n.Text) || p.Named(n.Text) == nil {
			return nil
		}
		return withoutNames(p.Named(n.Text), p)
	})
}

// measured returns those of some rules that vary, with their values.
func (s *stage) measured(ctx context.Context, rules []rule) ([]rule, error) {
	sums, err := s.measuredAll(ctx, [][]rule{rules})
	if err != nil {
		return nil, err
	}
	return sums[0], nil
}

// measuredAll is [stage.measured] for the rules of several sums, in one pass over the photos.
func (s *stage) measuredAll(ctx context.Context, sums [][]rule) ([][]rule, error) {
	known := interner{}
	intern := func(f factor) factor {
		f.measurement = known.of(f.Node)
		return f
	}
	sums = lists.Map(sums, func(rules []rule) []rule {
		return lists.Map(rules, func(r rule) rule { return lists.Map(r, intern) })
	})
	if err := s.measure(ctx, known.all()); err != nil {
		return nil, err
	}
	return lists.Map(sums, s.varying), nil
}

// varying returns the rules whose measurements all vary. Each linear factor is scaled
// to about the spread of a ramp, so that one penalty on the weights suits both.
func (s *stage) varying(rules []rule) (varying []rule) {
	const deviations = 4
	for _, r := range rules {
		if slices.ContainsFunc(r, func(f factor) bool { return !f.varies() }) {
			continue
		}
		if f := &r[0]; f.linear {
			mean, spread := s.layout.Moments(f.values)
			f.from = mean
			f.to = mean + float64(deviations*math.Max(spread, 1e-30))
		}
		varying = append(varying, r)
	}
	return varying
}

// resume gives a learner that has no rule some that are measured, with weights that suit them.
func (l *learner) resume(rng *rand.Rand, rules []rule) {
	const points = 10_000
	l.rules = rules
	for range rules {
		l.Model = l.With()
	}
	for range 2 { // the second sample is drawn where the first fit is wrong
		l.card = l.subsample(rng, func(int) bool { return true }, points).fit(l.card, 8).card()
	}
	l.pool = toFront(l.pool, measurementsOf(rules))
}

// adopt gives each learner the rules that a user chose, as far as they earn a place.
func (s *stage) adopt(ctx context.Context, rules []rule) error {
	rules, err := s.measured(ctx, rules)
	if err != nil {
		return err
	}
	for _, l := range s.learners {
		f := l.fit(l.card, 5)
		for _, r := range rules {
			f = l.with(f, r, 8)
		}
		l.card = l.pruned(f).card()
		l.pool = toFront(l.pool, measurementsOf(rules))
	}
	return nil
}
