package terms

import (
	"slices"

	"dorsal/lang"
)

// A term is one summand of the formula, without its weight. Where the EFI would have a
// terminal such as VM_a, it has a view: a call that holds the tree itself.
type term struct {
	*lang.Node
	text string
}

func newTerm(n *lang.Node) term { return term{n, n.String()} }

// newView returns "VM", "CS" or "CM" of a tree, written with the operator that means the same.
func newView(kind string, tree *lang.Node) *lang.Node {
	switch kind {
	case "CM":
		return lang.Call("conspicuity", tree)
	case "CS":
		return lang.Call("contrast", tree)
	}
	return lang.Call("level", tree, lang.Num(5))
}

// kindOf returns the kind of a view, and "" for any other node.
func kindOf(n *lang.Node) string {
	switch n.Head() {
	case "conspicuity":
		return "CM"
	case "contrast":
		return "CS"
	case "level":
		return "VM"
	}
	return ""
}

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
		if kindOf(n) == "" {
			return nil
		}
		return change(n)
	})
}

// withTrees returns an expression of a program's EFI with a view in place of each terminal.
func withTrees(n *lang.Node, p *lang.Program) *lang.Node {
	return rewritten(n, func(n *lang.Node) *lang.Node {
		if kind, dimension, ok := lang.SplitView(n.Name()); ok && p.Visual(dimension) != nil {
			return newView(kind, p.Visual(dimension))
		}
		return nil
	})
}

// views returns an expression's distinct views, from the left.
func views(n *lang.Node) (found []*lang.Node) {
	withViews(n, func(view *lang.Node) *lang.Node {
		if !slices.ContainsFunc(found, view.Equal) {
			found = append(found, view)
		}
		return view
	})
	return found
}

// withTree returns an expression with one of its trees replaced throughout.
func withTree(n, old, tree *lang.Node) *lang.Node {
	return withViews(n, func(view *lang.Node) *lang.Node {
		if view.Items[1].Equal(old) {
			return newView(kindOf(view), tree)
		}
		return view
	})
}

// assemble gives the terms' distinct trees names, and returns the terms as the EFI writes them.
func assemble(terms []term) (trees []lang.Tree, summands []*lang.Node) {
	for _, t := range terms {
		summands = append(summands, withViews(t.Node, func(view *lang.Node) *lang.Node {
			body := view.Items[1]
			if body.Kind == lang.SymbolNode && body.Text == "I_int" {
				return lang.Sym(kindOf(view) + "_" + lang.Intensity)
			}
			i := slices.IndexFunc(trees, func(t lang.Tree) bool { return t.Body.Equal(body) })
			if i < 0 {
				i = len(trees)
				trees = append(trees, lang.Tree{Name: lang.TreePrefix + letters(len(trees)), Body: body})
			}
			return lang.Sym(kindOf(view) + "_" + letters(i))
		}))
	}
	return trees, summands
}

// letters counts a, b, …, z, aa, ab.
func letters(i int) string {
	if i >= 26 {
		return letters(i/26-1) + letters(i%26)
	}
	return string(rune('a' + i))
}

// countNodes returns the size of the program that the terms would make, with its weights and its sum.
func countNodes(terms []term) int {
	trees, summands := assemble(terms)
	n := 1
	for _, t := range trees {
		n += t.Body.Size()
	}
	for _, s := range summands {
		n += 1 + s.Size()
		if s.Head() != "*" { // a product takes the weight as one more factor
			n++
		}
	}
	return n
}
