package lang

import (
	"cmp"
	"slices"
	"strings"
)

// An openCall is a defn whose body is being checked.
type openCall struct {
	defn  *Defn
	site  *Node // nil if it is checked without a call
	start int   // the count of nodes on entering
}

func (call *openCall) place() *Node { return cmp.Or(call.site, call.defn.Body[0]) }

type callState uint8

const (
	neverCalled callState = iota
	expanding
	expanded
)

// defn checks the head of a defn. Its body is checked at each call.
func (c *checker) defn(d *Definition) {
	form := d.Form
	d.Type = AnyType
	if len(form.Items) < 4 || form.Items[2].Kind != ListNode {
		c.malformed(form, form, "takes a name, a list of parameters and a body")
		return
	}
	if params, ok := c.parameters(form); ok {
		summary := strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(form.Preface(), " "), ";", "")), " ")
		d.Type = ""
		d.Defn = &Defn{Signature{Name: d.Name, Params: params, Result: AnyType, Summary: summary}, form.Items[3:]}
	}
}

func (c *checker) parameters(form *Node) (params []Param, ok bool) {
	for items := form.Items[2].Items; len(items) > 0; items = items[1:] {
		name := items[0]
		p := Arg(items[0].Text, AnyType)
		if name.Kind == KeywordNode {
			items = items[1:]
			if len(items) == 0 || !items[0].IsLiteral() {
				c.malformed(form, name, "needs a number or a string after "+name.atom()+", as its default")
				return nil, false
			}
			p = Option(name.Text, "", AnyType).Or(items[0])
			name = &Node{Text: name.Text, Span: name.Span}
		}
		if !c.isFreeName(form, name) || c.tooMany(name, len(params)+1, "parameters") {
			return nil, false
		}
		if slices.ContainsFunc(params, func(other Param) bool { return other.Name == p.Name }) {
			c.fail(Errorf(name.Span, "%s has two parameters named %s", form.Items[1], p.Name))
			return nil, false
		}
		params = append(params, p)
	}
	return params, true
}

// call checks the body of a defn with the types of this call's arguments.
func (c *checker) call(f *Defn, n *Node, locals *Locals[local]) Type {
	args, err := f.Bind(n)
	if err != nil {
		return c.fail(err)
	}
	var params *Locals[local]
	for _, arg := range args {
		param := c.local(arg.Value, locals)
		if c.outermost == nil {
			param.nodes = 1 // what is passed in is no part of the defn, and is computed once
		}
		params = params.With(arg.Name, param)
	}
	if c.called[f] == expanding {
		return c.recursion(f, n)
	}
	return c.expand(f, n, params)
}

func (c *checker) recursion(f *Defn, call *Node) Type {
	return c.fail(Errorf(call.Span, "%s calls itself, and a defn cannot recurse", f.Name))
}

func (c *checker) expand(f *Defn, site *Node, params *Locals[local]) Type {
	outermost := c.outermost
	c.called[f] = expanding
	if outermost == nil {
		c.outermost = &openCall{f, site, c.nodes}
	}
	t := c.body(f.Body, params)
	c.called[f] = expanded
	c.outermost = outermost
	return t
}

// uncalled checks, as far as that is possible without arguments, the script's own functions
// that it never calls. It takes the last first, since that one may call the others.
func (c *checker) uncalled(statements []Statement) {
	for _, s := range slices.Backward(statements) {
		if s.Form.Head() != "defn" || len(s.Binds) == 0 {
			continue
		}
		if f := s.Binds[0].Defn; f != nil && c.called[f] == neverCalled && f == c.scope.FindDefn(f.Name) {
			var params *Locals[local]
			for _, p := range f.Params {
				params = params.With(p.Name, local{Type: AnyType, nodes: 1})
			}
			start := c.nodes
			c.operands = 0
			c.expand(f, nil, params)
			if c.nodes-start > MaxExpansion {
				return // those that it did not reach would only repeat the error
			}
		}
	}
}
