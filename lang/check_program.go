package lang

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A programContext is the tree or model that an expression stands in.
type programContext struct {
	*Program
	current string // the name of the tree
	inEFI   bool   // it is the EFI, or an EFI_ tree
	unsure  bool   // its sets have an error, so its trees are not held to them
}

const programRule = "it may use numbers, operators, defns and its own terminals"

func (p *programContext) hasBand(name string) bool { return p != nil && slices.Contains(p.Bands, name) }

// notInProgram reports a name that a program cannot carry with it.
func (c *checker) notInProgram(n *Node, d *Definition) Type {
	switch {
	case c.isBroken(d):
		c.faults++
		return AnyType
	case d.Type != MapType && d.Type != NumberType && d.Type != AnyType:
		return c.fail(Errorf(n.Span, "a program cannot use %s, which is %s", n, d.Type.Phrase()).Hinted(programRule))
	}
	body := Sym("…")
	if d.Form != nil && len(d.Form.Items) == 3 {
		body = d.Form.Items[2]
	}
	const message = "a program cannot use %s, which is computed once and would be the same on every photo"
	return c.fail(Errorf(n.Span, message, n).Hinted("make it a function: " + Call("defn", n, Group(), body).String()))
}

// views returns the conspicuity maps that may be mentioned here.
func (p *programContext) views() (names []string) {
	if p == nil || !p.inEFI {
		return nil
	}
	for _, t := range p.earlier() {
		if dimension, ok := Dimension(t.Name); ok {
			names = append(names, p.Sets.Views(dimension)...)
		}
	}
	return append(names, p.Sets.Views(Intensity)...)
}

func (c *checker) view(n *Node) Type {
	_, dimension, _ := SplitView(n.Text)
	switch tree := TreePrefix + dimension; {
	case c.program == nil && c.outermost != nil && c.outermost.site == nil:
		// An EFI may call this defn later.
	case c.program == nil || !c.program.inEFI:
		return c.fail(Errorf(n.Span, "%s stands only in the EFI of an ads", n).
			Hinted("for the conspicuity of any map, write (conspicuity MAP)"))
	case dimension != Intensity && c.program.Tree(tree) == nil:
		return c.fail(Errorf(n.Span, "%s needs a tree %s, and %s has none", n, tree, c.program.Name).
			Hinted(c.suggest(n.Text, c.program.views)))
	case dimension != Intensity && !c.program.isEarlier(tree):
		return c.laterTree(n, tree)
	}
	return MapType
}

// ProgramOptions returns the options of an ads or a model form.
func ProgramOptions(form string) *Signature {
	s := &Signature{Name: form, Params: []Param{
		Arg("tree").Repeated().Or(nil),
		SizeOption().Or(Num(DefaultSize)),
		RangeOption(),
	}}
	if form == "ads" {
		s.Params = append(s.Params, Option("sets", "what the trees may be made of", SetsType))
	}
	s.Params = append(s.Params, Option("bands", "the names of extra bands, in brackets"))
	s.Params = append(s.Params, calibrationOptions()...)
	return s
}

// SizeOption returns the option that sets the working size.
func SizeOption() Param {
	return Option("size", "the longer side of the working image").Count(1, 8192).OneOf("own")
}

// declared binds the items of a declaration that follow its name.
func (c *checker) declared(s *Signature, form *Node) []Argument {
	args, err := s.Bind(&Node{Kind: ListNode, Items: form.Args(), Span: form.Span})
	if e, ok := err.(*Error); ok && FindSpecialForm(form.Head()) != nil {
		e.Hint = strings.Replace(e.Hint, s.Usage(), FindSpecialForm(form.Head()).Usage, 1)
	}
	if err != nil {
		c.fail(err)
	}
	return args
}

func (c *checker) programForm(form *Node) *Program {
	p := &Program{Name: form.Items[1].Text, Size: DefaultSize, Header: form.Preface()}
	if form.Head() == "ads" {
		p.Sets = PaperSets()
	}
	args := c.declared(ProgramOptions(form.Head()), form)
	if args == nil || c.tooMany(form, len(args), "trees") {
		return p
	}
	context := &programContext{Program: p}
	trees := c.options(context, form, args)
	c.program = context
	if p.Sets == nil {
		c.model(p, form, trees)
	} else {
		c.ads(p, form, trees)
		trees = append(p.Sets.Forms(), trees...)
	}
	c.program = nil
	if c.faults == 0 {
		p.Uses = c.scope.needs(trees, p.Bands)
		p.vetCalibration()
	}
	return p
}

// options sets those of a program, and returns its other items.
func (c *checker) options(p *programContext, form *Node, args []Argument) (trees []*Node) {
	for _, arg := range args {
		switch arg.Name {
		case "tree":
			trees = append(trees, arg.Value)
		case "sets":
			faults := c.faults
			p.Sets = c.renewed(c.namedSets(arg.Value), arg.Value)
			if c.faults > faults {
				p.Sets = ExtendedSets()
				p.unsure = true
			}
		case "size":
			p.Size = int(c.literal(form, arg).Number) // "own" gives OwnSize
		case "range":
			p.Range = RangeOf(c.literal(form, arg).Text)
		case "bands":
			p.Bands = c.bands(arg.Value)
		default:
			c.calibrate(p.Program, form, arg)
		}
	}
	return trees
}

func (c *checker) bands(list *Node) (names []string) {
	for _, name := range oneOrMany(list) {
		switch err := CheckBandName(name.String()); {
		case c.tooMany(list, len(names)+1, "bands"):
			return names
		case err != nil:
			c.fail(At(name, err))
		case slices.Contains(names, name.Text):
			c.fail(Errorf(name.Span, "the band %s is listed twice", name))
		}
		names = append(names, name.Text)
	}
	return names
}

// oneOrMany returns the items of an option such as :add, whose brackets may be left out around one.
func oneOrMany(n *Node) []*Node {
	if n.Kind == ListNode {
		return n.Items
	}
	return []*Node{n}
}

// CheckBandName reports whether an extra band may have a name.
func CheckBandName(name string) error {
	plain := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	first, _ := utf8.DecodeRuneInString(name)
	switch {
	case !unicode.IsLetter(first) || strings.TrimFunc(name, plain) != "":
		return fmt.Errorf("a band's name is a letter and then letters, digits, _ and -, not %q", name)
	case isMapName(name) || isReserved(name):
		return fmt.Errorf("%s is part of the language, and cannot be the name of an extra band", name)
	}
	return nil
}

func (c *checker) calibrate(p *Program, form *Node, arg Argument) {
	if p.Calibration == nil {
		p.Calibration = &Calibration{Threshold: 0.5, Extent: 1}
	}
	if arg.Name == fittedOption {
		p.Calibration.Fitted = c.literal(form, arg).Text
		return
	}
	i := slices.IndexFunc(calibrationOptions(), func(option Param) bool { return option.Name == arg.Name })
	*p.Calibration.fields()[i] = c.literal(form, arg).Number
}

// literal returns an option's value, which is written out or is a literal def.
func (c *checker) literal(form *Node, arg Argument) *Node {
	literal := c.constant(arg.Value, nil)
	if literal == nil {
		c.fail(Errorf(arg.Value.Span, "%s must be written out: %s", arg.Label(), arg.Wanted()))
		return arg.Value
	}
	c.argument(form.Head(), &arg, nil)
	return literal
}

func (c *checker) model(p *Program, form *Node, items []*Node) {
	if c.foreignItems(items, nil) {
		return
	}
	if len(items) != 1 {
		c.malformed(form, form, "takes a name and one expression")
		return
	}
	p.Body = items[0]
	c.mapValue("a model", p.Body, nil)
}

func (c *checker) mapValue(what string, body *Node, locals *Locals[local]) {
	if t := c.expr(body, nil, locals); !t.Fits(MapType) {
		c.fail(Errorf(body.Span, "%s must give a map, not %s", what, t.Phrase()))
	}
}
