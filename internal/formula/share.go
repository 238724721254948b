package formula

import (
	"fmt"
	"slices"

	"dorsal/lang"
)

// Shared returns the program with equal EVO_ trees merged, and with each part that
// stands in several places of them as a tree of its own, unless that takes more names.
func Shared(p *lang.Program) *lang.Program {
	p = merged(p)
	for part := sharedPart(p); part != nil; part = sharedPart(p) {
		p = extracted(p, part)
	}
	return ordered(p)
}

// merged drops each EVO_ tree that is the same as an earlier one, or is only its name.
func merged(p *lang.Program) *lang.Program {
	for i := 0; i < len(p.Trees); i++ {
		t := p.Trees[i]
		first := slices.IndexFunc(p.Trees[:i], func(earlier lang.Tree) bool {
			return isVisual(earlier.Name) && (earlier.Body.Equal(t.Body) || t.Body.Equal(lang.Sym(earlier.Name)))
		})
		if isVisual(t.Name) && first >= 0 {
			p = withReferences(p, map[string]string{t.Name: p.Trees[first].Name})
			p.Trees = slices.Delete(p.Trees, i, i+1)
			i--
		}
	}
	return p
}

// sharedPart returns the largest map that is worth writing once, or nil.
func sharedPart(p *lang.Program) (best *lang.Node) {
	var parts []*lang.Node
	count := map[string]int{}
	for _, t := range visualTrees(p) {
		replace(t.Body, func(n *lang.Node) *lang.Node {
			if n.Kind != lang.ListNode || n.Head() == "let" {
				return n
			}
			parts = append(parts, n)
			count[n.String()]++
			return nil
		})
	}
	d := newDescriber(p)
	for _, part := range parts {
		places := count[part.String()]
		if places < 2 || best != nil && part.Size() <= best.Size() {
			continue
		}
		names := countNames(part)
		pays := treeWith(p, part) != "" || 1+names+places <= names*places
		if pays && d.describe(part, scope{inVisual: true}).level > 0 {
			best = part
		}
	}
	return best
}

func countNames(n *lang.Node) (names int) {
	for item := range n.All() {
		if item.Kind == lang.SymbolNode {
			names++
		}
	}
	return names
}

// treeWith returns the name of the first EVO_ tree with that body, or "".
func treeWith(p *lang.Program, body *lang.Node) string {
	for _, t := range visualTrees(p) {
		if t.Body.Equal(body) {
			return t.Name
		}
	}
	return ""
}

// extracted returns the program with a tree for the part, which the other EVO_ trees mention by name.
func extracted(p *lang.Program, part *lang.Node) *lang.Program {
	name := treeWith(p, part)
	isNew := name == ""
	for n := 1; name == "" || isNew && p.Tree(name) != nil; n++ {
		name = fmt.Sprint(lang.TreePrefix, "part", n)
	}
	p = mapTrees(p, func(t lang.Tree) *lang.Node {
		if !isVisual(t.Name) || t.Name == name {
			return t.Body
		}
		return replace(t.Body, func(n *lang.Node) *lang.Node {
			switch {
			case n.Equal(part):
				return lang.Sym(name)
			case n.Head() == "let":
				return n
			}
			return nil
		})
	})
	if isNew {
		p.Trees = append(p.Trees, lang.Tree{Name: name, Body: withNotes(part, nil)})
	}
	return p
}

// ordered returns the program with each tree moved up, if need be, to stand before the first that mentions it.
func ordered(p *lang.Program) *lang.Program {
	result := *p
	result.Trees = nil
	seen := map[string]bool{}
	var place func(name string)
	place = func(name string) {
		i := slices.IndexFunc(p.Trees, func(t lang.Tree) bool { return t.Name == name })
		if i < 0 || seen[name] {
			return
		}
		seen[name] = true
		for n := range p.Trees[i].Body.All() {
			place(treeOf(n))
		}
		result.Trees = append(result.Trees, p.Trees[i])
	}
	for _, t := range p.Trees {
		place(t.Name)
	}
	return &result
}
