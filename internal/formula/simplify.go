package formula

import (
	"slices"

	"dorsal/internal/base/kernel"
	"dorsal/lang"
)

// Simplify returns the program without the steps that change nothing on any photo. It applies only the identities
// in the operators' rows, which hold to the bit, so rounding that evolution has come to rely on is kept.
// The result is within the program's sets, and its calibration holds if the program's did.
func Simplify(p *lang.Program) *lang.Program {
	simple := p.Effective()
	for {
		next := simplifiedOnce(simple)
		isDone := next.Nodes() >= simple.Nodes()
		simple = next
		if isDone {
			return Recalibrated(simple)
		}
	}
}

// Recalibrated returns the program with its calibration marked as fitted to the formula as that now stands.
// It is for a caller that has changed the formula, and knows that the calibration still holds.
func Recalibrated(p *lang.Program) *lang.Program {
	if p.Calibration == nil || p.Calibration.Fitted == "" {
		return p
	}
	marked := *p
	marked.Calibrate(*p.Calibration)
	return &marked
}

func simplifiedOnce(p *lang.Program) *lang.Program {
	d := newDescriber(p)
	simple := mapTrees(p, func(t lang.Tree) *lang.Node {
		s := simplifier{describer: d, in: scope{inVisual: isVisual(t.Name)}, facts: map[*lang.Node]facts{}}
		if p.Sets != nil {
			role, _ := p.Sets.Role(t.Name)
			s.role = &role
		}
		body := s.simplify(t.Body)
		for operatorOf(p, body).Rescales && isOnlyCompared(p, t.Name) {
			body = inPlaceOf(body, body.Items[1])
		}
		return body
	}).Effective()
	if fewer := merged(simple); fewer.Check() == nil {
		return fewer
	}
	return simple
}

// isOnlyCompared reports whether a tree is seen only through centre and surround, which ignore its scale and sign.
func isOnlyCompared(p *lang.Program, tree string) bool {
	dimension, ok := lang.Dimension(tree)
	if !ok {
		return false
	}
	forms := []*lang.Node{}
	for _, t := range p.Written() {
		forms = append(forms, t.Body)
	}
	for _, d := range p.Uses {
		forms = append(forms, d.Form)
	}
	for n := range lang.Group(forms...).All() {
		if n.Text == tree || n.Text == "VM_"+dimension {
			return false
		}
	}
	return true
}

// A simplifier rewrites one tree from its leaves up.
type simplifier struct {
	*describer
	in    scope
	role  *lang.Role // nil for a model, which may use anything
	facts map[*lang.Node]facts
}

func (s simplifier) simplify(n *lang.Node) *lang.Node {
	if n.Head() == "let" {
		return s.let(n)
	}
	n = mapArgs(n, s.simplify)
	for next := s.rewritten(n); next != nil; next = s.rewritten(n) {
		n = inPlaceOf(n, next)
	}
	return n
}

func (s simplifier) let(n *lang.Node) *lang.Node {
	return mapArgs(n, func(item *lang.Node) *lang.Node {
		if item != n.Items[1] {
			return s.simplify(item)
		}
		return mapArgs(item, func(pair *lang.Node) *lang.Node {
			pair = mapArgs(pair, s.simplify)
			s.in.locals = s.in.locals.With(pair.Head(), s.describe(pair.Items[1], s.in))
			s.facts = map[*lang.Node]facts{}
			return pair
		})
	})
}

// rewritten returns a simpler form of a call whose arguments are simple already, or nil.
func (s simplifier) rewritten(n *lang.Node) *lang.Node {
	if operatorOf(s.program, n).Name == "" {
		return nil
	}
	for _, rule := range [...]func(*lang.Node) *lang.Node{s.folded, s.constant, s.needless, s.magnitude, s.joined} {
		if simpler := rule(n); simpler != nil && s.allows(simpler) && s.level(simpler) == s.level(n) {
			return simpler
		}
	}
	return nil
}

func (s simplifier) level(n *lang.Node) int { return s.describe(n, s.in).level }

// allows reports whether the tree's role allows a node, given that it allows the node's arguments.
func (s simplifier) allows(n *lang.Node) bool {
	return s.role == nil || s.role.IsTerminal(n) || slices.Contains(s.role.Functions, n.Head())
}

// call returns that of an operator, or nil if the tree may not use it or a defn has taken its name.
func (s simplifier) call(operator string, args ...*lang.Node) *lang.Node {
	n := lang.Call(operator, args...)
	if slices.Contains(args, nil) || operatorOf(s.program, n).Name == "" || !s.allows(n) {
		return nil
	}
	return n
}

// folded does the arithmetic of two numbers that begin a sum, a difference or a product.
func (s simplifier) folded(n *lang.Node) *lang.Node {
	args := n.Args()
	if len(args) < 2 || args[0].Kind != lang.NumberNode || args[1].Kind != lang.NumberNode {
		return nil
	}
	a, b := args[0].Number, args[1].Number
	value, ok := map[string]float64{"+": a + b, "-": a - b, "*": a * b}[n.Head()]
	if !ok || max(value, -value) > kernel.Limit {
		return nil
	}
	return fold(n.Head(), append([]*lang.Node{lang.Num(value)}, args[2:]...))
}

// constant writes a map that is 0 or 1 throughout in the fewest nodes. The paper's sets have no numbers to do it with.
func (s simplifier) constant(n *lang.Node) *lang.Node {
	known := s.factsOf(n)
	if !known.isConstant || s.level(n) == 0 {
		return nil
	}
	leaf := n
	for leaf.Kind == lang.ListNode && leaf.Head() != "let" {
		i := slices.IndexFunc(leaf.Args(), func(arg *lang.Node) bool { return s.level(arg) == s.level(n) })
		if i < 0 {
			break
		}
		leaf = leaf.Args()[i]
	}
	least := s.call("-", leaf, leaf)
	if known.value == 1 {
		least = s.call("exp", least)
	}
	if least == nil || least.Size() >= n.Size() {
		return nil
	}
	return least
}

// needless drops a step, or an argument, that changes nothing.
func (s simplifier) needless(n *lang.Node) *lang.Node {
	op := operatorOf(s.program, n)
	args := n.Args()
	switch {
	case op.Rectifies && s.factsOf(args[0]).isUnsigned, op.Idempotent && s.same(args[0], args[1]):
		return args[0]
	case op.Involution && operatorOf(s.program, args[0]) == op:
		return args[0].Items[1]
	case op.Even && operatorOf(s.program, args[0]).KeepsMagnitude:
		return lang.Call(op.Name, args[0].Items[1])
	}
	for i, arg := range args {
		known := s.factsOf(arg)
		if (i > 0 || op.Commutative) && known.isConstant && slices.Contains(op.Neutral, known.value) {
			return fold(op.Name, slices.Delete(slices.Clone(args), i, i+1))
		}
	}
	return nil
}

// magnitude simplifies |a + b| and |a − b| as it would the sum and the difference.
func (s simplifier) magnitude(n *lang.Node) *lang.Node {
	op := operatorOf(s.program, n)
	if op.MagnitudeOf == "" || s.level(n) == 0 {
		return nil
	}
	signed := lang.Call(op.MagnitudeOf, n.Args()...)
	if operatorOf(s.program, signed).Name == "" {
		return nil
	}
	if first := s.factsOf(n.Items[1]); first.isConstant && first.value == 0 {
		signed = n.Items[2]
	} else if simpler := s.needless(signed); simpler != nil {
		signed = simpler
	}
	switch {
	case s.factsOf(signed).isUnsigned:
		return signed
	case signed.Size() < n.Size():
		return s.call("abs", signed)
	}
	return nil
}

// joined writes two steps as one, where an operator does both.
func (s simplifier) joined(n *lang.Node) *lang.Node {
	if len(n.Args()) == 0 || s.level(n) == 0 {
		return nil
	}
	outer := operatorOf(s.program, n)
	first := n.Items[1]
	inner := operatorOf(s.program, first)
	if inner.Name == "" {
		return nil
	}
	takesMany := outer.Params[len(outer.Params)-1].Many && (s.role == nil || s.program.Sets.Open != nil)
	if inner == outer && takesMany && !outer.ReadsImage && first.Comments == nil {
		return lang.Call(outer.Name, slices.Concat(first.Args(), n.Items[2:])...)
	}
	takesMagnitude := outer.Rectifies && outer.Even
	for _, op := range lang.Operators() {
		isMagnitude := takesMagnitude && op.MagnitudeOf == inner.Name && len(first.Args()) == 2
		if isMagnitude || op.Composes == [2]string{outer.Name, inner.Name} {
			return s.call(op.Name, first.Args()...)
		}
	}
	return nil
}
