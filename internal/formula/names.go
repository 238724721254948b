package formula

import (
	"fmt"
	"slices"
	"strings"

	"dorsal/lang"
)

// isShort reports whether a name has few enough letters beside those of its first source, which it cannot do without.
func isShort(name string, sources []string) bool {
	const most = 20
	if len(sources) == 0 {
		return len(name) <= most
	}
	return len(name) <= most+len(sources[0])
}

// Named returns the program with each EVO_ tree called after what it measures, with what several of them share
// written once, and without those that it does not use. It computes the same, and its digest is the same.
// A program whose sets fix its trees' names is returned as it is.
func Named(p *lang.Program) *lang.Program {
	if p.Sets == nil || p.Sets.Open == nil {
		return p
	}
	named := p.Effective()
	for _, step := range [...]func(*lang.Program) *lang.Program{Shared, renamed} {
		// Sets of the user's own, or a defn that mentions a view, may rule a step out.
		if next := step(named); next.Check() == nil && next.Digest() == p.Digest() {
			named = next
		}
	}
	return named
}

// renamed calls each EVO_ tree after what it measures. Trees that differ only in size are told apart by it.
func renamed(p *lang.Program) *lang.Program {
	d := newDescriber(p)
	uses := map[string]int{}
	for _, t := range visualTrees(p) {
		uses[d.tree(t.Name).name]++
	}
	names := map[string]string{}
	taken := map[string]bool{lang.Intensity: true}
	for _, t := range visualTrees(p) {
		stem := d.tree(t.Name).name
		if uses[stem] > 1 {
			stem += sizesIn(t.Body)
		}
		name := stem
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s_no%d", stem, n)
		}
		taken[name] = true
		names[t.Name] = lang.TreePrefix + name
	}
	result := withReferences(p, names)
	for i, t := range result.Trees {
		if name, ok := names[t.Name]; ok {
			result.Trees[i].Name = name
		}
	}
	return result
}

// sizesIn returns the last two positive numbers of an expression, each after a _.
func sizesIn(n *lang.Node) string {
	var sizes []string
	for item := range n.All() {
		if item.Number > 0 {
			sizes = append(sizes, "_"+shortNumber(item.Number))
		}
	}
	return strings.Join(sizes[max(len(sizes)-2, 0):], "")
}

func visualTrees(p *lang.Program) []lang.Tree {
	return slices.DeleteFunc(slices.Clone(p.Trees), func(t lang.Tree) bool { return !isVisual(t.Name) })
}

// withReferences returns a copy of the program that mentions some trees, and their views, under other names.
func withReferences(p *lang.Program, names map[string]string) *lang.Program {
	return mapTrees(p, func(t lang.Tree) *lang.Node {
		return replace(t.Body, func(n *lang.Node) *lang.Node {
			name, ok := names[treeOf(n)]
			if !ok {
				return nil
			}
			if view, _, isView := lang.SplitView(n.Text); isView {
				name = view + "_" + strings.TrimPrefix(name, lang.TreePrefix)
			}
			return lang.Sym(name)
		})
	})
}

// treeOf returns the name of the tree that a symbol would stand for, itself or as a view.
func treeOf(n *lang.Node) string {
	if n.Kind != lang.SymbolNode {
		return ""
	}
	if _, dimension, ok := lang.SplitView(n.Text); ok {
		return lang.TreePrefix + dimension
	}
	return n.Text
}

// mapTrees returns a copy of the program with a new body for each tree, or for a model's expression.
func mapTrees(p *lang.Program, body func(lang.Tree) *lang.Node) *lang.Program {
	changed := *p
	changed.Trees = slices.Clone(p.Trees)
	for i, t := range p.Trees {
		changed.Trees[i].Body = body(t)
	}
	if !p.IsOutliner() {
		changed.Body = body(lang.Tree{Name: lang.EFI, Body: p.Body})
	}
	return &changed
}

// replace returns n with each outermost node for which with gives another replaced by it. Comments stay.
func replace(n *lang.Node, with func(*lang.Node) *lang.Node) *lang.Node {
	if other := with(n); other != nil {
		return inPlaceOf(n, other)
	}
	return mapArgs(n, func(arg *lang.Node) *lang.Node { return replace(arg, with) })
}

// inPlaceOf returns other with the comments of the node that it replaces, if that has any.
func inPlaceOf(n, other *lang.Node) *lang.Node {
	if n.Comments == nil || n == other {
		return other
	}
	return other.Commented(lang.Comments{Above: n.Notes().Above, Beside: n.Notes().Beside})
}

// mapArgs returns a list with f of each item but its head. It returns n itself if nothing changes.
func mapArgs(n *lang.Node, f func(*lang.Node) *lang.Node) *lang.Node {
	items := slices.Clone(n.Items)
	for i, item := range items {
		if i > 0 || item.Kind == lang.ListNode {
			items[i] = f(item)
		}
	}
	if slices.Equal(items, n.Items) {
		return n
	}
	changed := *n
	changed.Items = items
	return &changed
}

// HasLetterNames reports whether each EVO_ tree is named by one small letter, as the first release named them.
func HasLetterNames(p *lang.Program) bool {
	return !slices.ContainsFunc(visualTrees(p), func(t lang.Tree) bool {
		name, _ := lang.Dimension(t.Name)
		return len(name) > 1 || name < "a" || name > "z"
	})
}
