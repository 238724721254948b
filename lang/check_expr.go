package lang

import (
	"slices"
	"strings"
)

// A local is what the checker knows of a parameter or a let's name.
type local struct {
	Type
	nodes    int  // that each mention stands for
	measured bool // it depends on a statistic of the image
}

// An openCall is a defn whose body is being checked.
type openCall struct {
	defn  *Defn
	site  *Node // nil if it is checked without a call
	start int   // the count of nodes on entering
}

// expr returns the type of an expression. If it is an argument, p is its parameter.
func (c *checker) expr(n *Node, p *Param, locals *Locals[local]) Type {
	if c.nodes++; c.overgrown(n) {
		return AnyType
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

func (c *checker) overgrown(n *Node) bool {
	switch {
	case c.nodes > maxWork:
		c.fail(Errorf(Span{}, "the script expands to more than %d nodes", maxWork))
	case len(c.calls) > 0 && c.nodes-c.calls[0].start > MaxExpansion:
		first := c.calls[0]
		if n = first.site; n == nil {
			n = first.defn.Body[0]
		}
		c.fail(Errorf(n.Span, "%s expands to more than %d nodes", first.defn.Name, MaxExpansion))
	default:
		return false
	}
	return true
}

// value is expr where there must be a value.
func (c *checker) value(n *Node, locals *Locals[local]) Type {
	t := c.expr(n, nil, locals)
	if t == NothingType {
		return c.fail(Errorf(n.Span, "%s gives no value", n.Name()))
	}
	return t
}

func (c *checker) local(n *Node, locals *Locals[local]) local {
	nodes, measures := c.nodes, c.measures
	t := c.value(n, locals)
	return local{t, max(c.nodes-nodes, 1), c.measures > measures}
}

func (c *checker) symbol(n *Node, p *Param, locals *Locals[local]) Type {
	if l, ok := locals.Find(n.Text); ok {
		if l.measured {
			c.measures++
		}
		if len(c.calls) > 0 {
			c.nodes += l.nodes - 1
			c.overgrown(n)
		}
		return l.Type
	}
	if IsBand(n.Text) || c.program != nil && slices.Contains(c.program.Bands, n.Text) {
		return MapType
	}
	if IsView(n.Text) && c.scope.own(n.Text) == nil {
		return c.view(n)
	}
	d := c.scope.FindFor(p, n.Text)
	switch f := c.scope.Function(n.Text); {
	case d != nil && d.Defn != nil && f.Arity() == 0:
		return c.list(&Node{Kind: ListNode, Items: []*Node{n}, Span: n.Span}, locals)
	case f != nil && (d == nil || d.Defn != nil || c.program != nil && d.Program != nil):
		return c.fail(Errorf(n.Span, "%s is a function", n).Hinted("write " + f.Usage()))
	case d == nil:
		return c.fail(Errorf(n.Span, "unknown name %s", n).Hinted(c.nameHint(n.Text, p, locals)))
	case c.program != nil && d.Literal == nil:
		return c.fail(Errorf(n.Span, "a program cannot use %s, which was computed once and would be the same on every photo", n).
			Hinted("make it a function: (defn " + n.Text + " () …)"))
	}
	return d.Type
}

func (c *checker) nameHint(name string, p *Param, locals *Locals[local]) string {
	switch {
	case p != nil && len(p.Words) > 0:
		return p.Label() + " is " + p.Wanted()
	case strings.Contains(name, ","):
		return "arguments are parted by spaces, and numbers have a decimal point"
	case strings.ContainsAny(name, "'“”‘’"):
		return `a string stands in straight double quotes: "like this"`
	case strings.ContainsAny(name, `./\`) && p != nil && p.Accepts(StringType):
		return "a file's name stands in quotes: " + Str(name).String()
	}
	return Suggest(name, slices.Concat(locals.names(), c.scope.Values(), c.program.views()))
}

func (c *checker) list(n *Node, locals *Locals[local]) Type {
	name := n.Head()
	if name == "" {
		return c.headless(n)
	}
	if c.mathNotation(n.Args(), locals) {
		return AnyType
	}
	if _, isTree := Dimension(name); isTree || name == EFI {
		return c.looseTree(n, locals)
	}
	if form := FindSpecialForm(name); form != nil || name == recipeForm {
		return c.special(n, locals)
	}
	if f := c.scope.FindDefn(name); f != nil {
		return c.call(f, n, locals)
	}
	signature := c.scope.Function(name)
	switch {
	case signature == nil:
		return c.notAFunction(n, locals)
	case c.program != nil && FindOperator(name) == nil:
		return c.fail(Errorf(n.Items[0].Span, "a program cannot call %s", name).Hinted("it may use numbers, operators, defns and its own terminals"))
	}
	return c.apply(signature, n, locals)
}

func (c *checker) headless(n *Node) Type {
	if len(n.Items) == 0 {
		return c.fail(Errorf(n.Span, "these brackets are empty"))
	}
	return c.fail(Errorf(n.Items[0].Span, "a list begins with the name of a function").Hinted(infixHint(n, "for a list of values, write (list …)")))
}

func infixHint(n *Node, otherwise string) string {
	if len(n.Items) == 3 && n.Items[1].Kind == SymbolNode && FindOperator(n.Items[1].Text) != nil {
		return "the operator comes first: " + Group(n.Items[1], n.Items[0], n.Items[2]).String()
	}
	return otherwise
}

func (c *checker) notAFunction(n *Node, locals *Locals[local]) Type {
	head := n.Items[0]
	_, isLocal := locals.Find(head.Text)
	if d := c.scope.Find(head.Text); d != nil && d.Type == AnyType && d.Form != nil && d.Form.Head() == "defn" {
		return AnyType // its own error has been reported
	} else if d != nil || isLocal || isMapName(head.Text) {
		return c.fail(Errorf(head.Span, "%s is not a function", head).Hinted(infixHint(n, "write it without brackets")))
	}
	c.fail(Errorf(head.Span, "unknown function %s", head).Hinted(Suggest(head.Text, c.scope.Functions())))
	for _, arg := range n.Args() {
		if arg.Kind == ListNode && c.scope.Function(arg.Head()) != nil {
			c.expr(arg, nil, locals)
		}
	}
	return AnyType
}

// mathNotation reports a call written as f(x) among the items.
func (c *checker) mathNotation(items []*Node, locals *Locals[local]) bool {
	for i := 0; i+1 < len(items); i++ {
		if name := items[i]; isApplied(name, items[i+1]) && c.scope.Function(name.Text) != nil {
			if _, isLocal := locals.Find(name.Text); !isLocal && c.scope.Function(name.Text).Arity()+len(items[i+1].Items) > 0 && !c.isValue(name.Text) {
				c.fail(Errorf(name.Span, "a function's name goes inside the brackets").Hinted("write " + prefixed(items[i : i+2])[0].String()))
				return true
			}
		}
	}
	return false
}

func (c *checker) isValue(name string) bool {
	d := c.scope.own(name)
	return d != nil && (d.Defn == nil || d.Defn.Arity() == 0)
}

func isApplied(name, args *Node) bool {
	return name.Kind == SymbolNode && args.Kind == ListNode && name.Span.Source != nil && name.Span.End == args.Span.Start
}

// prefixed rewrites f(x, y) as (f x y).
func prefixed(items []*Node) (out []*Node) {
	for i := 0; i < len(items); i++ {
		switch item := items[i]; {
		case i+1 < len(items) && isApplied(item, items[i+1]):
			i++
			out = append(out, Call(item.Text, prefixed(items[i].Items)...))
		case item.Kind == SymbolNode:
			for word := range strings.FieldsFuncSeq(item.Text, func(r rune) bool { return r == ',' }) {
				out = append(out, Sym(word))
			}
		default:
			out = append(out, item)
		}
	}
	return out
}

// apply checks a call of an operator or a built-in.
func (c *checker) apply(s *Signature, n *Node, locals *Locals[local]) Type {
	args, err := s.Bind(n)
	if err != nil {
		return c.fail(err)
	}
	types := make([]Type, len(args))
	for i, arg := range args {
		types[i] = c.argument(s.Name, arg, locals)
	}
	if s.Result == NumberType {
		c.measures++
	}
	if s.Derive == nil {
		return s.Result
	}
	if t := s.Derive(types); t != "" {
		return t
	}
	return c.fail(Errorf(n.Span, "%s needs values of one type", s.Name))
}

func (c *checker) argument(function string, arg Argument, locals *Locals[local]) Type {
	measures := c.measures
	t := c.expr(arg.Value, arg.Param, locals)
	if c.program != nil && arg.Bounds != nil && c.measures > measures {
		return c.fail(Errorf(arg.Value.Span, "in a program, %s of %s cannot depend on the image", arg.Label(), function))
	}
	if !arg.Accepts(t) {
		return c.fail(Errorf(arg.Value.Span, "%s of %s must be %s, not %s", arg.Label(), function, arg.Wanted(), t.Phrase()))
	}
	if err := arg.Admit(arg.Value); err != nil {
		return c.fail(At(arg.Value, err))
	}
	return t
}

// call checks the body of a defn with the types of this call's arguments.
func (c *checker) call(f *Defn, n *Node, locals *Locals[local]) Type {
	args, err := f.Bind(n)
	if err != nil {
		return c.fail(err)
	}
	var params *Locals[local]
	for _, arg := range args {
		params = params.With(arg.Name, c.local(arg.Value, locals))
	}
	if slices.ContainsFunc(c.calls, func(open openCall) bool { return open.defn == f }) {
		return c.fail(Errorf(n.Span, "%s calls itself, and a defn cannot recurse", f.Name))
	}
	return c.expand(f, n, params)
}

func (c *checker) expand(f *Defn, site *Node, params *Locals[local]) Type {
	c.called[f] = true
	c.calls = append(c.calls, openCall{f, site, c.nodes})
	defer func() { c.calls = c.calls[:len(c.calls)-1] }()
	return c.body(f.Body, params)
}

func (c *checker) body(forms []*Node, locals *Locals[local]) (last Type) {
	if c.mathNotation(forms, locals) {
		return AnyType
	}
	for _, form := range forms {
		last = c.expr(form, nil, locals)
	}
	return last
}
