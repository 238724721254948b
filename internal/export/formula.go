package export

import (
	"fmt"
	"slices"
	"strings"

	"dorsal/eval/plan"
	"dorsal/internal/base/lists"
	"dorsal/lang"
	"dorsal/ops"
)

// A translator writes a program's script as one Python function: a statement for each band and
// each tree, and an inner function for each defn. It resolves names as [plan.Lowerer] does.
type translator struct {
	program *lang.Program
	library *library
	lowerer *plan.Lowerer

	derived  []*derived
	lowered  []*plan.Node        // their calls, of which a let may leave some unused
	needCall map[*lang.Node]bool // arithmetic that Python's own operators would get wrong

	globals     namespace
	identifiers map[string]string           // of bands, trees and views
	definitions map[*lang.Definition]string // likewise
	written     map[string]bool             // by identifier
	inputs      []string                    // the statements that give the bands
	functions   []string                    // and the functions that they call
	outer       body
}

// A body is the statements of a function so far.
type body struct {
	names    namespace
	lines    []string
	comments []string // that wait for the next statement, or term of a sum
	onPixels bool     // the expression at hand stands in an EFI_ tree
}

func (b *body) takeComments() []string {
	taken := b.comments
	b.comments = nil
	return taken
}

func (b *body) add(prefix string, e expression) {
	b.lines = append(append(b.lines, b.takeComments()...), prefix+e.standalone())
}

// locals are the identifiers of the parameters and let names around an expression.
type locals = lang.Locals[string]

func newTranslator(p *lang.Program, l *library, taken namespace) *translator {
	t := &translator{
		program: p, library: l, lowerer: plan.NewLowerer(), globals: taken,
		needCall: map[*lang.Node]bool{}, written: map[string]bool{},
		identifiers: map[string]string{}, definitions: map[*lang.Definition]string{},
	}
	t.lowerer.OnCall = t.observe
	return t
}

// observe notes what only lowering can tell of a call: its settings, and what its operands are.
func (t *translator) observe(call *lang.Node, args []lang.Argument, values []*plan.Node) {
	levels := slices.DeleteFunc(lists.Map(values, (*plan.Node).Level), func(level int) bool { return level == 0 })
	dividesNumbers := len(levels) == 0 && call.Head() == "/"
	mixesLevels := len(values) > 2 && len(slices.Compact(levels)) > 1 // all go to the finest at once
	if dividesNumbers || mixesLevels {
		t.needCall[call] = true
	}
	if t.library.defines[spelling(call.Head())] == nil {
		t.operator(call.Head()).note(call, args, values)
		if n, err := plan.Apply(call, args, values, plan.Photo()); err == nil { // else lowering is about to fail
			t.lowered = append(t.lowered, n)
		}
	}
}

// operator returns a derived one.
func (t *translator) operator(name string) *derived {
	i := slices.IndexFunc(t.derived, func(d *derived) bool { return d.operator.Name == name })
	if i < 0 {
		i = len(t.derived)
		identifier := t.globals.claim(spelling(name))
		t.derived = append(t.derived, &derived{name: identifier, operator: lang.FindOperator(name)})
	}
	return t.derived[i]
}

// formula returns the function, once the translator's lowerer has lowered the program.
func (t *translator) formula() string {
	p := t.program
	t.claimNames()
	for _, d := range p.Uses {
		if t.definitions[d] != "" {
			t.define(d)
		}
	}
	for _, tree := range p.Trees {
		t.tree(tree.Name)
	}
	header := "formula(photo)"
	switch {
	case p.IsOutliner():
		header = "chances_and_cores(photo)"
		t.outer.add("return ", t.outputs())
	case p.Sets == nil:
		t.outer.add("return ", t.expression(p.Body, &t.outer, nil))
	default:
		t.outer.add(lang.EFI+" = ", t.expression(p.Body, &t.outer, nil))
		t.outer.add("return ", atom(lang.EFI))
	}
	return function(header, slices.Concat(t.inputs, []string{""}, t.outer.lines))
}

// claimNames comes before any inner function has names of its own, which must hide none of these.
func (t *translator) claimNames() {
	mentioned := t.program.Mentions()
	names := []string{"I_int"}
	for name := range mentioned {
		names = append(names, name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		isBand := lang.IsBand(name) || slices.Contains(t.program.Bands, name)
		if isBand || lang.IsView(name) || t.program.Tree(name) != nil {
			t.identifiers[name] = t.globals.claim(name)
		}
	}
	for _, band := range lang.Bands() {
		t.globals.reserve(bandFunction(band.Name))
	}
	for _, d := range t.program.Uses {
		if mentioned[d.Name] {
			t.definitions[d] = t.globals.claim(d.Name)
		}
	}
	t.outer.names = t.globals.inner()
}

func bandFunction(band string) string { return "band_" + strings.TrimPrefix(band, "I_") }

func (t *translator) define(d *lang.Definition) {
	t.outer.lines = append(t.outer.lines, comments(d.Form.Preface()...)...)
	if d.Defn == nil {
		t.outer.add(t.definitions[d]+" = ", number(d.Literal.Number))
		return
	}
	inner := body{names: t.globals.inner()}
	var scope *locals
	var params []string
	for _, p := range d.Defn.Params {
		params = append(params, inner.names.claim(p.Name))
		scope = scope.With(p.Name, params[len(params)-1])
	}
	inner.add("return ", t.expression(d.Defn.Body[len(d.Defn.Body)-1], &inner, scope))
	header := t.definitions[d] + "(" + strings.Join(params, ", ") + ")"
	t.outer.lines = append(t.outer.lines, function(header, inner.lines), "")
}

func (t *translator) outputs() expression {
	var chances, cores []string
	for _, tree := range t.program.Outputs() {
		chances = append(chances, t.tree(tree.Name).text)
		if tree.Class.Cores == "" {
			cores = append(cores, "None")
		} else {
			cores = append(cores, t.onPixels(tree.Class.Cores).text)
		}
	}
	return atom(enclosed("[", chances, "]").text + ", " + enclosed("[", cores, "]").text)
}

// once returns the identifier of a tree or a view, and writes its statement if that is still to do.
func (t *translator) once(name string, value func(b *body) expression) expression {
	identifier := t.identifiers[name]
	if !t.written[identifier] {
		t.written[identifier] = true
		b := body{names: t.outer.names}
		b.add(identifier+" = ", value(&b))
		t.outer.lines = append(t.outer.lines, b.lines...)
	}
	return atom(identifier)
}

func (t *translator) tree(name string) expression {
	return t.once(name, func(b *body) expression {
		b.onPixels = lang.IsPixelTree(name)
		e := t.expression(t.program.Tree(name), b, nil)
		if b.onPixels && t.level(name) > 1 {
			e = call("pixels", e)
		}
		if t.program.ClassOf(name) != nil {
			e = call("clamped", e)
		}
		return e
	})
}

// level returns that of a tree's expression.
func (t *translator) level(tree string) int {
	return must(t.lowerer.LowerIn(t.program, tree, t.program.Tree(tree))).Level()
}

// onPixels returns a tree's map on the grid of pixels.
func (t *translator) onPixels(tree string) expression {
	if lang.IsPixelTree(tree) || t.level(tree) == 1 {
		return t.tree(tree)
	}
	return call("pixels", t.tree(tree))
}

func (t *translator) view(name string, onPixels bool) expression {
	return t.once(name, func(*body) expression {
		view, dimension, _ := lang.SplitView(name)
		var e expression
		if dimension == lang.Intensity {
			e = t.band("I_int")
		} else {
			e = t.tree(lang.TreePrefix + dimension)
		}
		switch {
		case view == "CM":
			e = call("conspicuity", e)
		case view != "VM":
			e = call("contrast", e)
		case !onPixels:
			e = call("level", e, number(ops.CellLevel))
		}
		if onPixels {
			return call("pixels", e)
		}
		return e
	})
}

func (t *translator) band(name string) expression {
	identifier := t.identifiers[name]
	if t.written[identifier] {
		return atom(identifier)
	}
	t.written[identifier] = true
	value := fmt.Sprintf("photo[%d]", lang.ChannelOf(name)-1)
	if band, ok := lang.FindBand(name); ok {
		value = bandFunction(name) + "(photo)"
		t.functions = append(t.functions, bandSource(bandFunction(name), band))
	}
	t.inputs = append(t.inputs, identifier+" = "+value)
	return atom(identifier)
}

func (t *translator) expression(n *lang.Node, b *body, scope *locals) expression {
	notes := n.Notes()
	b.comments = append(b.comments, comments(slices.Concat(notes.Above, []string{notes.Beside}, notes.Closing)...)...)
	switch {
	case n.IsLiteral():
		return number(n.Number)
	case n.Kind == lang.SymbolNode:
		return t.symbol(n.Text, b, scope)
	case n.Head() == "let":
		for _, pair := range n.Items[1].Items {
			b.comments = append(b.comments, comments(append(pair.Preface(), pair.Notes().Beside)...)...)
			value := t.expression(pair.Items[1], b, scope)
			identifier := b.names.claim(pair.Head())
			b.add(identifier+" = ", value)
			scope = scope.With(pair.Head(), identifier)
		}
		return t.expression(n.Items[len(n.Items)-1], b, scope)
	}
	if d := t.program.Uses.Find(n.Head()); d != nil && d.Defn != nil {
		translate := func(arg lang.Argument) expression { return t.expression(arg.Value, b, scope) }
		return call(t.definitions[d], lists.Map(must(d.Defn.Bind(n)), translate)...)
	}
	return t.operation(n, b, scope)
}

func (t *translator) symbol(name string, b *body, scope *locals) expression {
	if identifier, ok := scope.Find(name); ok {
		return atom(identifier)
	}
	switch d := t.program.Uses.Find(name); {
	case lang.IsBand(name) || slices.Contains(t.program.Bands, name):
		return t.band(name)
	case d != nil && d.Defn != nil:
		return t.expression(lang.Call(name), b, nil)
	case d != nil:
		return atom(t.definitions[d])
	case lang.IsView(name):
		return t.view(name, b.onPixels)
	case b.onPixels:
		return t.onPixels(name)
	}
	return t.tree(name)
}

// mostInfix bounds the operands of a sum that is written with signs, since Python's compiler recurses on each.
const mostInfix = 200

func (t *translator) operation(n *lang.Node, b *body, scope *locals) expression {
	operator := lang.FindOperator(n.Head())
	args := must(operator.Bind(n))
	if slices.Contains([]string{"+", "-", "*", "/"}, operator.Name) && !t.needCall[n] && len(args) <= mostInfix {
		own := b.takeComments()
		operands := lists.Map(args, func(arg lang.Argument) operand {
			e := t.expression(arg.Value, b, scope)
			return operand{e, b.takeComments()}
		})
		b.comments = own
		return infix(operator.Name, operands...)
	}
	var values []expression
	if operator.ReadsImage {
		values = append(values, atom("photo"))
	}
	for _, arg := range args {
		e := t.expression(arg.Value, b, scope)
		if arg.Keyword {
			e = atom(arg.Name + "=" + e.text)
		}
		values = append(values, e)
	}
	if t.library.defines[spelling(operator.Name)] != nil {
		return call(spelling(operator.Name), values...)
	}
	return call(t.operator(operator.Name).name, values...)
}
