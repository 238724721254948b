package lang

import (
	"cmp"
	"slices"
)

// A local is what the checker knows of a parameter or a let's name.
type local struct {
	Type
	nodes    int   // that each mention stands for
	measured bool  // it depends on a statistic of the image
	literal  *Node // its value, if that is written out
}

// expr returns the type of an expression. If it is an argument, p is its parameter.
func (c *checker) expr(n *Node, p *Param, locals *Locals[local]) Type {
	// A node takes about as long as passing so many locals, or hashing so many bytes of a name.
	const localsPerNode, bytesPerNode = 32, 256
	c.nodes++
	if !c.spend(n, 1+locals.len()/localsPerNode+len(n.Name())/bytesPerNode) || c.expandsTooFar() {
		return AnyType
	}
	if p.Quotes() {
		return c.quoted(n, locals)
	}
	switch n.Kind {
	case NumberNode:
		return NumberType
	case StringNode:
		return StringType
	case KeywordNode:
		return c.fail(Errorf(n.Span, "the option %s stands outside a call", n))
	case SymbolNode:
		return c.symbol(n, p, locals)
	}
	return c.list(n, locals)
}

// value is expr where there must be a value.
func (c *checker) value(n *Node, locals *Locals[local]) Type {
	t := c.expr(n, nil, locals)
	if t == NothingType {
		return c.fail(Errorf(n.Span, "%s gives no value", n.Name()))
	}
	return t
}

// local checks the value of a parameter or a let's name.
func (c *checker) local(n *Node, locals *Locals[local]) local {
	nodes, measures := c.nodes, c.measures
	t := c.value(n, locals)
	l := local{t, max(c.nodes-nodes, 1), c.measures > measures, c.constant(n, locals)}
	if c.outermost != nil && c.nodes-c.outermost.start <= MaxExpansion {
		c.nodes = nodes // written out, the value stands at each mention and not here
	}
	return l
}

// constant returns the literal that n is or names, or nil.
func (c *checker) constant(n *Node, locals *Locals[local]) *Node {
	if n.IsLiteral() {
		return n
	}
	if l, ok := locals.Find(n.Text); ok && n.Kind == SymbolNode {
		return l.literal
	}
	return c.scope.literal(n)
}

func (c *checker) symbol(n *Node, p *Param, locals *Locals[local]) Type {
	if l, ok := locals.Find(n.Text); ok {
		return c.mention(l)
	}
	if c.callback != nil && c.needsSession(n.Text) {
		return c.notInCallback(n)
	}
	if IsBand(n.Text) || c.program.hasBand(n.Text) {
		return MapType
	}
	if IsView(n.Text) {
		return c.view(n)
	}
	if c.namesTree(n.Text) {
		return c.treeName(n)
	}
	d := c.scope.FindFor(p, n.Text)
	switch f := c.scope.Function(n.Text); {
	case d != nil && d.Defn != nil && f.Arity() == 0:
		return c.call(d.Defn, &Node{Kind: ListNode, Items: []*Node{n}, Span: n.Span}, locals)
	case d != nil && d.Defn != nil && p != nil && p.Callback != nil:
		return c.passed(d.Defn, p.Callback, n)
	case f != nil && (d == nil || d.Defn != nil || d.Program != nil && !c.acceptsProgram(p)):
		return c.fail(Errorf(n.Span, "%s is a function", n).Hinted("write " + f.Usage()))
	case d == nil && (ChannelOf(n.Text) > 0 || n.Text == MotionBand):
		if c.program != nil { // which need not list it under :bands
			c.program.Bands = append(c.program.Bands, n.Text)
		}
		return MapType
	case d == nil && FindSpecialForm(n.Text) != nil:
		return c.fail(Errorf(n.Span, "%s begins a form", n).Hinted("write " + FindSpecialForm(n.Text).Usage))
	case d == nil:
		return c.unknown(Errorf(n.Span, "unknown name %s", n).Hinted(c.nameHint(n.Text, p, locals)))
	case c.program != nil && d.Literal == nil:
		return c.notInProgram(n, d)
	case d.Sets != nil:
		c.renewed(d.Sets, n)
	}
	return d.Type
}

// acceptsProgram reports whether a program may stand here, as the argument of p if that is not nil.
func (c *checker) acceptsProgram(p *Param) bool {
	return c.program == nil && (p == nil || p.Accepts(ProgramType))
}

// mention returns the type of a local name, and counts the nodes that it stands for.
func (c *checker) mention(l local) Type {
	if l.measured {
		c.measures++
	}
	if c.outermost != nil {
		c.nodes = min(c.nodes+l.nodes-1, c.outermost.start+MaxExpansion+1)
		if c.expandsTooFar() {
			return AnyType
		}
	}
	return l.Type
}

func (c *checker) list(n *Node, locals *Locals[local]) Type {
	name := n.Head()
	if name == "" {
		return c.headless(n)
	}
	if _, isTree := Dimension(name); isTree || name == EFI {
		return c.looseTree(n, locals)
	}
	if form := FindSpecialForm(name); form != nil || name == recipeForm {
		return c.special(n, locals)
	}
	if c.foreignItems(n.Args(), locals) {
		return AnyType
	}
	if f := c.scope.FindDefn(name); f != nil {
		return c.call(f, n, locals)
	}
	signature := c.scope.Function(name)
	switch {
	case signature == nil:
		return c.notAFunction(n, locals)
	case c.program != nil && FindOperator(name) == nil:
		return c.fail(Errorf(n.Items[0].Span, "a program cannot call %s", name).Hinted(programRule))
	case c.callback != nil && !c.callback.mayCall(name):
		return c.notInCallback(n.Items[0])
	case FindOperator(name) != nil:
		c.countOperands(n)
	}
	return c.apply(signature, n, locals)
}

// headless reports a list that does not begin with a name.
func (c *checker) headless(n *Node) Type {
	if len(n.Items) == 0 {
		return c.fail(Errorf(n.Span, "these brackets are empty"))
	}
	hint := "for a list of values, write (list …)"
	if c.isInfix(n.Items) {
		hint = infixHint(n.Items)
	} else if len(n.Items) == 1 {
		hint = "leave out one pair of brackets"
	}
	return c.fail(Errorf(n.Items[0].Span, "a list begins with the name of a function").Hinted(hint))
}

func (c *checker) notAFunction(n *Node, locals *Locals[local]) Type {
	head := n.Items[0]
	_, isLocal := locals.Find(head.Text)
	switch d := c.scope.Find(head.Text); {
	case c.isBroken(d):
		c.faults++
	case c.isInfix(n.Items):
		return c.fail(Errorf(n.Items[1].Span, "an operator comes first").Hinted(infixHint(n.Items)))
	case d != nil || isLocal || isMapName(head.Text):
		return c.fail(Errorf(head.Span, "%s is not a function", head).Hinted("write it without brackets"))
	default:
		c.unknown(Errorf(head.Span, "unknown function %s", head).Hinted(c.suggest(head.Text, c.scope.Functions)))
		if c.suggest(head.Text, specialNames) != "" {
			return AnyType // its items may be no expressions
		}
	}
	for _, arg := range n.Args() {
		if arg.Kind == ListNode && c.scope.Function(arg.Head()) != nil {
			c.expr(arg, nil, locals)
		}
	}
	return AnyType
}

// isBroken reports whether d is that of a form whose own error has been reported.
func (c *checker) isBroken(d *Definition) bool {
	return len(c.errs) > 0 && d != nil && d.Type == AnyType && d.Form != nil && !d.passedOver
}

// apply checks a call of an operator or a built-in.
func (c *checker) apply(s *Signature, n *Node, locals *Locals[local]) Type {
	args, err := s.Bind(n)
	if err != nil {
		return c.fail(err)
	}
	faults := c.faults
	types := make([]Type, len(args))
	for i := range args {
		types[i] = c.argument(s.Name, &args[i], locals)
	}
	if s.Vet != nil && c.faults == faults && !slices.Contains(types, AnyType) {
		if err := s.Vet(args, types); err != nil {
			c.fail(At(n, err))
		}
	}
	if s.Result == NumberType {
		c.measures++
	}
	if s.Derive == nil {
		return s.Result
	}
	if t := s.Derive(types); t != "" {
		return c.boundNesting(n, t)
	}
	return c.fail(Errorf(n.Span, "%s needs values of one type", s.Name))
}

// argument returns the type of an argument. Where that names a literal, it puts the literal in its place.
func (c *checker) argument(function string, arg *Argument, locals *Locals[local]) Type {
	measures, written := c.measures, arg.Value
	t := c.expr(written, arg.Param, locals)
	if c.program != nil && arg.Bounds != nil && c.measures > measures {
		return c.fail(Errorf(written.Span, "in a program, %s of %s cannot depend on the image", arg.Label(), function))
	}
	if !arg.Accepts(t) {
		return c.fail(Errorf(written.Span, "%s of %s must be %s, not %s",
			arg.Label(), function, arg.Wanted(), t.Phrase()))
	}
	if c.branches == 0 && (t == NumberType || t == StringType) { // an if may be there to keep this value away
		arg.Value = cmp.Or(c.constant(written, locals), written)
	}
	if err := arg.Admit(arg.Value); err != nil {
		return c.fail(At(written, err))
	}
	return t
}

func (c *checker) body(forms []*Node, locals *Locals[local]) (last Type) {
	if c.foreignItems(forms, locals) {
		return AnyType
	}
	for _, form := range forms {
		last = c.expr(form, nil, locals)
	}
	return last
}
