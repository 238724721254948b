package formula

import (
	"slices"

	"dorsal/lang"
)

// facts are what is known of an expression on every photo.
type facts struct {
	isUnsigned bool // it is never below zero
	isConstant bool // it is value throughout; of maps only 0 and 1 are known
	value      float64
}

func constant(value float64) facts {
	return facts{isUnsigned: value >= 0, isConstant: true, value: value}
}

func (s simplifier) factsOf(n *lang.Node) facts {
	known, ok := s.facts[n]
	if !ok {
		known = s.derive(n)
		s.facts[n] = known
	}
	return known
}

func (s simplifier) derive(n *lang.Node) facts {
	switch n.Kind {
	case lang.NumberNode:
		return constant(n.Number)
	case lang.SymbolNode:
		return s.symbolFacts(n)
	}
	op := operatorOf(s.program, n)
	args := n.Args()
	if op.Cancels && s.same(args[0], args[1]) {
		return constant(0)
	}
	for i, arg := range args {
		if len(op.Constants) == 0 || i > 0 && !op.Commutative {
			break
		}
		known := s.factsOf(arg)
		if value, ok := op.Constants[known.value]; ok && known.isConstant {
			return constant(value)
		}
	}
	mayBeNegative := func(arg *lang.Node) bool { return !s.factsOf(arg).isUnsigned }
	keepsSign := op.Sign == lang.SignOfArguments && !slices.ContainsFunc(args, mayBeNegative)
	return facts{isUnsigned: op.Sign == lang.NonNegative || keepsSign}
}

func (s simplifier) symbolFacts(n *lang.Node) facts {
	if _, isLocal := s.in.locals.Find(n.Text); isLocal {
		return facts{}
	}
	if band, ok := lang.FindBand(n.Text); ok {
		return facts{isUnsigned: !band.Signed}
	}
	view, _, isView := lang.SplitView(n.Text)
	return facts{isUnsigned: isView && view != "VM"}
}

// same reports whether two expressions differ at most in the order of two arguments that commute.
func (s simplifier) same(a, b *lang.Node) bool {
	if a.Kind != lang.ListNode || a.Head() != b.Head() || len(a.Items) != 3 || len(b.Items) != 3 {
		return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, s.same)
	}
	if s.same(a.Items[1], b.Items[1]) {
		return s.same(a.Items[2], b.Items[2])
	}
	return operatorOf(s.program, a).Commutative && s.same(a.Items[1], b.Items[2]) && s.same(a.Items[2], b.Items[1])
}
