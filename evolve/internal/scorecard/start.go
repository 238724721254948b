package scorecard

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/lists"
	"dorsal/internal/formula"
	"dorsal/lang"
	"dorsal/ops"
)

// rulesOf returns the terms of a finder or a model as rules, which are yet to be measured.
// A product of ramps keeps them, and any other term is one linear factor.
func (c Config) rulesOf(p *lang.Program) (rules []rule, err error) {
	if p.IsOutliner() {
		return nil, errors.New("it is an outliner, and this run breeds a finder")
	}
	for _, term := range formula.Read(p, p.Body).Terms {
		r := rampsOf(term, p)
		if r == nil {
			r = linearRule(withViewsOf(term.Value(), p))
		}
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

// rampsOf returns nil unless every factor of a term is a ramp with its ends written out.
func rampsOf(term formula.Term, p *lang.Program) (r rule) {
	for _, n := range term.Factors {
		if n.Head() != "ramp" || p.Uses.Find("ramp") != nil || p.Sets == nil {
			return nil
		}
		from, to := n.Items[2], n.Items[3]
		if from.Kind != lang.NumberNode || to.Kind != lang.NumberNode || from.Number == to.Number {
			return nil
		}
		r = append(r, factor{measurement: newMeasurement(withViewsOf(n.Items[1], p)), from: from.Number, to: to.Number})
	}
	return r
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

// measured returns those of some rules that vary, with their values. Each linear factor is
// scaled to about the spread of a ramp, so that one penalty on the weights suits both.
func (s *stage) measured(ctx context.Context, rules []rule) (varying []rule, err error) {
	const deviations = 4
	known := interner{}
	rules = lists.Map(rules, func(r rule) rule {
		return lists.Map(r, func(f factor) factor {
			f.measurement = known.of(f.Node)
			return f
		})
	})
	if err := s.measure(ctx, known.all()); err != nil {
		return nil, err
	}
	for _, r := range rules {
		if slices.ContainsFunc(r, func(f factor) bool { return !f.varies() }) {
			continue
		}
		if f := &r[0]; f.linear {
			mean, deviation := s.layout.Moments(f.values)
			f.from = mean
			f.to = mean + float64(deviations*math.Max(deviation, 1e-30))
		}
		varying = append(varying, r)
	}
	return varying, nil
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
