package terms

import (
	"math/rand/v2"
	"slices"

	"dorsal/evolve"
	"dorsal/lang"
)

// What a bred tree may be.
const (
	maxTreeNodes = 14
	maxTreeLevel = 4
	maxTreeCost  = 8 // in pointwise passes over the image
)

// offspring are the proposals of one round in the making.
type offspring struct {
	*breeder
	rng           *rand.Rand
	held, archive []term // the parents: those in a formula, and those that nearly were
	terms         []term
	seen          map[string]bool // terms, and trees
}

// breed proposes terms: the held ones, several variants of each of
// so many new trees, and so many small changes to the held ones on the cells.
func (b *breeder) breed(rng *rand.Rand, held, archive []term, trees, onCells int) []term {
	o := &offspring{breeder: b, rng: rng, held: held, archive: archive, seen: map[string]bool{}}
	for _, t := range held {
		o.add(t.Node)
	}
	for _, t := range slices.Concat(held, archive) {
		for _, v := range views(t.Node) {
			o.seen[v.Items[1].String()] = true
		}
	}
	for tries := 50*trees + 1000; trees > 0 && tries > 0; tries-- { // small sets can run out of new trees
		if o.tryTree() {
			trees--
		}
	}
	for i := 0; i < onCells && len(held) > 0; i++ {
		n := simplify(b.cells.vary(rng, evolve.Pick(rng, held).Node, o.heldView))
		if countNodes([]term{{Node: n}}) <= 3*maxTreeNodes {
			o.add(n)
		}
	}
	return o.terms
}

func (b *offspring) add(n *lang.Node) {
	if t := newTerm(n); !b.seen[t.text] && b.cells.allows(n) {
		b.seen[t.text] = true
		b.terms = append(b.terms, t)
	}
}

func (b *offspring) heldView() *lang.Node {
	return evolve.Pick(b.rng, views(evolve.Pick(b.rng, b.held).Node))
}

// parent picks a term, and one of its trees. There are none before the first round.
func (b *offspring) parent() (t, tree *lang.Node) {
	pool := b.held
	if len(pool) == 0 || len(b.archive) > 0 && b.rng.Float64() < 0.4 {
		pool = b.archive
	}
	if len(pool) == 0 {
		return nil, nil
	}
	t = evolve.Pick(b.rng, pool).Node
	return t, evolve.Pick(b.rng, views(t)).Items[1]
}

// operand returns a terminal, or a branch of a parent.
func (b *offspring) operand(p *palette) *lang.Node {
	if _, tree := b.parent(); tree != nil && b.rng.IntN(2) == 0 {
		if branch := evolve.Pick(b.rng, evolve.Points(tree, p.isLeaf)).Subtree; p.allows(branch) {
			return branch
		}
	}
	return evolve.Pick(b.rng, p.terminals)
}

// tryTree varies a parent's tree or grows one, and proposes it if it is new and within bounds.
func (b *offspring) tryTree() bool {
	p := evolve.Pick(b.rng, b.pixels)
	operand := func() *lang.Node { return b.operand(p) }
	parent, old := b.parent()
	var tree *lang.Node
	if parent == nil || b.rng.Float64() < 0.15 {
		parent, tree = nil, p.grow(b.rng, operand)
	} else {
		for tree = p.vary(b.rng, old, operand); b.rng.Float64() < 0.3; {
			tree = p.vary(b.rng, tree, operand)
		}
	}
	tree, level, cost := aligned(simplify(tree))
	for ; tree.Head() == "reduce"; level-- {
		tree = tree.Items[1] // the view goes on reducing anyway
	}
	isTooLarge := tree.Size() > maxTreeNodes || level > maxTreeLevel || cost > maxTreeCost
	if b.seen[tree.String()] || isTooLarge || !p.allows(tree) {
		return false
	}
	b.seen[tree.String()] = true
	if parent != nil {
		b.add(withTree(parent, old, tree))
	}
	b.addVariants(newView(b.kinds[0], tree))
	return true
}

// addVariants proposes a view as it is, compressed, spread, against its surroundings,
// and joined with some that are held.
func (b *offspring) addVariants(v *lang.Node) {
	const joins = 4
	call := lang.Call
	root := call("sqrt", v)
	for _, n := range [...]*lang.Node{
		v, root, call("G1", v), call("G1", root), call("G2", root), call("blur", root), call("D_y", root),
		call("detail", root), call("detail", call("G1", v)), call("detail", v, lang.Num(4)), call("relative", v),
	} {
		b.add(n)
	}
	for i := 0; i < joins && len(b.held) > 0; i++ {
		joined := call(evolve.Pick(b.rng, []string{"*", "*", "min"}), v, b.heldView())
		b.add(joined)
		b.add(call("sqrt", joined))
	}
}
