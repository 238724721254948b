package lang

import (
	"slices"

	"dorsal/internal/base/text"
)

func (c *checker) ads(p *Program, form *Node, trees []*Node) {
	faults := c.faults
	outlines := slices.ContainsFunc(trees, func(tree *Node) bool { return IsPixelTree(tree.Head()) })
	for _, tree := range trees {
		if tree == form.Items[len(form.Items)-1] && tree.Notes().Beside == "" {
			// The last line's comment follows every bracket, so the parser gave it to the form.
			tree = tree.Commented(Comments{Beside: form.Notes().Beside})
		}
		t, ok := c.readTree(p, tree)
		switch {
		case !ok:
		case p.Tree(t.Name) != nil || t.Name == EFI && p.Body != nil:
			c.fail(Errorf(tree.Items[0].Span, "%s has two trees named %s", p.Name, t.Name))
		case t.Name == EFI:
			p.Body = t.Body
		default:
			p.Trees = append(p.Trees, t)
		}
	}
	wellFormed := c.faults == faults
	for _, t := range p.Trees {
		if wellFormed || !outlines {
			c.treeOfProgram(t)
		}
	}
	switch {
	case !wellFormed:
	case outlines:
		c.outliner(p, form)
	case p.Body == nil:
		c.malformed(form, form.Items[1], "needs an EFI tree")
	default:
		c.treeOfProgram(Tree{Name: EFI, Body: p.Body})
	}
}

// readTree reads an item of an ads, and reports whether it is a well-formed tree.
func (c *checker) readTree(p *Program, n *Node) (Tree, bool) {
	if IsPixelTree(n.Head()) {
		return c.pixelTree(p, n)
	}
	if !c.isTree(n, p.Sets) {
		return Tree{}, false
	}
	return Tree{Name: n.Head(), Body: commentedLike(n.Items[1], n)}, true
}

func (c *checker) treeOfProgram(t Tree) {
	c.program.current = t.Name
	c.program.inEFI = t.Name == EFI || IsPixelTree(t.Name)
	c.tree(t, c.program.Sets, nil)
}

// commentedLike returns a tree's body with the comment beside the tree, so that saving keeps it.
func commentedLike(body, tree *Node) *Node {
	if notes := body.Notes(); tree.Notes().Beside != "" && notes.Beside == "" {
		notes.Beside = tree.Notes().Beside
		return body.Commented(notes)
	}
	return body
}

// isTree reports whether n is (NAME TREE), with a name that the sets have.
func (c *checker) isTree(n *Node, sets *Sets) bool {
	_, known := sets.Role(n.Head())
	switch _, isVisual := Dimension(n.Head()); {
	case n.Head() == TreePrefix+Intensity:
		c.fail(Errorf(n.Items[0].Span, "intensity has no tree: it is always (r + g + b)/3"))
	case !known && isVisual:
		c.fail(Errorf(n.Items[0].Span, "the %s sets have no tree %s", sets.Name, n.Head()).
			Hinted("they have " + text.List(sets.Trees(), "and") + "; :sets extended allows any"))
	case !known:
		c.fail(Errorf(n.Span, "an ads holds trees, such as (EVO_C I_m) and (EFI CM_C)").
			Hinted(Suggest(n.Name(), sets.Trees())))
	case c.foreignItems(n.Args(), nil):
	case len(n.Items) != 2:
		c.fail(Errorf(n.Span, "%s holds one expression, and has %d", n.Head(), len(n.Args())))
	default:
		return true
	}
	return false
}

// looseTree checks (EVO_O TREE) outside an ads, where it tries a tree against the paper's sets and gives its map.
func (c *checker) looseTree(n *Node, locals *Locals[local]) Type {
	if n.Head() == EFI || c.program != nil {
		return c.fail(Errorf(n.Items[0].Span, "%s stands directly inside an ads", n.Head()).
			Hinted("write " + FindSpecialForm("ads").Usage))
	}
	if c.isTree(n, PaperSets()) {
		c.tree(Tree{Name: n.Head(), Body: n.Items[1]}, PaperSets(), locals)
	}
	return MapType
}

func (c *checker) tree(t Tree, sets *Sets, locals *Locals[local]) {
	faults := c.faults
	c.mapValue(t.Name, t.Body, locals)
	if c.faults > faults || c.halt != nil || c.program != nil && c.program.unsure {
		return
	}
	role, _ := sets.Role(t.Name)
	if c.program != nil {
		role.Leaves = slices.Concat(role.Leaves, c.program.ownLeaves())
	}
	c.member(t.Body, role, sets)
}

// ownLeaves returns the terminals that the program adds to the present tree's set:
// its extra bands and, under open sets, what earlier trees give.
func (p *programContext) ownLeaves() (leaves []string) {
	if p.current != EFI {
		leaves = slices.Clone(p.Bands)
	}
	if p.Sets.Open == nil {
		return leaves
	}
	for _, t := range p.earlier() {
		if p.current != EFI {
			leaves = append(leaves, t.Name)
		}
		if dimension, ok := Dimension(t.Name); ok && p.inEFI && p.Sets.listed(t.Name) == nil {
			leaves = append(leaves, p.Sets.Views(dimension)...)
		}
	}
	return leaves
}

// member checks that a well-typed tree is made of what its role allows.
func (c *checker) member(n *Node, role Role, sets *Sets) {
	at, what := c.violation(n, role, sets)
	if at != nil {
		c.fail(Errorf(at.Span, "%s is not allowed in %s under the %s sets", what, role.Name, sets.Name).
			Hinted(role.Describe()))
	}
	for _, arg := range n.Args() {
		if c.halt == nil && (at == nil || arg.Kind == ListNode && n.Head() != "let") {
			c.member(arg, role, sets)
		}
	}
}

// violation returns where and how the root of a tree leaves its role, or nil.
func (c *checker) violation(n *Node, role Role, sets *Sets) (at *Node, what string) {
	name := n.Name()
	isFunction := role.IsTerminal(n) || slices.Contains(role.Functions, name)
	switch {
	case n.Kind == KeywordNode || n.Kind == SymbolNode && slices.Contains(role.Leaves, name):
	case c.constant(n, nil) != nil:
		if sets.Open == nil {
			return n, "a number"
		}
	case n.Kind == SymbolNode:
		return n, name
	case !isFunction && slices.Contains(role.Wrappers, name):
		return n.Items[0], name + " of anything but a terminal"
	case !isFunction:
		return n.Items[0], name
	case sets.Open == nil && (name == "+" || name == "*") && len(n.Args()) > 2:
		return n.Items[3], "a third argument of " + name
	}
	return nil, ""
}
