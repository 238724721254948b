package terms

import (
	"math/rand/v2"
	"slices"

	"dorsal/evolve"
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

// favour is how often a function is drawn beside the others. Those that
// only rescale or shift, which a weight does anyway, are drawn little or never.
func favour(name string) float64 {
	switch name {
	case "half", "stretch", "x-position", "y-position", "fade", "promote", "compete", "EQ", "<":
		return 0
	case "complement", "neg", "exp", "log2", "|+|", "D_xx", "D_yy":
		return 0.4
	case "-", "*", "min", "positive", "abs", "dilate", "erode":
		return 2
	}
	if lang.FindOperator(name) == nil {
		return 2 // the user added it for a reason
	}
	return 1
}

func (p *palette) function(rng *rand.Rand, arity int) (evolve.Function, bool) {
	fitting := slices.DeleteFunc(slices.Clone(p.functions), func(f evolve.Function) bool { return arity > 0 && f.Arity != arity })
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
	return slices.DeleteFunc(slices.Clone(call.Args()), func(arg *lang.Node) bool { return arg.IsLiteral() || arg.Kind == lang.KeywordNode })
}

// wrap makes n an argument of a new call.
func (p *palette) wrap(rng *rand.Rand, n *lang.Node, other func() *lang.Node) *lang.Node {
	f, ok := p.function(rng, 0)
	if !ok {
		return other()
	}
	args := []*lang.Node{n}
	for len(args) < f.Arity {
		switch {
		case takesNumber(f.Name) && rng.IntN(3) == 0:
			u := rng.Float64() // squared, to favour small numbers
			args = append(args, lang.Num(rounded(0.01+float64(u*u), 2)))
		default:
			args = append(args, other())
		}
	}
	if f.Arity == 2 && args[1].Kind != lang.NumberNode && rng.IntN(2) == 0 {
		args[0], args[1] = args[1], args[0]
	}
	if f.Name == "gabor" {
		args = append(args, lang.Key("angle"), lang.Num(float64(30*rng.IntN(6))))
	}
	return lang.Call(f.Name, args...)
}

func takesNumber(function string) bool {
	return slices.Contains([]string{"-", "|-|", "min", "max", ">"}, function)
}

// adjust changes a call's number or its size, or else its function.
func (p *palette) adjust(rng *rand.Rand, call *lang.Node) *lang.Node {
	items, last := slices.Clone(call.Items), call.Items[len(call.Items)-1]
	switch name := call.Head(); {
	case (name == "dilate" || name == "erode") && rng.IntN(3) > 0:
		return lang.Call(name, items[1], lang.Num(evolve.Pick(rng, []float64{1, 3, 5})))
	case (name == "blur" || name == "detail" || name == "relative") && rng.IntN(2) > 0:
		return lang.Call(name, items[1], lang.Num(evolve.Pick(rng, []float64{1, 3, 5, 8})))
	case last.Kind == lang.NumberNode && takesNumber(name):
		items[len(items)-1] = lang.Num(rounded(last.Number*(0.5+float64(rng.Float64())), 2))
		return lang.Group(items...)
	}
	args := mapArguments(call)
	if f, ok := p.function(rng, len(args)); ok {
		return lang.Call(f.Name, args...)
	}
	return call
}
