package terms

import (
	"slices"

	"dorsal/lang"
)

// simplify drops the steps that change nothing.
func simplify(n *lang.Node) *lang.Node {
	if n.Kind != lang.ListNode {
		return n
	}
	items := slices.Clone(n.Items)
	for i := range items {
		items[i] = simplify(items[i])
	}
	switch op := lang.OperatorFacts(n.Head()); {
	case op.Rectifies && isUnsigned(items[1]), op.Idempotent && items[1].Equal(items[2]):
		return items[1]
	case op.Even && lang.OperatorFacts(items[1].Head()).KeepsMagnitude:
		return lang.Call(op.Name, items[1].Items[1])
	}
	return lang.Group(items...)
}

// isUnsigned reports whether a map is known never to be below zero.
func isUnsigned(n *lang.Node) bool {
	switch lang.OperatorFacts(n.Name()).Sign {
	case lang.NonNegative:
		return true
	case lang.SignOfArguments:
		return !slices.ContainsFunc(mapArguments(n), func(arg *lang.Node) bool { return !isUnsigned(arg) }) &&
			!slices.ContainsFunc(n.Args(), func(arg *lang.Node) bool { return arg.Number < 0 })
	}
	band, ok := lang.FindBand(n.Name())
	return ok && !band.Signed
}

// aligned reduces the finer arguments of each call to the level of the coarsest.
// It returns the tree's level, and its cost in pointwise passes over the image.
func aligned(n *lang.Node) (tree *lang.Node, level int, cost float64) {
	if n.Kind != lang.ListNode {
		if n.Kind == lang.SymbolNode {
			level = 1
		}
		return n, level, 0
	}
	items, levels := slices.Clone(n.Items), make([]int, len(n.Items))
	for i := 1; i < len(items); i++ {
		var own float64
		items[i], levels[i], own = aligned(items[i])
		cost += own
	}
	level = max(1, slices.Max(levels))
	for i := range items {
		for ; levels[i] > 0 && levels[i] < level; levels[i]++ {
			items[i] = lang.Call("reduce", items[i])
		}
	}
	if op := lang.OperatorFacts(n.Head()); op.Coarsens {
		level++ // at no cost, since the view would reduce the map anyway
	} else {
		cost += op.CostOf(n) / float64(int(1)<<(2*level-2))
	}
	return lang.Group(items...), level, cost
}
