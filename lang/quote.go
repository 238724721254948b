package lang

import "slices"

// TreeType is that of an expression which is held as data, to be put into a program.
const TreeType Type = "tree"

// Quotes reports whether the parameter takes only trees. Its argument is then written as in a program, and
// stands for itself, but for the parts that [FillTree] computes.
func (p *Param) Quotes() bool { return p != nil && len(p.Types) == 1 && p.Types[0] == TreeType }

// FillTree returns a quoted expression with fill of each part that no program could hold: a local name, a def
// that is not written out, and a call that needs more than operators. The checker and the interpreter share it.
func FillTree[V any](s *Scope, n *Node, locals *Locals[V], fill func(*Node) *Node) *Node {
	var visit func(n *Node, own *Locals[bool]) *Node
	visit = func(n *Node, own *Locals[bool]) *Node {
		if n.Kind == SymbolNode {
			isOwn, _ := own.Find(n.Text)
			if _, isLocal := locals.Find(n.Text); !isOwn && (isLocal || s.isComputed(n.Text, false)) {
				return fill(n)
			}
		}
		if n.Kind != ListNode {
			return n
		}
		if s.isComputed(n.Head(), true) {
			return fill(n)
		}
		filled := *n
		filled.Items = slices.Clone(n.Items)
		for i, item := range n.Args() {
			if i > 0 || n.Head() != "let" || item.Kind != ListNode {
				filled.Items[i+1] = visit(item, own)
				continue
			}
			pairs := slices.Clone(item.Items)
			for j, pair := range pairs {
				if len(pair.Items) == 2 {
					pairs[j] = Group(pair.Items[0], visit(pair.Items[1], own))
					own = own.With(pair.Head(), true)
				}
			}
			filled.Items[1] = Group(pairs...)
		}
		return &filled
	}
	return visit(n, nil)
}

// isComputed reports whether a name, or a call of it, means something that no program could hold.
func (s *Scope) isComputed(name string, called bool) (found bool) {
	seen := map[*Definition]bool{}
	var visit mentionVisitor
	visit = func(name string, called bool) {
		switch d := s.own(name); {
		case d != nil && d.Defn != nil:
			if !seen[d] {
				seen[d] = true
				visit.definition(d)
			}
		case called:
			found = found || name == "if" || name == "for" || FindOperator(name) == nil && s.Builtins[name] != nil
		default:
			found = found || d != nil && d.Literal == nil
		}
	}
	visit(name, called)
	return found
}

// quoted checks the computed parts of a tree. The rest is checked with the program that it is put into.
func (c *checker) quoted(n *Node, locals *Locals[local]) Type {
	c.spend(n, n.Size())
	FillTree(c.scope, n, locals, func(part *Node) *Node {
		if t := c.value(part, locals); !t.Fits(TreeType) && !t.Fits(NumberType) {
			c.fail(Errorf(part.Span, "a tree cannot hold %s, which is %s", part.Name(), t.Phrase()).
				Hinted("write (quote EXPR) for a tree, and (trees EXPR…) for a list of them"))
		}
		return part
	})
	return TreeType
}

// Carried returns those of the definitions that an expression needs, in their order.
func (u Uses) Carried(n *Node) Uses {
	needed := (&Program{Uses: u, Body: n}).Mentions()
	return slices.DeleteFunc(slices.Clone(u), func(d *Definition) bool { return !needed[d.Name] })
}

// TreeNameArg returns a parameter that takes the name of any tree, bare or in quotes.
func TreeNameArg(name string) Param { return Arg(name, StringType).OneOf(EFI) }
