package lang

func (c *checker) special(n *Node, locals *Locals[local]) Type {
	switch name := n.Head(); {
	case name == "let":
		return c.let(n, locals)
	case name != "for" && name != "if":
		return c.fail(Errorf(n.Items[0].Span, "%s stands only at the top level", name).
			Hinted("inside a form, name a value with let"))
	case c.program != nil:
		return c.fail(Errorf(n.Items[0].Span, "a program cannot use %s", name).Hinted(programRule))
	case name == "for":
		return c.loop(n, locals)
	}
	return c.choice(n, locals)
}

// isBinding reports whether pair is (NAME EXPR).
func (c *checker) isBinding(form, pair *Node, locals *Locals[local]) bool {
	if c.foreignItems(pair.Args(), locals) {
		return false
	}
	if len(pair.Items) != 2 {
		c.malformed(form, pair, "needs a name and a value in brackets here")
		return false
	}
	return c.isFreeName(form, pair.Items[0]) && !c.tooMany(pair, locals.len()+1, "local names at once")
}

func (c *checker) let(n *Node, locals *Locals[local]) Type {
	if len(n.Items) < 3 || n.Items[1].Kind != ListNode {
		return c.malformed(n, n, "takes a list of bindings and a body")
	}
	for _, pair := range n.Items[1].Items {
		if !c.isBinding(n, pair, locals) {
			return AnyType
		}
		locals = locals.With(pair.Head(), c.local(pair.Items[1], locals))
	}
	return c.body(n.Items[2:], locals)
}

func (c *checker) loop(n *Node, locals *Locals[local]) Type {
	if len(n.Items) < 3 {
		return c.malformed(n, n, "takes a name with its list, and a body")
	}
	pair := n.Items[1]
	if !c.isBinding(n, pair, locals) {
		return AnyType
	}
	over := c.value(pair.Items[1], locals)
	item, ok := loopItem(over)
	if !ok {
		const message = "for goes over a list, a folder, a scan path or objects, not %s"
		item = c.fail(Errorf(pair.Items[1].Span, message, over.Phrase()))
	}
	result := c.body(n.Items[2:], locals.With(pair.Head(), local{Type: item, nodes: 1}))
	if result == NothingType {
		return result
	}
	return c.boundNesting(n, result.List())
}

// loopItem returns the type of each item in a loop over a value of some type, and whether there can be such a loop.
func loopItem(over Type) (Type, bool) {
	switch over {
	case PathType:
		return NumberType.List(), true
	case StringType, ObjectsType, AnyType:
		return over, true
	}
	return over.Element()
}

func (c *checker) choice(n *Node, locals *Locals[local]) Type {
	if c.foreignItems(n.Args(), locals) {
		return AnyType
	}
	if len(n.Items) != 3 && len(n.Items) != 4 {
		return c.malformed(n, n, "takes a number and one or two expressions")
	}
	if t := c.value(n.Items[1], locals); !t.Fits(NumberType) {
		c.fail(Errorf(n.Items[1].Span, "if tests a number, not %s", t.Phrase()))
	}
	c.branches++
	defer func() { c.branches-- }()
	yes := c.expr(n.Items[2], nil, locals)
	no := NothingType
	if len(n.Items) == 4 {
		no = c.expr(n.Items[3], nil, locals)
	}
	if yes == NothingType || no == NothingType {
		return NothingType
	}
	if t, ok := yes.Join(no); ok {
		return t
	}
	return c.fail(Errorf(n.Items[3].Span, "if gives %s one way and %s the other", yes.Phrase(), no.Phrase()))
}
