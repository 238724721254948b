// Package evolve breeds the trees of package lang against a fitness. It knows no pixels.
//
// Chance comes from a stream for each generation and slot, never for a worker,
// so that one seed gives one result however the work is spread.
package evolve

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"

	"dorsal/lang"
)

// Stream returns the random numbers of one slot of one generation.
func Stream(seed uint64, generation, slot int) *rand.Rand {
	var key [32]byte
	for i, word := range [...]uint64{seed, uint64(generation), uint64(slot)} {
		binary.LittleEndian.PutUint64(key[8*i:], word)
	}
	return rand.New(rand.NewChaCha8(key))
}

// Pick returns one of the choices, each as likely as another.
func Pick[T any](rng *rand.Rand, choices []T) T { return choices[rng.IntN(len(choices))] }

// A Function is an inner node that evolution may use. All its arguments are maps.
type Function struct {
	Name  string
	Arity int
}

// A Grammar makes and changes the trees of one role.
type Grammar struct {
	Role      lang.Role
	Functions []Function
	Terminals []*lang.Node
}

// NewGrammar returns the grammar of a role. uses holds the defns that the role names.
func NewGrammar(role lang.Role, uses lang.Uses) (*Grammar, error) {
	g := &Grammar{Role: role, Terminals: role.Terminals()}
	if len(g.Terminals) == 0 {
		return nil, fmt.Errorf("%s has no terminal, so no tree can be grown for it", role.Name)
	}
	for _, name := range role.Functions {
		definition := uses.Find(name)
		op := lang.FindOperator(name)
		switch {
		case definition != nil && definition.Defn != nil:
			g.Functions = append(g.Functions, Function{name, definition.Defn.Arity()})
		case op == nil:
			return nil, fmt.Errorf("the set of %s names %s, which is no longer a function", role.Name, name)
		case op.Coarsens: // a map on another grid cannot stand wherever a map can
		case op.NeedsNumber(): // a tree has only maps to give
		default:
			g.Functions = append(g.Functions, Function{name, op.Arity()})
		}
	}
	return g, nil
}

// Grow returns a random tree of at most so many levels. A full one has every branch that long.
func (g *Grammar) Grow(rng *rand.Rand, levels int, full bool) *lang.Node {
	choices := len(g.Terminals) + len(g.Functions)
	if levels <= 1 || len(g.Functions) == 0 || !full && rng.IntN(choices) < len(g.Terminals) {
		return Pick(rng, g.Terminals)
	}
	f := Pick(rng, g.Functions)
	args := make([]*lang.Node, f.Arity)
	for i := range args {
		args[i] = g.Grow(rng, levels-1, full)
	}
	return lang.Call(f.Name, args...)
}

// A Point is a subtree that is a map, and the way to it from the root.
type Point struct {
	Subtree *lang.Node
	path    []int // indexes of items
}

// Points returns the places at which a tree may be cut, the root first.
// A terminal is one place, and a number is none. A let is one too, since its parts need its names.
func Points(tree *lang.Node, isTerminal func(*lang.Node) bool) (points []Point) {
	var visit func(n *lang.Node, path []int) bool
	visit = func(n *lang.Node, path []int) (isMap bool) {
		at := len(points)
		points = append(points, Point{n, path})
		isWhole := isTerminal(n) || n.Head() == "let"
		if isWhole {
			isMap = n.Kind == lang.ListNode || n.Kind == lang.SymbolNode
		}
		for i := 1; i < len(n.Items) && !isWhole; i++ {
			isMap = visit(n.Items[i], append(slices.Clip(path), i)) || isMap
		}
		if !isMap {
			points = points[:at]
		}
		return isMap
	}
	visit(tree, nil)
	return points
}

func (g *Grammar) point(rng *rand.Rand, tree *lang.Node) Point {
	return Pick(rng, Points(tree, g.Role.IsTerminal))
}

// Graft returns the tree with a branch in place of the point's subtree. It shares the rest.
func (p Point) Graft(tree, branch *lang.Node) *lang.Node {
	if len(p.path) == 0 {
		return branch
	}
	items := slices.Clone(tree.Items)
	items[p.path[0]] = Point{path: p.path[1:]}.Graft(items[p.path[0]], branch)
	return lang.Group(items...)
}

// Cross returns a with one of its subtrees replaced by one of b's.
func (g *Grammar) Cross(rng *rand.Rand, a, b *lang.Node) *lang.Node {
	return g.point(rng, a).Graft(a, g.point(rng, b).Subtree)
}

// Mutate returns the tree with one subtree grown anew, to at most so many levels.
func (g *Grammar) Mutate(rng *rand.Rand, tree *lang.Node, levels int) *lang.Node {
	return g.point(rng, tree).Graft(tree, g.Grow(rng, levels, false))
}
