package lang

import "cmp"

// maxDiagram bounds the nodes to which a let is opened out. A larger one is a single step.
const maxDiagram = 5000

// Step splits an expression of the program for a diagram: into a title
// that holds its numbers and options, and the expressions that flow into it.
func (p *Program) Step(n *Node) (title string, inputs []*Node) {
	if n.Head() == "let" {
		if open := withoutLets(n, nil); open.size <= maxDiagram {
			n = open.Node
		}
	}
	if _, dimension, ok := SplitView(n.Text); ok && n.Kind == SymbolNode && p.Visual(dimension) != nil {
		return n.Text, []*Node{p.Visual(dimension)}
	}
	if n.Kind == SymbolNode && p.Named(n.Text) != nil {
		return n.Text, []*Node{p.Named(n.Text)}
	}
	if n.Kind != ListNode || n.Head() == "let" {
		return cmp.Or(n.Name(), n.atom()), nil
	}
	title = n.Head()
	for _, arg := range n.Args() {
		if arg.IsLiteral() || arg.Kind == KeywordNode {
			title += " " + arg.String()
			continue
		}
		inputs = append(inputs, arg)
		if title != n.Head() && n.Head() != "+" && n.Head() != "*" {
			title += " …" // so that (- 1 a) does not read as (- a 1)
		}
	}
	return title, inputs
}

// A sized tree knows how many nodes it has, counted no further than just past [maxDiagram].
type sized struct {
	*Node
	size int
}

// withoutLets puts each value of a let in the places of its name.
func withoutLets(n *Node, values *Locals[sized]) sized {
	if value, ok := values.Find(n.Text); ok && n.Kind == SymbolNode {
		return value
	}
	if n.Kind != ListNode {
		return sized{n, 1}
	}
	if n.Head() == "let" {
		for _, pair := range n.Items[1].Items {
			values = values.With(pair.Head(), withoutLets(pair.Items[1], values))
		}
		return withoutLets(n.Items[len(n.Items)-1], values)
	}
	call := sized{&Node{Kind: ListNode, Span: n.Span, Items: []*Node{n.Items[0]}}, 1}
	for _, arg := range n.Args() {
		open := withoutLets(arg, values)
		call.Items = append(call.Items, open.Node)
		call.size = min(call.size+open.size, maxDiagram+1)
	}
	return call
}
