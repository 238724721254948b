package scorecard

import (
	"context"
	"errors"
	"math"
	"slices"

	"dorsal/internal/base/lists"
	"dorsal/lang"
)

// A vocabulary is what may be drawn, each as often as it is listed.
type vocabulary struct {
	leaves        []*lang.Node
	unary, binary []string
}

// newVocabulary returns the functions of some roles. Where these have the measuring operators,
// each is drawn as often as its row says. Otherwise their author chose them all, and each is as likely.
func newVocabulary(roles []lang.Role, uses lang.Uses) (v vocabulary) {
	var names []string
	for _, role := range roles {
		names = slices.Concat(names, role.Functions, role.Wrappers)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	measures := slices.ContainsFunc(names, func(name string) bool { return lang.OperatorFacts(name).InPixels })
	for _, name := range names {
		times := lang.Usually
		arity := 0
		op := lang.FindOperator(name)
		switch d := uses.Find(name); {
		case d != nil && d.Defn != nil:
			times = lang.Often
			arity = d.Defn.Arity()
		case op == nil || op.NeedsNumber():
		case measures:
			times = op.Drawn
			arity = op.Arity()
		default:
			arity = op.Arity()
		}
		switch arity {
		case 1:
			v.unary = append(v.unary, slices.Repeat([]string{name}, int(times))...)
		case 2:
			v.binary = append(v.binary, slices.Repeat([]string{name}, int(times))...)
		}
	}
	return v
}

// newBreeder returns one for formulas on a level's grid.
func (c Config) newBreeder(ctx context.Context, e *examples, level int) (*breeder, error) {
	visual := c.Roles[:len(c.Roles)-1]
	efi := c.Roles[len(c.Roles)-1]
	if len(visual) == 0 {
		return nil, errors.New("the EFI of these sets uses no tree, so no term can be grown")
	}
	b := &breeder{context: e.context, level: level, trees: newVocabulary(visual, c.Uses)}
	b.cheap = 18
	if level > 1 {
		b.cheap = 5
		lacks := func(name string) bool { return !slices.Contains(efi.Functions, name) || c.Uses.Find(name) != nil }
		b.readsRoots = !slices.ContainsFunc([]string{"sqrt", "G1", "excess"}, lacks)
		b.cells = newVocabulary([]lang.Role{efi}, c.Uses)
		if b.readsRoots { // further readings only give chance more to fit, unless the user wrote them
			b.cells.unary = slices.DeleteFunc(b.cells.unary, func(name string) bool { return c.Uses.Find(name) == nil })
		}
	}
	var leaves []*lang.Node
	for _, role := range visual {
		role.Wrappers = nil
		for _, leaf := range role.Terminals() {
			if !slices.ContainsFunc(leaves, leaf.Equal) {
				leaves = append(leaves, leaf)
			}
		}
	}
	if len(leaves) > 1 { // the estimator takes longer than all the terms of a formula together
		leaves = slices.DeleteFunc(leaves, func(n *lang.Node) bool { return lang.OperatorFacts(n.Head()).ReadsImage })
	}
	var err error
	b.bands, err = e.distinct(ctx, leaves, level)
	b.trees.leaves = b.bands
	return b, err
}

// distinct returns the leaves that tell something of their own. One that is another's
// copy on these photos, but for scale and sign, would make a grey formula read as colour.
func (e *examples) distinct(ctx context.Context, leaves []*lang.Node, level int) ([]*lang.Node, error) {
	if i := slices.IndexFunc(leaves, lang.Sym("I_int").Equal); i >= 0 { // which has the plainest name
		leaves = append([]*lang.Node{leaves[i]}, deleted(leaves, i)...)
	}
	all := lists.Map(leaves, func(leaf *lang.Node) *measurement { return newMeasurement(newView(leaf, level)) })
	if err := e.measure(ctx, all); err != nil {
		return nil, err
	}
	var kept []*lang.Node
	var columns [][]float32
	for i, m := range all {
		isCopy := func(other []float32) bool { return math.Abs(correlation(m.values, other)) > 0.99999 }
		if m.varies() && !slices.ContainsFunc(columns, isCopy) {
			kept = append(kept, leaves[i])
			columns = append(columns, m.values)
		}
	}
	if kept == nil {
		return leaves[:1], nil
	}
	return kept, nil
}

// correlation returns Pearson's, summed in one order.
func correlation(a, b []float32) float64 {
	var sumA, sumB, aa, bb, ab float64
	for i := range a {
		x, y := float64(a[i]-a[0]), float64(b[i]-b[0]) // measured from one of their values, little cancels below
		sumA += x
		sumB += y
		aa += float64(x * x)
		bb += float64(y * y)
		ab += float64(x * y)
	}
	n := float64(len(a))
	aa -= sumA * sumA / n
	bb -= sumB * sumB / n
	ab -= sumA * sumB / n
	return ab / math.Sqrt(aa*bb)
}
