package scorecard

import (
	"math/rand/v2"
	"slices"

	"dorsal/eval/plan"
	"dorsal/evolve"
	"dorsal/lang"
	"dorsal/ops"
)

// These keep a measurement simple enough to be said in words.
const (
	maxOperators = 2 // but for roots and sizes
	maxDetectors = 1 // operators that pick something out, as ridges do
)

// binaryShare is that of the operators drawn that join two maps.
const binaryShare = 0.15

// cellSizes are those, in pixels, of an operator on the cells.
var cellSizes = []float64{ops.Cell, 2 * ops.Cell, 4 * ops.Cell}

// A breeder makes new measurements: at random, and by small changes to those that have done well.
type breeder struct {
	context *lang.Program
	// cheap is the cost up to which every tree is tried. A dearer one is tried with the chance (cheap/cost)².
	cheap float64
	level int // of the grid that the formula works on
	trees vocabulary
	bands []*lang.Node // the leaves that the photo itself gives
	cells vocabulary   // what a finder may do to a tree on the cells, beside the fixed readings
	// readsRoots is set if the sets allow the fixed readings.
	readsRoots bool
	survey     survey // a finder's
}

// breed returns up to count measurements that are not among the known ones. With no parents they are random.
func (b *breeder) breed(rng *rand.Rand, parents, known []*measurement, count int) (offspring []*measurement) {
	seen := map[string]bool{}
	for _, m := range known {
		seen[m.text] = true
	}
	add := func(n *lang.Node) bool {
		m := newMeasurement(n)
		if seen[m.text] || !b.isSound(n) {
			return false
		}
		seen[m.text] = true
		offspring = append(offspring, m)
		return true
	}
	for made, tries := 0, 0; made < count && tries < 50*count; tries++ {
		var n *lang.Node
		if len(parents) > 0 {
			n = b.mutated(rng, evolve.Pick(rng, parents).Node, parents)
		} else {
			n = newView(b.grown(rng), b.level)
		}
		view := views(n)[0]
		if cost := b.cost(n) / b.cheap; rng.Float64()*cost*cost > 1 || !add(n) {
			continue
		}
		made++
		if b.level == ops.CellLevel {
			for _, reading := range b.readings(rng, view) {
				add(reading)
			}
		}
	}
	return offspring
}

// readings returns some ways to read a tree that is on the cells, which cost little beside the tree.
// A root evens out faint and strong targets, and an excess sets a cell against its surroundings.
func (b *breeder) readings(rng *rand.Rand, view *lang.Node) []*lang.Node {
	readings := []*lang.Node{view}
	if b.readsRoots {
		plain := view
		if b.isNonNegative(view.Items[1]) { // or the root would lose its sign
			plain = lang.Call("sqrt", view)
		}
		readings = []*lang.Node{plain, lang.Call("G1", plain)}
		for _, sigma := range cellSizes {
			readings = append(readings, lang.Call("excess", plain, lang.Num(sigma)))
		}
	}
	for range min(len(b.cells.unary), 2) {
		readings = append(readings, b.call(rng, evolve.Pick(rng, b.cells.unary), view))
	}
	return readings
}

// grown returns a new tree.
func (b *breeder) grown(rng *rand.Rand) *lang.Node {
	tree := evolve.Pick(rng, b.trees.leaves)
	for range evolve.Pick(rng, []int{1, 1, 1, 2, 2, 2, 2, 3}) {
		tree = b.wrapped(rng, tree, nil)
	}
	return tree
}

// wrapped returns an operator of a tree. A second argument is a leaf, or a part of one of the parents.
func (b *breeder) wrapped(rng *rand.Rand, tree *lang.Node, parents []*measurement) *lang.Node {
	v := b.trees
	if len(v.binary) > 0 && (len(v.unary) == 0 || rng.Float64() < binaryShare) {
		other := evolve.Pick(rng, v.leaves)
		if len(parents) > 0 && rng.IntN(2) == 0 {
			other = b.point(rng, views(evolve.Pick(rng, parents).Node)[0].Items[1]).Subtree
		}
		return lang.Call(evolve.Pick(rng, v.binary), tree, other)
	}
	if len(v.unary) == 0 {
		return tree
	}
	name := evolve.Pick(rng, v.unary)
	tree = b.call(rng, name, tree)
	if !b.operator(name).Oriented {
		return tree
	}
	// Its rises and falls would cancel in a cell.
	summary := evolve.Pick(rng, []string{"abs", "abs", "local-max", "local-min"})
	if slices.Contains(v.unary, summary) {
		return b.call(rng, summary, tree)
	}
	return tree
}

// call draws the size of a call, if its operator has one, from those that suit the operand's grid.
func (b *breeder) call(rng *rand.Rand, name string, operand *lang.Node) *lang.Node {
	op := b.operator(name)
	if op.Tuning == nil {
		return lang.Call(name, operand)
	}
	sizes := op.Tuning.Values
	if isView(operand) && op.InPixels {
		sizes = cellSizes
	}
	return op.Tuned(operand, evolve.Pick(rng, sizes))
}

// operator returns the facts of a function. A defn has none, even if an operator has its name.
func (b *breeder) operator(name string) *lang.Operator {
	if b.context.Uses.Find(name) != nil {
		name = ""
	}
	return lang.OperatorFacts(name)
}

func (b *breeder) point(rng *rand.Rand, tree *lang.Node) evolve.Point {
	return evolve.Pick(rng, evolve.Points(tree, b.isLeaf))
}

func (b *breeder) isLeaf(n *lang.Node) bool {
	return n.Kind != lang.ListNode || slices.ContainsFunc(b.trees.leaves, n.Equal)
}

// mutated returns a measurement with one change to one of its trees.
func (b *breeder) mutated(rng *rand.Rand, n *lang.Node, parents []*measurement) *lang.Node {
	view := evolve.Pick(rng, views(n))
	tree := view.Items[1]
	p := b.point(rng, tree)
	changed := newView(p.Graft(tree, b.varied(rng, p.Subtree, parents)), b.level)
	if len(views(n)) > 1 || view.Head() != "level" { // a term that a user wrote lends only its trees
		return changed
	}
	return withViews(n, func(*lang.Node) *lang.Node { return changed })
}

// varied returns a subtree with another leaf, size or operator at its root, with one more operator, or with one less.
func (b *breeder) varied(rng *rand.Rand, n *lang.Node, parents []*measurement) *lang.Node {
	draw := rng.Float64()
	switch {
	case draw < 0.3:
		return b.wrapped(rng, n, parents)
	case b.isLeaf(n) || len(n.Items) < 2:
		return evolve.Pick(rng, b.trees.leaves)
	case draw < 0.42:
		return n.Items[1]
	}
	op := b.operator(n.Head())
	if op.Tuning != nil && draw < 0.75 {
		sizes := op.Tuning.Values
		at, _ := slices.BinarySearch(sizes, n.Items[len(n.Items)-1].Number)
		at += evolve.Pick(rng, []int{-2, -1, -1, 1, 1, 2})
		return op.Tuned(n.Items[1], sizes[min(max(at, 0), len(sizes)-1)])
	}
	if slices.Contains(b.trees.binary, n.Head()) {
		return lang.Call(evolve.Pick(rng, b.trees.binary), n.Args()...)
	}
	return b.wrapped(rng, n.Items[1], parents)
}

// isSound reports whether a measurement is shallow, mixes no grids, and has no operator that does nothing.
func (b *breeder) isSound(n *lang.Node) bool {
	lowerer := plan.NewLowerer()
	operators, detectors := 0, 0
	for _, p := range evolve.Points(n, b.isLeaf) {
		call := p.Subtree
		if isView(call) || b.isLeaf(call) {
			continue
		}
		if head := call.Head(); head != "sqrt" && head != "abs" {
			operators++
		}
		if b.operator(call.Head()).Detects {
			detectors++
		}
		if operators > maxOperators || detectors > maxDetectors || !b.isSoundCall(lowerer, call) {
			return false
		}
	}
	return true
}

func (b *breeder) isSoundCall(lowerer *plan.Lowerer, call *lang.Node) bool {
	var operands []*plan.Node
	for _, arg := range call.Args() {
		if arg.IsLiteral() || arg.Kind == lang.KeywordNode {
			continue
		}
		node, err := lowerer.Lower(b.context, arg)
		if err != nil || len(operands) > 0 && (node.Level() != operands[0].Level() || node.Key() == operands[0].Key()) {
			return false
		}
		operands = append(operands, node)
	}
	if len(operands) != 1 { // points and bands are in different units, and so are not mixed
		return !slices.ContainsFunc(call.Args(), mentionsDraft) || !slices.ContainsFunc(call.Args(), mentionsBand)
	}
	op := b.operator(call.Head())
	inner := call.Items[1]
	if op.InPixels && op.Tuning != nil {
		spacing := float64(int(1) << (operands[0].Level() - 1))
		if spacing > 1 && call.Items[len(call.Items)-1].Number < spacing {
			return false
		}
	}
	return !(op.Rectifies && b.isNonNegative(inner)) && (call.Head() != inner.Head() || op.Sign == lang.NonNegative)
}

func (b *breeder) isNonNegative(n *lang.Node) bool {
	if band, ok := lang.FindBand(n.Text); ok {
		return !band.Signed
	}
	mayBeNegative := func(arg *lang.Node) bool { return !arg.IsLiteral() && !b.isNonNegative(arg) }
	sign := b.operator(n.Head()).Sign
	return sign == lang.NonNegative || sign == lang.SignOfArguments && !slices.ContainsFunc(n.Args(), mayBeNegative)
}

func mentionsDraft(n *lang.Node) bool { return slices.ContainsFunc(slices.Collect(n.All()), isDraft) }

func mentionsBand(n *lang.Node) bool {
	return slices.ContainsFunc(slices.Collect(n.All()), func(n *lang.Node) bool { return lang.IsBand(n.Text) })
}
