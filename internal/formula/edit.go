package formula

import (
	"slices"

	"dorsal/lang"
)

// A Subtree is an expression that gives a map, with its place in a program.
type Subtree struct {
	*lang.Node
	Tree  string // the name of the tree that holds it; [lang.EFI] in a model
	Depth int    // 1 for the whole of that tree

	path []int // the indexes of the items that lead to it
}

// Subtrees returns those of the trees that a program uses, in the order in which they are written.
// A let is one subtree, since what stands inside it may depend on its names.
func Subtrees(p *lang.Program) (all []Subtree) {
	d := newDescriber(p)
	for _, t := range p.Effective().Written() {
		in := scope{inVisual: isVisual(t.Name)}
		var visit func(n *lang.Node, path []int)
		visit = func(n *lang.Node, path []int) {
			if n.Kind == lang.KeywordNode || d.describe(n, in).level == 0 {
				return
			}
			all = append(all, Subtree{n, t.Name, len(path) + 1, path})
			for i := 1; i < len(n.Items) && n.Head() != "let"; i++ {
				if n.Items[i-1].Kind != lang.KeywordNode {
					visit(n.Items[i], append(slices.Clip(path), i))
				}
			}
		}
		visit(t.Body, nil)
	}
	return all
}

// WholeTree returns a program's tree of some name as a subtree, and whether it has one.
func WholeTree(p *lang.Program, name string) (Subtree, bool) {
	for _, t := range p.Written() {
		if t.Name == name {
			return Subtree{Node: t.Body, Tree: name, Depth: 1}, true
		}
	}
	return Subtree{}, false
}

// Graft returns a copy of the program with a branch in the subtree's place. It is not checked.
func (s Subtree) Graft(p *lang.Program, branch *lang.Node) *lang.Program {
	var graft func(n *lang.Node, path []int) *lang.Node
	graft = func(n *lang.Node, path []int) *lang.Node {
		if len(path) == 0 {
			return inPlaceOf(n, branch)
		}
		changed := *n
		changed.Items = slices.Clone(n.Items)
		changed.Items[path[0]] = graft(n.Items[path[0]], path[1:])
		return &changed
	}
	whole, _ := WholeTree(p, s.Tree)
	return WithTree(p, s.Tree, graft(whole.Node, s.path))
}

// KnockedOut returns a copy of the program in which the subtree has its mean everywhere. So it says nothing of
// places, while a sum keeps its level and a product its other factors. The copy may be outside the program's sets.
func (s Subtree) KnockedOut(p *lang.Program) *lang.Program {
	onItsGrid := lang.Call("*", lang.Num(0), s.Node)
	return s.Graft(p, lang.Call("+", onItsGrid, lang.Call("mean", s.Node)))
}

// Replace returns a copy of the program with one expression, or function name, in place of another throughout
// its trees and its defns, and how many there were. It is not checked.
func Replace(p *lang.Program, old, with *lang.Node) (replaced *lang.Program, count int) {
	var visit func(n *lang.Node) *lang.Node
	visit = func(n *lang.Node) *lang.Node {
		if isSame(n, old) {
			count++
			return inPlaceOf(n, with)
		}
		return mapItems(n, 0, visit)
	}
	replaced = mapTrees(p, func(t lang.Tree) *lang.Node { return visit(t.Body) })
	replaced.Uses = slices.Clone(p.Uses)
	for i, d := range p.Uses {
		if d.Defn != nil {
			const firstOfBody = 3 // (defn NAME (PARAM…) BODY…)
			changed := *d
			changed.Form = mapItems(d.Form, firstOfBody, visit)
			replaced.Uses[i] = &changed
		}
	}
	return replaced, count
}

// mapItems returns a copy of n with f of each item from some index on.
func mapItems(n *lang.Node, from int, f func(*lang.Node) *lang.Node) *lang.Node {
	changed := *n
	changed.Items = slices.Clone(n.Items)
	for i := from; i < len(n.Items); i++ {
		changed.Items[i] = f(n.Items[i])
	}
	return &changed
}

// isSame is [lang.Node.Equal], but numbers go by their values.
func isSame(a, b *lang.Node) bool {
	if a.Kind == lang.NumberNode {
		return b.Kind == lang.NumberNode && a.Number == b.Number
	}
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, isSame)
}

// WithoutComments returns an expression that can stand in another program, where they would not hold.
func WithoutComments(n *lang.Node) *lang.Node {
	return withNotes(mapArgs(n, WithoutComments), nil)
}

// Redescribed returns a checked edit of a program with all that was generated from the formula made anew:
// the names of the trees that were called after what they measure, and the sentences, now without their worths.
func Redescribed(edited, original *lang.Program) *lang.Program {
	if original.Sets != nil && original.Sets.Open != nil {
		edited = withGeneratedNames(edited, original)
	}
	if IsAnnotated(original) {
		edited = Annotate(edited, nil)
	}
	return edited
}

func withGeneratedNames(edited, original *lang.Program) *lang.Program {
	isGenerated := map[string]bool{}
	for i, t := range renamed(original).Trees {
		isGenerated[t.Name] = t.Name == original.Trees[i].Name
	}
	names := map[string]string{}
	for i, t := range renamed(edited).Trees {
		if name := edited.Trees[i].Name; isGenerated[name] {
			names[name] = t.Name
		}
	}
	named := withReferences(edited, names)
	for i, t := range named.Trees {
		if name, ok := names[t.Name]; ok {
			named.Trees[i].Name = name
		}
	}
	if checked, err := named.Checked(); err == nil { // a name may be taken, or fixed by the user's sets
		return checked
	}
	return edited
}
