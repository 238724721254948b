package terms

import (
	"math/rand/v2"
	"slices"

	"dorsal/evolve"
	"dorsal/internal/base/portable"
	"dorsal/lang"
)

// A palette makes and varies expressions of one level: trees of pixels, or terms of cells.
type palette struct {
	functions []evolve.Function
	terminals []*lang.Node
	role      lang.Role
	isLeaf    func(n *lang.Node) bool
}

// allows reports whether the role has every name that an expression uses.
func (p *palette) allows(n *lang.Node) bool {
	switch name := n.Name(); {
	case name == "" || kindOf(n) != "":
		return true
	case n.Kind == lang.SymbolNode:
		return slices.Contains(p.role.Leaves, name)
	case !slices.Contains(p.role.Functions, name) && !p.role.IsTerminal(n):
		return false
	}
	return !slices.ContainsFunc(n.Args(), func(arg *lang.Node) bool { return !p.allows(arg) })
}

// favour is how often a function is drawn beside the others.
func favour(name string) float64 {
	if op := lang.FindOperator(name); op != nil {
		return op.Drawn.Weight()
	}
	return lang.Often.Weight() // the user added it for a reason
}

func (p *palette) function(rng *rand.Rand, arity int) (evolve.Function, bool) {
	misfits := func(f evolve.Function) bool { return arity > 0 && f.Arity != arity }
	fitting := slices.DeleteFunc(slices.Clone(p.functions), misfits)
	if len(fitting) == 0 {
		return evolve.Function{}, false
	}
	return fitting[evolve.Spin(rng, len(fitting), func(i int) float64 { return favour(fitting[i].Name) })], true
}

// edit returns an expression with one of its maps replaced by what change makes of it.
func (p *palette) edit(rng *rand.Rand, n *lang.Node, change func(*lang.Node) *lang.Node) *lang.Node {
	points := evolve.Points(n, p.isLeaf)
	point := evolve.Pick(rng, points)
	if rng.IntN(4) == 0 {
		point = points[0]
	}
	return point.Graft(n, change(point.Subtree))
}

// grow returns a terminal under a few functions. Most are first reduced, to see further at less cost.
func (p *palette) grow(rng *rand.Rand, other func() *lang.Node) *lang.Node {
	tree, steps, reductions := evolve.Pick(rng, p.terminals), rng.IntN(5), evolve.Pick(rng, []int{0, 1, 1, 2})
	for range steps {
		for ; reductions > 0 && slices.Contains(p.role.Functions, "reduce") && rng.IntN(3) > 0; reductions-- {
			tree = lang.Call("reduce", tree)
		}
		tree = p.wrap(rng, tree, other)
	}
	return tree
}

// vary returns an expression one small step from n. other supplies maps to join it with.
func (p *palette) vary(rng *rand.Rand, n *lang.Node, other func() *lang.Node) *lang.Node {
	return p.edit(rng, n, func(part *lang.Node) *lang.Node {
		switch step := rng.IntN(10); {
		case step < 4:
			return p.wrap(rng, part, other)
		case p.isLeaf(part) || step == 4 || len(mapArguments(part)) == 0:
			return other()
		case step < 7:
			return p.adjust(rng, part)
		case step < 9:
			return evolve.Pick(rng, mapArguments(part))
		}
		return p.wrap(rng, evolve.Pick(rng, mapArguments(part)), other)
	})
}

func mapArguments(call *lang.Node) []*lang.Node {
	return slices.DeleteFunc(slices.Clone(call.Args()), func(arg *lang.Node) bool {
		return arg.IsLiteral() || arg.Kind == lang.KeywordNode
	})
}

// wrap makes n an argument of a new call.
func (p *palette) wrap(rng *rand.Rand, n *lang.Node, other func() *lang.Node) *lang.Node {
	f, ok := p.function(rng, 0)
	if !ok {
		return other()
	}
	op := lang.OperatorFacts(f.Name)
	if op.Tuning != nil && op.Tuning.AtCreation {
		return op.Tuned(n, evolve.Pick(rng, op.Tuning.Values))
	}
	args := []*lang.Node{n}
	for len(args) < f.Arity {
		switch {
		case op.TakesConstant && rng.IntN(3) == 0:
			u := rng.Float64() // squared, to favour small numbers
			args = append(args, lang.Num(portable.Round(0.01+float64(u*u), 2)))
		default:
			args = append(args, other())
		}
	}
	if f.Arity == 2 && args[1].Kind != lang.NumberNode && rng.IntN(2) == 0 {
		args[0], args[1] = args[1], args[0]
	}
	return lang.Call(f.Name, args...)
}

// adjust changes a call's number or its size, or else its function.
func (p *palette) adjust(rng *rand.Rand, call *lang.Node) *lang.Node {
	op := lang.OperatorFacts(call.Head())
	last := call.Items[len(call.Items)-1]
	switch {
	case op.Tuning != nil && op.Tuning.Odds > 0 && rng.IntN(op.Tuning.Odds+1) > 0:
		return op.Tuned(call.Items[1], evolve.Pick(rng, op.Tuning.Values))
	case last.Kind == lang.NumberNode && op.TakesConstant:
		items := slices.Clone(call.Items)
		items[len(items)-1] = lang.Num(portable.Round(last.Number*(0.5+float64(rng.Float64())), 2))
		return lang.Group(items...)
	}
	args := mapArguments(call)
	if f, ok := p.function(rng, len(args)); ok {
		return lang.Call(f.Name, args...)
	}
	return call
}
