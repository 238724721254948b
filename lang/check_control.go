package lang

func (c *checker) special(n *Node, locals *Locals[local]) Type {
	switch name := n.Head(); {
	case name == "let":
		return c.let(n, locals)
	case name != "for" && name != "if":
		return c.fail(Errorf(n.Items[0].Span, "%s stands only at the top level", name).Hinted("inside a form, name a value with let"))
	case c.program != nil:
		return c.fail(Errorf(n.Items[0].Span, "a program cannot use %s", name).Hinted("it may use numbers, operators, defns and its own terminals"))
	case name == "for":
		return c.loop(n, locals)
	}
	return c.choice(n, locals)
}

// isBinding reports whether pair is (NAME EXPR).
func (c *checker) isBinding(form, pair *Node) bool {
	if len(pair.Items) != 2 {
		c.misshapen(form, pair, "needs a name and a value in brackets here")
		return false
	}
	return c.isFreeName(form, pair.Items[0])
}

func (c *checker) let(n *Node, locals *Locals[local]) Type {
	if len(n.Items) < 3 || n.Items[1].Kind != ListNode {
		return c.misshapen(n, n, "takes a list of bindings and a body")
	}
	for _, pair := range n.Items[1].Items {
		if !c.isBinding(n, pair) {
			return AnyType
		}
		locals = locals.With(pair.Head(), c.local(pair.Items[1], locals))
	}
	return c.body(n.Items[2:], locals)
}

func (c *checker) loop(n *Node, locals *Locals[local]) Type {
	if len(n.Items) < 3 {
		return c.misshapen(n, n, "takes a name with its list, and a body")
	}
	pair := n.Items[1]
	if !c.isBinding(n, pair) {
		return AnyType
	}
	over := c.value(pair.Items[1], locals)
	item, isList := over.Element()
	if !isList && !over.Fits(StringType) {
		item = c.fail(Errorf(pair.Items[1].Span, "for goes over a list or a folder, not %s", over.Phrase()))
	}
	result := c.body(n.Items[2:], locals.With(pair.Head(), local{Type: item, nodes: 1}))
	if result == NothingType {
		return result
	}
	return result.List()
}

func (c *checker) choice(n *Node, locals *Locals[local]) Type {
	if len(n.Items) != 3 && len(n.Items) != 4 {
		return c.misshapen(n, n, "takes a number and one or two expressions")
	}
	if t := c.value(n.Items[1], locals); !t.Fits(NumberType) {
		c.fail(Errorf(n.Items[1].Span, "if tests a number, not %s", t.Phrase()))
	}
	yes := c.expr(n.Items[2], nil, locals)
	if len(n.Items) == 3 {
		return NothingType
	}
	switch no := c.expr(n.Items[3], nil, locals); {
	case yes == NothingType || no == NothingType:
		return NothingType
	case !yes.Fits(no):
		return c.fail(Errorf(n.Items[3].Span, "if gives %s one way and %s the other", yes.Phrase(), no.Phrase()))
	}
	return yes
}
