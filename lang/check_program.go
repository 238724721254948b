package lang

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dorsal/internal/text"
)

// A programContext is the tree or model that an expression stands in.
type programContext struct {
	*Program
	inEFI bool
}

// views returns the conspicuity maps that may be mentioned here.
func (p *programContext) views() (names []string) {
	if p == nil || !p.inEFI {
		return nil
	}
	for _, t := range p.Trees {
		dimension, _ := Dimension(t.Name)
		names = append(names, p.Sets.Views(dimension)...)
	}
	return append(names, p.Sets.Views(Intensity)...)
}

func (c *checker) view(n *Node) Type {
	_, dimension, _ := SplitView(n.Text)
	switch tree := TreePrefix + dimension; {
	case c.program == nil && len(c.calls) > 0 && c.calls[0].site == nil:
		// An EFI may call this defn later.
	case c.program == nil || !c.program.inEFI:
		return c.fail(Errorf(n.Span, "%s stands only in the EFI of an ads", n).Hinted("for the conspicuity of any map, write (conspicuity MAP)"))
	case dimension != Intensity && c.program.Tree(tree) == nil:
		return c.fail(Errorf(n.Span, "%s needs a tree %s, and %s has none", n, tree, c.program.Name).Hinted(Suggest(n.Text, c.program.views())))
	}
	return MapType
}

// ProgramOptions returns the options of an ads or a model form.
func ProgramOptions(form string) *Signature {
	s := &Signature{Name: form, Params: []Param{
		Arg("tree").Repeated().Or(nil),
		SizeOption().Or(Num(DefaultSize)),
	}}
	if form == "ads" {
		s.Params = append(s.Params, Option("sets", "what the trees may be made of", SetsType))
	}
	s.Params = append(append(s.Params, Option("bands", "the names of extra bands, in brackets")), calibrationOptions()...)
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
	faults := c.faults
	var trees []*Node
	for _, arg := range c.declared(ProgramOptions(form.Head()), form) {
		switch arg.Name {
		case "tree":
			trees = append(trees, arg.Value)
		case "sets":
			p.Sets = c.namedSets(arg.Value)
		case "size":
			p.Size = int(c.literal(form, arg).Number) // "own" gives OwnSize
		case "bands":
			p.Bands = c.bands(form, arg.Value)
		default:
			c.calibrate(p, form, arg)
		}
	}
	if c.faults > faults {
		return p
	}
	c.program = &programContext{Program: p}
	defer func() { c.program = nil }()
	if p.Sets == nil {
		c.model(p, form, trees)
		p.Uses = c.scope.Needs(trees...)
	} else {
		c.ads(p, form, trees)
		p.Uses = c.scope.Needs(append(p.Sets.Forms(), trees...)...)
	}
	return p
}

func (c *checker) bands(form, list *Node) (names []string) {
	items := list.Items
	if list.Kind != ListNode {
		items = []*Node{list}
	}
	for _, name := range items {
		if err := CheckBandName(name.String()); err != nil || name.Kind != SymbolNode {
			c.misshapen(form, name, "needs the name of an extra band here")
		}
		names = append(names, name.Text)
	}
	return names
}

// CheckBandName reports whether an extra band may have a name.
func CheckBandName(name string) error {
	plain := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	first, _ := utf8.DecodeRuneInString(name)
	switch {
	case !unicode.IsLetter(first) || strings.TrimFunc(name, plain) != "":
		return fmt.Errorf("a band's name is a letter and then letters, digits, _ and -, not %q", name)
	case isMapName(name) || FindOperator(name) != nil || isReserved(name):
		return fmt.Errorf("%s is part of the language, and cannot be the name of an extra band", name)
	}
	return nil
}

func (c *checker) calibrate(p *Program, form *Node, arg Argument) {
	if p.Calibration == nil {
		p.Calibration = &Calibration{Gain: 1, Threshold: 0.5, Extent: 1}
	}
	i := slices.IndexFunc(calibrationOptions(), func(option Param) bool { return option.Name == arg.Name })
	*p.Calibration.fields()[i] = c.literal(form, arg).Number
}

// literal returns an option's value, which is written out or is a literal def.
func (c *checker) literal(form *Node, arg Argument) *Node {
	if d := c.scope.own(arg.Value.Text); arg.Value.Kind == SymbolNode && d != nil && d.Literal != nil {
		arg.Value = d.Literal
	}
	if !arg.Value.IsLiteral() {
		c.fail(Errorf(arg.Value.Span, "%s must be %s, written out", arg.Label(), arg.Wanted()))
	} else {
		c.argument(form.Head(), arg, nil)
	}
	return arg.Value
}

func (c *checker) namedSets(name *Node) *Sets {
	if d := c.scope.FindSets(name.Text); d != nil {
		return d.Sets
	}
	c.fail(Errorf(name.Span, "there are no sets named %s", name).Hinted(Suggest(name.Text, c.scope.Values())))
	return PaperSets()
}

func (c *checker) model(p *Program, form *Node, items []*Node) {
	if c.mathNotation(items, nil) {
		return
	}
	if len(items) != 1 {
		c.misshapen(form, form, "takes a name and one expression")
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

func (c *checker) ads(p *Program, form *Node, trees []*Node) {
	faults := c.faults
	for _, tree := range trees {
		switch name := tree.Head(); {
		case !c.isTree(tree, p.Sets):
		case p.Tree(name) != nil || name == EFI && p.Body != nil:
			c.fail(Errorf(tree.Items[0].Span, "%s has two trees named %s", p.Name, name))
		case name == EFI:
			p.Body = commentedLike(tree)
		default:
			p.Trees = append(p.Trees, Tree{name, commentedLike(tree)})
		}
	}
	shapely := c.faults == faults
	for _, t := range p.Trees {
		c.tree(t, p.Sets, nil)
	}
	if c.program.inEFI = true; shapely && p.Body == nil {
		c.misshapen(form, form.Items[1], "needs an EFI tree")
	} else if shapely {
		c.tree(Tree{EFI, p.Body}, p.Sets, nil)
	}
}

// commentedLike returns a tree's body with the comment beside the tree, so that saving keeps it.
func commentedLike(tree *Node) *Node {
	body := tree.Items[1]
	if notes := body.Notes(); tree.Notes().Beside != "" && notes.Beside == "" {
		notes.Beside = tree.Notes().Beside
		return body.Commented(notes)
	}
	return body
}

// isTree reports whether n is (NAME TREE), with a name that the sets have.
func (c *checker) isTree(n *Node, sets *Sets) bool {
	_, known := sets.Role(n.Head())
	switch _, isVisual := Dimension(n.Head()); {
	case n.Head() == TreePrefix+Intensity:
		c.fail(Errorf(n.Items[0].Span, "intensity has no tree: it is always (r + g + b)/3"))
	case !known && isVisual:
		c.fail(Errorf(n.Items[0].Span, "the %s sets have no tree %s", sets.Name, n.Head()).
			Hinted("they have " + text.List(sets.Trees(), "and") + "; :sets extended allows any"))
	case !known:
		c.fail(Errorf(n.Span, "an ads holds trees, such as (EVO_C I_m) and (EFI CM_C)").Hinted(Suggest(n.Name(), sets.Trees())))
	case c.mathNotation(n.Args(), nil):
	case len(n.Items) != 2:
		c.fail(Errorf(n.Span, "%s holds one expression, and has %d", n.Head(), len(n.Args())))
	default:
		return true
	}
	return false
}

// Trees returns the names of the trees that the sets list, the EFI last.
func (s *Sets) Trees() (names []string) {
	for _, r := range s.Visual {
		names = append(names, r.Name)
	}
	return append(names, EFI)
}

// looseTree checks (EVO_O TREE) outside an ads, where it tries a tree against the paper's sets and gives its map.
func (c *checker) looseTree(n *Node, locals *Locals[local]) Type {
	if n.Head() == EFI || c.program != nil {
		return c.fail(Errorf(n.Items[0].Span, "%s stands directly inside an ads", n.Head()).Hinted("write " + FindSpecialForm("ads").Usage))
	}
	if c.isTree(n, PaperSets()) {
		c.tree(Tree{n.Head(), n.Items[1]}, PaperSets(), locals)
	}
	return MapType
}

func (c *checker) tree(t Tree, sets *Sets, locals *Locals[local]) {
	faults := c.faults
	if c.mapValue(t.Name, t.Body, locals); c.faults > faults {
		return
	}
	role, _ := sets.Role(t.Name)
	if t.Name != EFI && c.program != nil {
		role.Leaves = slices.Concat(role.Leaves, c.program.Bands)
	}
	if t.Name == EFI && sets.Open != nil {
		for _, visual := range c.program.Trees {
			if dimension, _ := Dimension(visual.Name); sets.listed(visual.Name) == nil {
				role.Leaves = append(slices.Clip(role.Leaves), sets.Views(dimension)...)
			}
		}
	}
	c.member(t.Body, role, sets)
}

// member checks that a well-typed tree is made of what its role allows.
func (c *checker) member(n *Node, role Role, sets *Sets) {
	refuse := func(at *Node, what string) {
		c.fail(Errorf(at.Span, "%s is not allowed in %s under the %s sets", what, role.Name, sets.Name).Hinted(role.Describe()))
	}
	switch name := n.Name(); {
	case n.Kind == KeywordNode:
	case n.IsLiteral() || n.Kind == SymbolNode && c.scope.own(name) != nil && c.scope.own(name).Literal != nil:
		if sets.Open == nil {
			refuse(n, "a number")
		}
	case n.Kind == SymbolNode:
		if !slices.Contains(role.Leaves, name) {
			refuse(n, name)
		}
	case !role.IsTerminal(n) && slices.Contains(role.Wrappers, name) && !slices.Contains(role.Functions, name):
		refuse(n.Items[0], name+" of anything but a terminal")
	case !role.IsTerminal(n) && !slices.Contains(role.Functions, name):
		refuse(n.Items[0], name)
	case sets.Open == nil && (name == "+" || name == "*") && len(n.Args()) > 2:
		refuse(n.Items[3], "a third argument of "+name)
	default:
		for _, arg := range n.Args() {
			c.member(arg, role, sets)
		}
	}
}
