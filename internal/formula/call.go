package formula

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"dorsal/lang"
)

// A call is an operator with its arguments described.
type call struct {
	op       *lang.Operator
	args     []description // in the order of the parameters
	settings map[string]float64
	sources  []string
	level    int
	resized  bool
}

func (c *call) add(param *lang.Param, arg description) {
	c.args = append(c.args, arg)
	c.sources = union(c.sources, arg.sources)
	if c.level == 0 || arg.level > 0 && arg.level < c.level {
		c.level = arg.level // where grids may be mixed at all, the finest is taken
	}
	c.resized = c.resized || arg.resized
	if c.settings == nil {
		c.settings = map[string]float64{}
	}
	if param.Bounds != nil {
		c.settings[param.Name] = arg.number
	}
}

// size returns the operator's σ or radius in pixels.
func (c *call) size() float64 {
	phrase := c.op.Phrase
	size := cmp.Or(c.settings["wavelength"], c.settings["sigma"], c.settings["radius"], phrase.Size)
	spacing := lang.Spacing(max(c.level, 1))
	switch phrase.Unit {
	case lang.Samples:
		return size * spacing
	case lang.RoundedPixels:
		return max(math.Round(size/spacing), 1) * spacing
	}
	return size
}

// magnitude returns a call that says the absolute value of c's argument more plainly, or nil if there is none.
func (c *call) magnitude() *call {
	if c.op.Name != "abs" || c.args[0].call == nil || c.args[0].call.op.Phrase.Magnitude == nil {
		return nil
	}
	inner := *c.args[0].call
	inner.op = new(*inner.op)
	inner.op.Phrase = *inner.op.Phrase.Magnitude
	inner.op.Sign = lang.NonNegative
	return &inner
}

func (c *call) describe() description {
	if plainer := c.magnitude(); plainer != nil {
		return plainer.describe()
	}
	d := c.words()
	if c.op.Phrase.Text != "#1" {
		d.call = c
	}
	d.name, d.core = c.names()
	d.sources = c.sources
	d.unsigned = c.op.Sign == lang.NonNegative || c.op.Sign == lang.SignOfArguments && c.ofUnsigned()
	d.resized = c.resized || c.settings["width"] > 0
	switch {
	case c.op.Result == lang.NumberType:
		d.level = 0
	case c.settings["level"] > 0:
		d.level = int(c.settings["level"])
	case c.op.ReadsImage:
		d.level = c.op.Level(max(c.level, 1), 0)
	default:
		d.level = c.op.Level(c.level, c.settings["sigma"])
	}
	return d.shortened()
}

// ofUnsigned reports whether no argument is ever below zero.
func (c *call) ofUnsigned() bool {
	return !slices.ContainsFunc(c.args, func(arg description) bool { return !arg.unsigned })
}

func (c *call) words() description {
	phrase := c.op.Phrase
	if phrase.IfUnsigned != "" && c.ofUnsigned() {
		phrase.Text = phrase.IfUnsigned
	}
	switch {
	case c.op.Name == "ramp":
		return condition(c.args[0].clauseFor(span{c.settings["from"], c.settings["to"]}))
	case c.op.Name == "chance" && c.args[0].call == nil && strings.HasSuffix(c.args[0].text, scoreWord):
		return description{text: strings.TrimSuffix(c.args[0].text, scoreWord) + chanceWord}
	case phrase.Text == "#1":
		return c.args[0]
	case phrase.Holds:
		return condition(c.fill(phrase.Text, description.bracketed))
	case c.op.Name == "*" && !slices.ContainsFunc(c.args, func(d description) bool { return d.clause == "" }):
		return condition(strings.Join(clausesOf(c.args), " "))
	case strings.HasPrefix(phrase.Text, "#1, "):
		return c.qualified()
	}
	template := c.extended(phrase.Text)
	if strings.HasPrefix(template, "#1 ") && c.args[0].shape == prefixed {
		template = "[#1]" + strings.TrimPrefix(template, "#1") // or "the square of a times b" could mean two things
	}
	d := description{text: c.fill(template, description.bracketed), plural: phrase.Plural, scale: phrase.Scale}
	switch {
	case !strings.Contains(template, "#1"):
	case strings.HasSuffix(template, "#1") && !strings.Contains(template, "and #"):
		d.shape = prefixed
	case strings.Contains(template, "#1, "):
		d.shape = qualified
	default:
		d.shape = compound
	}
	return d
}

// extended returns a template such as "#1 plus #2" with a place for each further argument.
func (c *call) extended(template string) string {
	joint, isInfix := strings.CutPrefix(template, "#1")
	if !isInfix || !c.op.Params[len(c.op.Params)-1].Many {
		return template
	}
	for i := 3; i <= len(c.args); i++ {
		template += strings.Replace(joint, "#2", fmt.Sprint("#", i), 1)
	}
	return template
}

// qualified describes a call that only alters its argument. Its comma makes it apply to all before it.
func (c *call) qualified() description {
	phrase := c.op.Phrase
	subject := c.args[0]
	return description{
		text:   c.fill(phrase.Text, func(arg description) string { return arg.text }),
		shape:  qualified,
		plural: subject.plural,
		scale:  subject.scale,
	}
}

// fill puts the arguments and the size into a template.
func (c *call) fill(template string, word func(description) string) string {
	unit := "pixel"
	if c.resized {
		unit = "sample"
	}
	size := shortNumber(c.size())
	pairs := []string{"#size-pixel", size + "-" + unit, "#size pixels", size + " " + unit + "s"}
	if size == "1" {
		pairs[3] = "1 " + unit
	}
	if len(c.args) > 0 {
		pairs = append(pairs, "#its", c.args[0].agreeing("its", "their"), "#is", c.args[0].agreeing("is", "are"))
	}
	for i, arg := range slices.Backward(c.args) { // so that #12 is not taken for #1
		pairs = append(pairs, fmt.Sprint("#", i+1), word(arg))
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

// names returns what a tree that holds the call is named, and the same without its minor steps.
// A name that is too long loses the minor steps of the arguments, and then the call's own.
func (c *call) names() (name, core string) {
	template := "#1"
	if c.op.Phrase.Name != "" {
		template = c.extended(c.op.Phrase.Name)
	}
	full := c.fill(template, func(arg description) string { return arg.name })
	lean := c.fill(template, func(arg description) string { return arg.core })
	if len(c.args) == 2 && c.args[0].core == c.args[1].core {
		lean = c.args[0].core + "_mix" // and not "red_minus_red", which would be nothing
	}
	core = lean
	if c.op.Phrase.Minor {
		core = c.args[0].core
	}
	for _, candidate := range [...]string{full, lean, core} {
		if isShort(candidate, c.sources) {
			return candidate, core
		}
	}
	return core, core
}
