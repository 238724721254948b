package lang

import "slices"

// Uses are the defns and literal defs that a program carries, each after those that it needs.
type Uses []*Definition

// Find returns the definition of a name, or nil.
func (u Uses) Find(name string) *Definition {
	if i := slices.IndexFunc(u, func(d *Definition) bool { return d.Name == name }); i >= 0 {
		return u[i]
	}
	return nil
}

// Needs returns the defns and literal defs that the forms mention, directly or through each other.
func (s *Scope) Needs(forms ...*Node) Uses { return s.needs(forms, nil) }

// needs is [Scope.Needs] in a program with extra bands, whose names come first.
func (s *Scope) needs(forms []*Node, bands []string) (uses Uses) {
	seen := map[*Definition]bool{}
	var visit mentionVisitor
	visit = func(name string, called bool) {
		d := s.own(name)
		if d == nil || seen[d] || !called && slices.Contains(bands, name) {
			return
		}
		if d.Defn != nil || d.Literal != nil && !called {
			seen[d] = true
			visit.definition(d)
			uses = append(uses, d)
		}
	}
	visit.all(forms, nil)
	return uses
}

// Mentions returns the names that the program's result depends on: those of its body,
// of the trees that the body uses, and of the definitions that these call.
func (p *Program) Mentions() map[string]bool {
	seen := map[string]bool{}
	uses := make(map[string]*Definition, len(p.Uses))
	for _, d := range slices.Backward(p.Uses) {
		uses[d.Name] = d
	}
	var visit mentionVisitor
	visited := map[string]bool{}
	visitTree := func(name string) {
		if !visited[name] && p.Tree(name) != nil {
			visited[name] = true
			seen[name] = true
			visit.node(p.Tree(name), nil)
		}
	}
	visit = func(name string, _ bool) {
		if seen[name] {
			return
		}
		seen[name] = true
		if uses[name] != nil {
			visit.definition(uses[name])
		} else {
			visitTree(name)
		}
		if _, dimension, ok := SplitView(name); ok {
			visitTree(TreePrefix + dimension)
		}
	}
	if !p.IsOutliner() {
		visit.node(p.Body, nil)
	}
	for _, t := range p.Outputs() {
		visitTree(t.Name)
		visitTree(t.Class.Cores)
	}
	return seen
}

// A mentionVisitor is told of each name that a form takes from outside itself, and whether as a function.
type mentionVisitor func(name string, called bool)

func (visit mentionVisitor) definition(d *Definition) {
	if d.Defn == nil {
		return
	}
	var params *Locals[bool]
	for _, p := range d.Defn.Params {
		params = params.With(p.Name, true)
	}
	visit.all(d.Defn.Body, params)
}

func (visit mentionVisitor) all(forms []*Node, bound *Locals[bool]) {
	for _, form := range forms {
		visit.node(form, bound)
	}
}

func (visit mentionVisitor) node(n *Node, bound *Locals[bool]) {
	switch head := n.Head(); {
	case n.Kind == SymbolNode:
		if isLocal, _ := bound.Find(n.Text); !isLocal {
			visit(n.Text, false)
		}
	case head == "":
		visit.all(n.Items, bound)
	case head == "sets":
		visit.additions(n)
	case head == "let" && len(n.Items) > 1:
		for _, pair := range n.Items[1].Items {
			visit.all(pair.Args(), bound)
			bound = bound.With(pair.Head(), true)
		}
		visit.all(n.Items[2:], bound)
	default:
		visit(head, true)
		visit.all(n.Args(), bound)
	}
}

// additions visits what a sets form adds to its trees.
func (visit mentionVisitor) additions(form *Node) {
	for _, edit := range form.Items {
		for i := 1; i < len(edit.Items); i++ {
			if key := edit.Items[i-1]; key.Kind == KeywordNode && key.Text == "add" {
				for _, name := range oneOrMany(edit.Items[i]) {
					visit(name.Text, true)
				}
			}
		}
	}
}
