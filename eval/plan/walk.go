package plan

import (
	"image"
	"iter"

	"dorsal/lang"
	"dorsal/ops"
)

// Walk yields each distinct node beneath the roots once, after its arguments.
// Nodes with equal keys are one node, so keep what you learn of each by its [Node.Key].
func Walk(roots ...*Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		seen := map[Key]bool{}
		var visit func(nodes []*Node) bool
		visit = func(nodes []*Node) bool {
			for _, n := range nodes {
				if seen[n.key] {
					continue
				}
				seen[n.key] = true
				if !visit(n.args) || !yield(n) {
					return false
				}
			}
			return true
		}
		visit(roots)
	}
}

// Op returns what n computes from its arguments.
func (n *Node) Op() Op { return n.op }

// Args returns n's arguments, which the caller must not change.
func (n *Node) Args() []*Node { return n.args }

// Site returns the call in the script that n was first made for, or nil.
func (n *Node) Site() *lang.Node { return n.site }

// Grid returns the grid of n's map, for a photo of the given working size. A number has the zero Grid.
func (n *Node) Grid(photo image.Point) Grid {
	if n.IsNumber() {
		return Grid{}
	}
	switch op := n.origin.op.(type) {
	case Given:
		return Grid{n.origin.known.Grid.Base, n.level}
	case Resize:
		return Grid{op.size(n.origin.args[0].Grid(photo)), n.level}
	}
	return Grid{photo, n.level}
}

// Entries returns the nodes at which the roots' computation arrives on the grid of cells.
// They cost the most to make and the least to keep.
func Entries(roots []*Node) (entries []*Node) {
	seen := map[Key]bool{}
	var visit func(n *Node)
	visit = func(n *Node) {
		if seen[n.key] {
			return
		}
		seen[n.key] = true
		for _, arg := range n.args {
			if n.level == ops.CellLevel && !arg.IsNumber() && arg.level < ops.CellLevel {
				entries = append(entries, n)
				return
			}
		}
		for _, arg := range n.args {
			visit(arg)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return entries
}
