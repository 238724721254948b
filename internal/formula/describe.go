package formula

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dorsal/internal/base/text"
	"dorsal/lang"
)

// maxPhrase is the length beyond which a phrase is harder to follow than its formula.
const maxPhrase = 200

// A description says in words what an expression measures.
type description struct {
	text   string
	shape  shape
	plural bool
	scale  lang.Scale
	clause string // for a condition, where it holds

	call *call // that gives it; nil for a band, a number or a defn

	name    string
	core    string   // the name without its minor steps
	sources []string // the names of the bands and scores that it is made from
	level   int      // of its grid; 0 for a number
	resized bool     // its samples have no known size in pixels
	number  float64

	unsigned bool // it is never below zero
}

// A shape says where a phrase needs brackets.
type shape uint8

const (
	simple    shape = iota // "magenta"
	prefixed               // "2-pixel edges of magenta"
	qualified              // "magenta, averaged over 8 pixels"
	compound               // "red minus green"
)

func (d description) bracketed() string {
	if d.shape <= prefixed {
		return d.text
	}
	return "[" + d.text + "]"
}

// subject returns the phrase as it stands before a verb.
func (d description) subject() string {
	if d.shape == qualified {
		return d.text + ","
	}
	return d.text
}

func (d description) agreeing(singular, plural string) string {
	if d.plural {
		return plural
	}
	return singular
}

// A describer describes the expressions of one program.
type describer struct {
	program *lang.Program
	known   map[place]description
}

func newDescriber(p *lang.Program) *describer { return &describer{p, map[place]description{}} }

type place struct {
	node *lang.Node
	scope
}

// A scope is where an expression stands.
type scope struct {
	inVisual bool // in an EVO_ tree, where a tree's name stands for its map on its own grid
	locals   *lang.Locals[description]
}

func (d *describer) describe(n *lang.Node, in scope) description {
	described, ok := d.known[place{n, in}]
	if !ok {
		described = d.describeAnew(n, in)
		d.known[place{n, in}] = described
	}
	return described
}

func (d *describer) describeAnew(n *lang.Node, in scope) description {
	switch {
	case n.IsLiteral():
		return describeNumber(n.Number)
	case n.Kind == lang.SymbolNode:
		return d.symbol(n, in)
	case n.Head() == "let":
		for _, pair := range n.Items[1].Items {
			in.locals = in.locals.With(pair.Head(), d.describe(pair.Items[1], in))
		}
		return d.describe(n.Items[len(n.Items)-1], in)
	case defnOf(d.program, n.Head()) != nil:
		return d.defn(n, in)
	}
	op := lang.OperatorFacts(n.Head())
	args, _ := op.Bind(n) // the checker has bound it already
	c := call{op: op}
	for _, arg := range args {
		c.add(arg.Param, d.describe(arg.Value, in))
	}
	return c.describe()
}

func describeNumber(v float64) description {
	name := strings.ReplaceAll(shortNumber(v), "-", "minus_")
	return description{text: shortNumber(v), name: name, core: name, number: v, unsigned: v >= 0}
}

func shortNumber(v float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64)
	return strconv.FormatFloat(rounded+0, 'f', -1, 64) // adding 0 turns −0 into 0
}

func describeSource(phrase, name string) description {
	return description{text: phrase, name: name, core: name, sources: []string{name}, level: 1}
}

func (d *describer) symbol(n *lang.Node, in scope) description {
	p := d.program
	if local, ok := in.locals.Find(n.Text); ok {
		return local
	}
	if value, ok := numberOf(p, n); ok {
		return describeNumber(value)
	}
	if band, ok := lang.FindBand(n.Text); ok {
		described := describeSource(band.Phrase, strings.ReplaceAll(band.Phrase, " ", "_"))
		described.unsigned = !band.Signed
		return described
	}
	if n.Text == lang.MotionBand {
		return describeSource("motion", "motion")
	}
	if view, dimension, ok := lang.SplitView(n.Text); ok && p.Visual(dimension) != nil {
		return d.view(view, dimension)
	}
	switch {
	case p.Tree(n.Text) != nil:
		tree := d.tree(n.Text)
		if !in.inVisual {
			tree.level = 1
		}
		return tree
	case defnOf(p, n.Text) != nil && !slices.Contains(p.Bands, n.Text):
		return d.defn(lang.Group(n), in)
	}
	if channel, ok := strings.CutPrefix(n.Text, "I_"); ok {
		return describeSource("channel "+channel, "channel_"+channel)
	}
	return describeSource(n.Text, n.Text)
}

func (d *describer) tree(name string) description {
	if isVisual(name) {
		return d.describe(d.program.Tree(name), scope{inVisual: true})
	}
	return describeSource(Title(d.program, name), strings.TrimPrefix(name, lang.EFI+"_"))
}

// These end the title of an EFI_ tree.
const (
	scoreWord  = " score"
	chanceWord = " chance"
)

// Title returns what sentences call one of an outliner's EFI_ trees.
func Title(p *lang.Program, tree string) string {
	name := strings.ReplaceAll(strings.TrimPrefix(tree, lang.EFI+"_"), "_", " ")
	if p.ClassOf(tree) != nil || operatorOf(p, p.Tree(tree)).Name == "chance" {
		return "the " + name + chanceWord
	}
	return "the " + name + scoreWord
}

func (d *describer) view(view, dimension string) description {
	var seen description
	if dimension == lang.Intensity {
		seen = d.describe(d.program.Visual(dimension), scope{})
	} else {
		seen = d.tree(lang.TreePrefix + dimension)
	}
	if operator := map[string]string{"CM": "conspicuity", "CS": "contrast"}[view]; operator != "" {
		c := call{op: lang.FindOperator(operator)}
		c.add(&c.op.Params[0], seen)
		seen = c.describe()
	}
	seen.level = lang.CellLevel
	if d.program.IsOutliner() {
		seen.level = 1
	}
	return seen
}

// defn describes a call by the name that its author gave the function. Only the grid comes from the body.
func (d *describer) defn(n *lang.Node, in scope) description {
	f := defnOf(d.program, n.Head())
	args, _ := f.Bind(n) // the checker has bound it already
	inside := scope{inVisual: in.inVisual}
	var phrases, names, sources []string
	for _, arg := range args {
		value := d.describe(arg.Value, in)
		inside.locals = inside.locals.With(arg.Name, value)
		phrases = append(phrases, value.bracketed())
		sources = union(sources, value.sources)
		if value.level > 0 {
			names = append(names, value.name)
		}
	}
	body := d.describe(f.Body[len(f.Body)-1], inside)
	named := description{text: n.Head(), level: body.level, resized: body.resized, number: body.number}
	named.name = strings.Join(append(names, n.Head()), "_")
	named.core = named.name
	named.sources = sources
	if len(sources) == 0 {
		named.sources = []string{n.Head()}
	}
	if len(phrases) > 0 {
		named.text = fmt.Sprintf("the %s of %s", n.Head(), text.List(phrases, "and"))
		named.shape = prefixed
	}
	if len(phrases) > 1 {
		named.shape = compound
	}
	return named.shortened()
}

func union(a, b []string) []string {
	for _, name := range b {
		if !slices.Contains(a, name) {
			a = append(slices.Clip(a), name)
		}
	}
	return a
}

// shortened gives up on a phrase, or a name, that has grown too long.
func (d description) shortened() description {
	if !isShort(d.name, d.sources) {
		d.name = "mix"
		if len(d.sources) > 0 {
			d.name = strings.Join(d.sources[:min(len(d.sources), 2)], "_") + "_mix"
		}
		d.core = d.name
	}
	if len(d.text) <= maxPhrase {
		return d
	}
	phrase := "a long formula"
	if len(d.sources) > 0 {
		phrase += " of " + strings.ReplaceAll(text.List(d.sources, "and"), "_", " ")
	}
	return description{
		text: phrase, shape: compound, name: d.name, core: d.core, sources: d.sources,
		level: d.level, resized: d.resized,
	}
}
