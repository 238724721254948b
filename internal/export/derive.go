package export

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dorsal/eval/plan"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/lang"
	"dorsal/ops"
)

// This file writes a Python function for each band, and for each operator that has no helper, from its lowered graph.

// spellings are the Python names of the operators whose own will not do.
var spellings = map[string]string{
	"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "|+|": "abs_sum", "|-|": "abs_difference",
	">": "above", "<": "below", ">=": "at_least", "<=": "at_most", "=": "equal",
	"min": "minimum", "max": "maximum", "abs": "absolute", "saliency": "saliency_of",
}

func spelling(operator string) string {
	return cmp.Or(spellings[operator], strings.ReplaceAll(operator, "-", "_"))
}

// A derived operator is one that the module makes from its helpers. How it does so
// may depend on its settings, such as σ, and on the level of its operands.
type derived struct {
	name     string
	operator *lang.Operator
	uses     []use
}

// A use is one way in which a program calls an operator.
type use struct {
	call     *lang.Node
	args     []lang.Argument
	settings []float64 // the arguments that have bounds
	level    int
}

func (d *derived) note(call *lang.Node, args []lang.Argument, values []*plan.Node) {
	u := use{call: call, args: args}
	for i, arg := range args {
		if arg.Bounds != nil {
			setting, _ := values[i].Known()
			u.settings = append(u.settings, setting.Number)
		} else if !values[i].IsNumber() {
			u.level = min(cmp.Or(u.level, values[i].Level()), values[i].Level())
		}
	}
	isSame := func(other use) bool { return other.level == u.level && slices.Equal(other.settings, u.settings) }
	if !slices.ContainsFunc(d.uses, isSame) {
		d.uses = append(d.uses, u)
	}
}

// source returns the function, with a branch for each use.
func (d *derived) source() string {
	var params []string
	for _, arg := range d.uses[0].args {
		params = append(params, arg.Name)
	}
	if d.operator.ReadsImage {
		params = append([]string{"photo"}, params...)
	}
	header := d.name + "(" + strings.Join(params, ", ") + ")"
	body := []string{docstring(d.operator.Summary)}
	seen := map[string]bool{}
	for _, u := range d.uses {
		condition := u.condition()
		if condition == "" {
			return function(header, append(body, u.body(u.level)))
		}
		if !seen[condition] {
			seen[condition] = true
			body = append(body, "if "+condition+":", indent(u.body(u.level)))
		}
	}
	message := d.name + " was exported for other arguments: change the script, and export it again"
	return function(header, append(body, "raise ValueError("+strconv.Quote(message)+")"))
}

// condition returns the test for the calls that the use's body serves, or "" if it serves all.
func (u use) condition() string {
	var tests []string
	settings := u.settings
	for _, arg := range u.args {
		if arg.Bounds != nil {
			tests = append(tests, equality(arg.Name, settings[0]))
			settings = settings[1:]
		}
	}
	own := u.body(u.level)
	for level := 1; level <= ops.TopLevel; level++ {
		if u.body(level) != own {
			tests = append(tests, fmt.Sprint(u.args[0].Name, ".level == ", u.level))
			break
		}
	}
	return strings.Join(tests, " and ")
}

func equality(name string, v float64) string {
	if written := number(v).text; len(written) < 8 {
		return name + " == " + written
	}
	return "math.isclose(" + name + ", " + number(v).text + ", rel_tol=1e-6)" // it may have been computed
}

// body lowers the call with stand-ins for its operands, on some level.
func (u use) body(level int) string {
	g := graphWriter{names: map[plan.Key]string{}}
	var values []*plan.Node
	settings := u.settings
	for _, arg := range u.args {
		if arg.Bounds != nil {
			values = append(values, plan.Number(settings[0]))
			settings = settings[1:]
			continue
		}
		operand := standIn(arg.Name, max(level, 1))
		g.names[operand.Key()] = arg.Name
		values = append(values, operand)
	}
	return g.statements(must(plan.Apply(u.call, u.args, values, plan.Photo())))
}

// standIn returns a map of which nothing is known but its level. It lies on a grid of its own.
func standIn(name string, level int) *plan.Node {
	p := &lang.Program{Bands: []string{name}}
	n := must(plan.NewLowerer().Lower(p, lang.Call("resize", lang.Sym(name), lang.Num(1))))
	reduce := lang.Call("reduce", lang.Sym(name))
	for n.Level() < level {
		n = must(plan.Apply(reduce, must(lang.FindOperator("reduce").Bind(reduce)), []*plan.Node{n}, nil))
	}
	return n
}

// must is for calls that have been lowered once already, or that this file wrote.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// bandSource returns the function that gives a band of the photo.
func bandSource(name string, band lang.Band) string {
	g := graphWriter{names: map[plan.Key]string{}}
	return function(name+"(photo)", []string{docstring(band.Summary), g.statements(plan.Band(band.Name, plan.Photo()))})
}

// A graphWriter writes the body of a function from a lowered graph.
type graphWriter struct {
	names   map[plan.Key]string // of the parameters, and of what has been assigned
	readers map[plan.Key]int
	lines   []string
}

func (g *graphWriter) statements(root *plan.Node) string {
	g.readers = countReaders(root)
	result := g.value(root)
	return strings.Join(append(g.lines, "return "+result.standalone()), "\n")
}

// value returns a node's expression. One that is read twice is assigned to a variable first.
func (g *graphWriter) value(n *plan.Node) expression {
	if name, ok := g.names[n.Key()]; ok {
		return atom(name)
	}
	e := g.compute(n)
	if g.readers[n.Key()] < 2 || !strings.ContainsAny(e.text, "( ") {
		return e
	}
	name := fmt.Sprint("m", len(g.lines)+1)
	g.names[n.Key()] = name
	g.lines = append(g.lines, name+" = "+e.standalone())
	return atom(name)
}

func (g *graphWriter) compute(n *plan.Node) expression {
	if op, ok := n.Op().(plan.Morphology); ok {
		source, radius := g.stages(n)
		name := map[bool]string{true: "dilate", false: "erode"}[op.Dilate]
		return call(name, g.value(source), number(float64(radius)))
	}
	args := lists.Map(n.Args(), g.value)
	with := func(function string, settings ...float64) expression {
		return call(function, append(args, lists.Map(settings, number)...)...)
	}
	switch op := n.Op().(type) {
	case plan.Constant:
		return number(op.Value)
	case plan.PhotoSlot:
		return atom("photo")
	case plan.Channel:
		return atom(fmt.Sprintf("photo[%d]", op.Index))
	case plan.Pointwise:
		if op == plan.Add || op == plan.Subtract || op == plan.Multiply {
			return infix(string(op), operand{expression: args[0]}, operand{expression: args[1]})
		}
		return with(spelling(string(op)))
	case plan.WholeMap:
		return with(spelling(string(op)))
	case plan.Statistic:
		return with(spelling(string(op)))
	case plan.Threshold:
		return with("above", float64(op.Limit))
	case plan.Quantile:
		return with("quantile", op.Share)
	case plan.Distance:
		return with("distance", op.Limit)
	case plan.Reduce, plan.Enlarge:
		return with("level", float64(n.Level()))
	case plan.Resize:
		if op.Height == 0 {
			return with("resize", float64(op.Width))
		}
		return with("resize", float64(op.Width), float64(op.Height))
	case plan.CellAverage:
		return with("cell_average")
	case plan.CentreSurround:
		return with(map[bool]string{true: "conspicuity", false: "contrast"}[op.Compete])
	case plan.Correlation:
		return correlationCall(op, args[0])
	}
	panic(fmt.Sprintf("export: no Python for %#v", n.Op()))
}

// stages undoes the lowering of a wide dilation or erosion into several.
func (g *graphWriter) stages(n *plan.Node) (source *plan.Node, radius int) {
	last := n.Op().(plan.Morphology)
	for {
		radius += n.Op().(plan.Morphology).Radius
		n = n.Args()[0]
		if op, ok := n.Op().(plan.Morphology); !ok || op.Dilate != last.Dilate || g.readers[n.Key()] > 1 {
			return n, radius
		}
	}
}

func correlationCall(op plan.Correlation, a expression) expression {
	switch op.Kind {
	case plan.Gaussian:
		return call("blur", a, number(op.Sigma))
	case plan.DerivativeX, plan.DerivativeY:
		return call(string(op.Kind), a)
	}
	list := func(taps []float32) expression {
		words := lists.Map(taps, func(tap float32) string { return fmt.Sprint(tap, ",") })
		return atom("[" + strings.TrimSuffix(strings.Join(text.Wrap(words, fitsOneLine), "\n "), ",") + "]")
	}
	down, across := op.Taps()
	return call("correlate", a, list(down), list(across))
}
