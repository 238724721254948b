package notation

import (
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/multi"

	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/lang"
)

// Dot returns a program as a Graphviz graph that flows from the bands to the
// saliency map, or to each class of an outliner. A subtree that stands more than once is drawn once.
func Dot(p *lang.Program) (string, error) {
	d := diagram{multi.NewDirectedGraph(), p, map[string]vertex{}}
	if !p.IsOutliner() {
		body := d.add(p.Body)
		d.connect(body, d.vertex("doubleoctagon", "saliency map"))
	}
	for _, t := range p.Outputs() {
		chance := d.add(lang.Sym(t.Name))
		objects := d.vertex("doubleoctagon", "objects of class "+t.Class.Name)
		d.connect(chance, objects)
		if t.Class.Cores != "" {
			d.connect(d.add(lang.Sym(t.Class.Cores)), objects, label("cores"))
		}
	}
	source, err := dot.MarshalMulti(d, "program", "", "  ")
	return string(source) + "\n", err
}

type diagram struct {
	*multi.DirectedGraph
	program *lang.Program
	drawn   map[string]vertex
}

func (d diagram) DOTAttributers() (graph, node, edge encoding.Attributer) {
	graph = &encoding.Attributes{{Key: "rankdir", Value: "LR"}, label(d.program.Name)}
	return graph, &encoding.Attributes{}, &encoding.Attributes{}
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

// label quotes lines of text, so that no name is taken for markup.
func label(lines ...string) encoding.Attribute {
	joined := strings.Join(lists.Map(lines, text.Line), "\n")
	return encoding.Attribute{Key: "label", Value: strconv.Quote(strings.ReplaceAll(joined, "&", "&amp;"))}
}

func (d diagram) add(n *lang.Node) vertex {
	key := n.String()
	if v, ok := d.drawn[key]; ok {
		return v
	}
	title, inputs := d.program.Step(n)
	from := lists.Map(inputs, d.add)
	shape := "box"
	if n.Kind != lang.ListNode {
		shape = "ellipse"
	}
	name, _, _ := strings.Cut(title, " ")
	op := lang.OperatorFacts(name)
	lines := []string{title}
	switch definition := d.program.Uses.Find(name); {
	case definition != nil && definition.Defn != nil:
		op = new(lang.Operator) // the defn hides any operator of its name
		lines = append(lines, "(a defn)")
	case definition != nil && len(inputs) == 0:
		lines = append(lines, "= "+definition.Literal.String())
	case op.Protected && shape == "box":
		lines = append(lines, op.Summary)
	}
	v := d.vertex(shape, lines...)
	for i, input := range from {
		if len(from) > 1 && !op.Commutative {
			d.connect(input, v, label(strconv.Itoa(i+1)))
		} else {
			d.connect(input, v)
		}
	}
	d.drawn[key] = v
	return v
}

func (d diagram) vertex(shape string, lines ...string) vertex {
	v := vertex{multi.Node(d.Nodes().Len()), []encoding.Attribute{label(lines...), {Key: "shape", Value: shape}}}
	d.AddNode(v)
	return v
}

func (d diagram) connect(from, to vertex, attributes ...encoding.Attribute) {
	d.SetLine(arrow{d.NewLine(from, to), attributes})
}
