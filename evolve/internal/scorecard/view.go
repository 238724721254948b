package scorecard

import (
	"slices"

	"dorsal/lang"
)

// A view is a tree as the formula reads it. Where a script has a terminal such as VM_red or EVO_red, a
// measurement has a call that means the same and holds the tree itself: (level TREE 5) or (level TREE 1).

func newView(tree *lang.Node, level int) *lang.Node {
	return lang.Call("level", tree, lang.Num(float64(level)))
}

// viewKinds are the terminals that each operator stands for in a finder.
var viewKinds = map[string]string{"level": "VM", "contrast": "CS", "conspicuity": "CM"}

func isView(n *lang.Node) bool { return viewKinds[n.Head()] != "" }

// rewritten returns an expression with each outermost node that change gives a replacement for replaced.
func rewritten(n *lang.Node, change func(*lang.Node) *lang.Node) *lang.Node {
	if replacement := change(n); replacement != nil {
		return replacement
	}
	if n.Kind != lang.ListNode {
		return n
	}
	items := slices.Clone(n.Items)
	for i := range items {
		items[i] = rewritten(items[i], change)
	}
	return lang.Group(items...)
}

// withViews returns an expression with each view replaced by what change makes of it.
func withViews(n *lang.Node, change func(view *lang.Node) *lang.Node) *lang.Node {
	return rewritten(n, func(n *lang.Node) *lang.Node {
		if !isView(n) {
			return nil
		}
		return change(n)
	})
}

// views returns an expression's outermost views, from the left.
func views(n *lang.Node) (found []*lang.Node) {
	if isView(n) {
		return []*lang.Node{n}
	}
	for _, arg := range n.Args() {
		found = append(found, views(arg)...)
	}
	return found
}
