package plan

import (
	"slices"

	"dorsal/lang"
	"dorsal/ops"
)

// A Lowerer turns the trees of checked programs into nodes on the [Photo].
// It is not safe for concurrent use.
type Lowerer struct {
	// OnCall, if set, is told of each call of an operator, with the nodes of its arguments as they were written.
	OnCall func(call *lang.Node, args []lang.Argument, values []*Node)

	photo    *Node
	bands    map[string]*Node
	program  *lang.Program
	named    map[string]*Node // its trees and views
	onPixels bool             // the expression at hand stands in an EFI_ tree
}

// A scope holds the nodes of the parameters and the let names around an expression.
type scope = lang.Locals[*Node]

// NewLowerer returns a lowerer for any number of programs.
func NewLowerer() *Lowerer { return &Lowerer{photo: Photo(), bands: map[string]*Node{}} }

// Lower returns the node of an expression that stands in a program's EFI or EFI_ trees, such as its body.
func (l *Lowerer) Lower(p *lang.Program, expr *lang.Node) (*Node, error) {
	if expr == p.Body && p.IsOutliner() {
		outputs, err := l.Outputs(p)
		if err != nil {
			return nil, err
		}
		return outputs.Greatest(), nil
	}
	l.enter(p)
	l.onPixels = p.IsOutliner()
	return l.lower(expr, nil)
}

// LowerIn is [Lowerer.Lower] for an expression that stands in the named tree.
func (l *Lowerer) LowerIn(p *lang.Program, tree string, expr *lang.Node) (*Node, error) {
	l.enter(p)
	l.onPixels = lang.IsPixelTree(tree)
	return l.lower(expr, nil)
}

func (l *Lowerer) enter(p *lang.Program) {
	if p != l.program {
		l.program = p
		l.named = map[string]*Node{}
	}
}

// LowerAll is [Lowerer.Lower] for several expressions.
func (l *Lowerer) LowerAll(p *lang.Program, exprs []*lang.Node) (nodes []*Node, err error) {
	nodes = make([]*Node, len(exprs))
	for i := 0; i < len(exprs) && err == nil; i++ {
		nodes[i], err = l.Lower(p, exprs[i])
	}
	return nodes, err
}

func (l *Lowerer) lower(n *lang.Node, locals *scope) (*Node, error) {
	switch {
	case n.IsLiteral():
		return Number(n.Number), nil
	case n.Kind == lang.SymbolNode:
		return l.symbol(n, locals)
	case n.Head() == "let":
		for _, pair := range n.Items[1].Items {
			value, err := l.lower(pair.Items[1], locals)
			if err != nil {
				return nil, err
			}
			locals = locals.With(pair.Head(), value)
		}
		return l.lower(n.Items[len(n.Items)-1], locals)
	}
	if d := l.program.Uses.Find(n.Head()); d != nil && d.Defn != nil {
		return l.inline(d.Defn, n, locals)
	}
	args, values, err := l.arguments(&lang.FindOperator(n.Head()).Signature, n, locals)
	if err != nil {
		return nil, err
	}
	if l.OnCall != nil {
		l.OnCall(n, args, values)
	}
	if l.onPixels {
		toFinestLevel(values)
	}
	return Apply(n, args, values, l.photo)
}

func (l *Lowerer) arguments(s *lang.Signature, call *lang.Node, locals *scope) ([]lang.Argument, []*Node, error) {
	args, err := s.Bind(call)
	values := make([]*Node, len(args))
	for i := 0; i < len(args) && err == nil; i++ {
		values[i], err = l.lower(args[i].Value, locals)
	}
	return args, values, err
}

func (l *Lowerer) inline(f *lang.Defn, call *lang.Node, locals *scope) (*Node, error) {
	args, values, err := l.arguments(&f.Signature, call, locals)
	if err != nil {
		return nil, err
	}
	var params *scope
	for i, arg := range args {
		params = params.With(arg.Name, values[i])
	}
	return l.lower(f.Body[len(f.Body)-1], params)
}

func (l *Lowerer) symbol(n *lang.Node, locals *scope) (*Node, error) {
	if value, ok := locals.Find(n.Text); ok {
		return value, nil
	}
	if lang.IsBand(n.Text) {
		if l.bands[n.Text] == nil {
			l.bands[n.Text] = Band(n.Text, l.photo)
		}
		return l.bands[n.Text], nil
	}
	if slices.Contains(l.program.Bands, n.Text) {
		return Extra(n.Text, l.photo), nil
	}
	if d := l.program.Uses.Find(n.Text); d != nil && d.Defn != nil {
		return l.inline(d.Defn, lang.Group(n), nil)
	} else if d != nil {
		return l.lower(d.Literal, nil)
	}
	if lang.IsView(n.Text) {
		return l.view(n)
	}
	tree, err := l.tree(n.Text)
	if err != nil {
		return nil, err
	}
	return l.placed(tree), nil
}

// view lowers a terminal of the EFI, such as CM_O.
func (l *Lowerer) view(terminal *lang.Node) (*Node, error) {
	if n := l.named[terminal.Text]; n != nil {
		return n, nil
	}
	view, dimension, _ := lang.SplitView(terminal.Text)
	n, err := l.visual(dimension)
	if err != nil {
		return nil, err
	}
	switch {
	case view != "VM":
		n = centreSurround(n, view == "CM")
	case !l.onPixels:
		n = atLevel(n, ops.CellLevel)
	}
	l.named[terminal.Text] = l.placed(n)
	return l.named[terminal.Text], nil
}

func (l *Lowerer) visual(dimension string) (*Node, error) {
	if dimension == lang.Intensity {
		return l.lower(l.program.Visual(dimension), nil)
	}
	return l.tree(lang.TreePrefix + dimension)
}
