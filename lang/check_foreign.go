package lang

import (
	"slices"
	"strings"
)

// This file recognises the syntax of other languages, so that each such mistake gets one message with a remedy.

// foreignLine reports a mistake that spans the first few top-level forms, and returns how many.
func (c *checker) foreignLine(forms []*Node) int {
	first := forms[0]
	if first.Kind == SymbolNode && c.scope.Find(first.Text) == nil {
		switch {
		case strings.HasPrefix(first.Text, "#") || strings.HasPrefix(first.Text, "//"):
			c.fail(Errorf(first.Span, "a comment begins with ;"))
			return onOneLine(forms)
		case first.Text == ">" && onOneLine(forms[:min(2, len(forms))]) == 2:
			c.fail(Errorf(first.Span, "this is the REPL's prompt, which a script leaves out"))
			return 1
		}
	}
	if line := forms[:min(3, len(forms))]; len(line) == 3 && line[1].Text != ">" && c.isInfix(line) {
		c.fail(Errorf(line[1].Span, "an operator comes first, inside brackets").Hinted(infixHint(line)))
		return len(line)
	}
	if len(forms) > 1 && c.isMathCall(first, forms[1], nil) {
		return 2
	}
	return 0
}

// onOneLine counts the forms that stand on the line of the first.
func onOneLine(forms []*Node) int {
	for i := 1; i < len(forms); i++ {
		a, b := forms[i-1].Span, forms[i].Span
		if a.Source == nil || a.Source != b.Source || strings.Contains(a.Source.Text[a.End:b.Start], "\n") {
			return i
		}
	}
	return len(forms)
}

func (c *checker) isInfix(items []*Node) bool {
	if len(items) != 3 || items[1].Kind != SymbolNode || c.scope.own(items[1].Text) != nil {
		return false
	}
	op := FindOperator(items[1].Text)
	return op != nil && op.Arity() == 2 && op.Derive != nil
}

func infixHint(items []*Node) string {
	if items[1].Text == "=" && items[0].Kind == SymbolNode && !IsBand(items[0].Text) {
		return "to name a value, write " + Call("def", items[0], items[2]).String()
	}
	return "write " + Group(items[1], items[0], items[2]).String()
}

// foreignItems reports a mistake that would make the items of a list seem too many.
func (c *checker) foreignItems(items []*Node, locals *Locals[local]) bool {
	for i, item := range items {
		if item.Kind == SymbolNode && strings.IndexAny(item.Text, "'`“”„‘’") == 0 && !c.isValue(item.Text, locals) {
			c.fail(Errorf(item.Span, `a string stands in straight double quotes: "like this"`))
			return true
		}
		if i > 0 && c.isMathCall(items[i-1], item, locals) {
			return true
		}
	}
	return false
}

// isMathCall reports a call written as f(x).
func (c *checker) isMathCall(name, args *Node, locals *Locals[local]) bool {
	if !isApplied(name, args) || c.scope.Function(name.Text) == nil {
		return false
	}
	if c.isValue(name.Text, locals) && len(args.Items) > 0 {
		return false
	}
	c.fail(Errorf(name.Span, "a function's name goes inside the brackets").
		Hinted("write " + prefixed([]*Node{name, args})[0].String()))
	return true
}

func (c *checker) isValue(name string, locals *Locals[local]) bool {
	_, isLocal := locals.Find(name)
	d := c.scope.own(name)
	return isLocal || d != nil && (d.Defn == nil || d.Defn.Arity() == 0)
}

// isApplied reports whether a name is written right up against the bracket of a list.
func isApplied(name, args *Node) bool {
	return name.Kind == SymbolNode && args.Kind == ListNode &&
		name.Span.Source != nil && name.Span.End == args.Span.Start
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

// nameHint guesses what was meant by an unknown name.
func (c *checker) nameHint(name string, p *Param, locals *Locals[local]) string {
	switch {
	case p != nil && len(p.Words) > 0:
		return p.Label() + " is " + p.Wanted()
	case strings.Contains(name, ","):
		return "arguments are parted by spaces, and numbers have a decimal point"
	case strings.ContainsAny(name, `./\`) && p != nil && p.Accepts(StringType):
		return "a file's name stands in quotes: " + Str(name).String()
	case strings.IndexAny(name, "0123456789") == 0:
		return "a number is written like 12, 0.5 or 1e-3"
	case name[0] == '-':
		return "to change a sign, write " + Call("neg", Sym(name[1:])).String()
	}
	return c.suggest(name, func() []string {
		return slices.Concat(locals.names(), c.scope.Values(), c.program.views(), TreeNames(c.program.earlier()))
	})
}
