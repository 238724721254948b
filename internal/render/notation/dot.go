package notation

import (
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/multi"

	"dorsal/internal/base/text"
	"dorsal/lang"
)

// Dot returns a program as a Graphviz graph that flows from the bands to the
// saliency map. A subtree that stands more than once is drawn once.
func Dot(p *lang.Program) (string, error) {
	d := diagram{multi.NewDirectedGraph(), p, map[string]vertex{}}
	d.vertex("saliency map", "doubleoctagon", d.add(p.Body))
	source, err := dot.MarshalMulti(d, "program", "", "  ")
	return string(source) + "\n", err
}

type diagram struct {
	*multi.DirectedGraph
	program *lang.Program
	drawn   map[string]vertex
}

func (d diagram) DOTAttributers() (graph, node, edge encoding.Attributer) {
	return &encoding.Attributes{{Key: "rankdir", Value: "LR"}, label(d.program.Name)}, &encoding.Attributes{}, &encoding.Attributes{}
}

type vertex struct {
	graph.Node
	attributes []encoding.Attribute
}

func (v vertex) Attributes() []encoding.Attribute { return v.attributes }

type arrow struct {
	graph.Line
	attributes []encoding.Attribute
}

func (a arrow) Attributes() []encoding.Attribute { return a.attributes }

// label quotes text, so that no name is taken for markup.
func label(s string) encoding.Attribute {
	return encoding.Attribute{Key: "label", Value: strconv.Quote(strings.ReplaceAll(text.Line(s), "&", "&amp;"))}
}

func (d diagram) add(n *lang.Node) vertex {
	key := n.String()
	if v, ok := d.drawn[key]; ok {
		return v
	}
	title, inputs := d.program.Step(n)
	shape, from := "box", make([]vertex, len(inputs))
	if n.Kind != lang.ListNode {
		shape = "ellipse"
	}
	for i, input := range inputs {
		from[i] = d.add(input)
	}
	d.drawn[key] = d.vertex(title, shape, from...)
	return d.drawn[key]
}

func (d diagram) vertex(title, shape string, inputs ...vertex) vertex {
	v := vertex{multi.Node(d.Nodes().Len()), []encoding.Attribute{label(title), {Key: "shape", Value: shape}}}
	d.AddNode(v)
	for i, input := range inputs {
		a := arrow{Line: d.NewLine(input, v)}
		if len(inputs) > 1 && !slices.Contains([]string{"+", "*", "|+|", "|-|"}, strings.Fields(title)[0]) { // where order matters
			a.attributes = []encoding.Attribute{label(strconv.Itoa(i + 1))}
		}
		d.SetLine(a)
	}
	return v
}
