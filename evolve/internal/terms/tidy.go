package terms

import (
	"cmp"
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
	switch name := n.Head(); {
	case (name == "abs" || name == "positive") && isUnsigned(items[1]),
		(name == "min" || name == "max") && items[1].Equal(items[2]):
		return items[1]
	case (name == "sq" || name == "sqrt" || name == "log2" || name == "abs") && (items[1].Head() == "abs" || items[1].Head() == "neg"):
		return lang.Call(name, items[1].Items[1])
	}
	return lang.Group(items...)
}

func isUnsigned(n *lang.Node) bool {
	switch n.Name() {
	case "I_rg", "I_by":
		return false
	case "abs", "sq", "sqrt", "exp", "positive", "|+|", "|-|", ">", "gabor", "stentiford", "conspicuity", "contrast":
		return true
	case "G1", "G2", "blur", "dilate", "erode", "level", "min", "max", "*", "+", "/":
		return !slices.ContainsFunc(mapArguments(n), func(arg *lang.Node) bool { return !isUnsigned(arg) }) &&
			!slices.ContainsFunc(n.Args(), func(arg *lang.Node) bool { return arg.Number < 0 })
	}
	return lang.IsBand(n.Name())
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
	cost += effort(n) / float64(int(1)<<(2*level-2))
	if n.Head() == "reduce" {
		level++
	}
	return lang.Group(items...), level, cost
}

// effort is about how many pointwise passes a call takes.
func effort(call *lang.Node) float64 {
	size := call.Items[len(call.Items)-1].Number
	switch call.Head() {
	case "reduce":
		return 0 // the view would make it anyway
	case "G1", "D_x", "D_y", "exp", "log2":
		return 3
	case "dilate", "erode":
		return 1 + float64(1.5*cmp.Or(size, 2))
	case "D_xx", "D_yy", "D_xy", "G2":
		return 6
	case "detail", "relative":
		return 1 + float64(3*cmp.Or(size, 2))
	case "blur":
		return 4 * cmp.Or(size, 4)
	case "gabor":
		return 50
	}
	return 1
}
