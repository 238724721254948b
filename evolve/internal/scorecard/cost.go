package scorecard

import (
	"slices"

	"dorsal/eval/plan"
	"dorsal/lang"
)

// cost returns about how many passes over the working image a measurement takes,
// beyond those for its leaves and their pyramids, which all measurements share.
func (b *breeder) cost(n *lang.Node) (passes float64) {
	lowerer := plan.NewLowerer()
	root, err := lowerer.Lower(b.context, views(n)[0].Items[1])
	if err != nil {
		return 0 // evaluating it reports the error
	}
	shared := map[plan.Key]bool{}
	for leaf := range n.All() {
		if b.isLeaf(leaf) && !leaf.IsLiteral() && (leaf.Kind == lang.ListNode || b.isBand(leaf)) {
			if node, err := lowerer.Lower(b.context, leaf); err == nil {
				shared[node.Key()] = true
			}
		}
	}
	var visit func(node *plan.Node) (isShared bool)
	visit = func(node *plan.Node) bool {
		if isShared, seen := shared[node.Key()]; seen {
			return isShared
		}
		ofShared := true
		for _, arg := range node.Args() {
			ofShared = visit(arg) && ofShared
		}
		own := 1.0
		level := node.Level()
		switch node.Op().(type) {
		case plan.Reduce:
			if ofShared {
				shared[node.Key()] = true
				return true
			}
			level = node.Args()[0].Level()
		case plan.Correlation, plan.Morphology, plan.Enlarge:
			own = 2.5
		}
		if level > 0 {
			passes += own / float64(int(1)<<(2*level-2))
		}
		shared[node.Key()] = false
		return false
	}
	visit(root)
	if root.Level() < b.level { // it has yet to be brought to the cells
		passes += 1.5 / float64(int(1)<<(2*root.Level()-2))
	}
	return passes
}

func (b *breeder) isBand(n *lang.Node) bool {
	return lang.IsBand(n.Text) || slices.Contains(b.context.Bands, n.Text)
}
