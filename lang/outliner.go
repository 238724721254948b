package lang

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
)

// PixelPrefix begins the name of each of an outliner's trees that lie on the pixel grid.
const PixelPrefix = "EFI_"

// MaxClasses is how many classes fit in an 8-bit mask beside the ground.
const MaxClasses = 255

// A Class makes a tree an output of an outliner, whose value is the class's chance.
// It says how the class's pixels become objects.
type Class struct {
	Name      string
	Number    int     // in masks of classes; 0 stands for its place among the outputs, from 1
	Cores     string  // the earlier tree whose parts above ½ are the seeds of a watershed; "" if there is none
	LeastArea float64 // of an object, in working pixels
	FillHoles bool
	Threshold float64 // the least confidence of an object

	Omitted bool // its objects are not wanted: see [Program.Only]
}

// IsPixelTree reports whether a name is like "EFI_draft".
func IsPixelTree(name string) bool {
	return strings.HasPrefix(name, PixelPrefix) && name != PixelPrefix
}

// IsOutliner reports whether the program gives the chance of each class at each pixel.
func (p *Program) IsOutliner() bool {
	return slices.ContainsFunc(p.Trees, func(t Tree) bool { return t.Class != nil })
}

// Outputs returns the trees that have a class, in order.
func (p *Program) Outputs() []Tree {
	return slices.DeleteFunc(slices.Clone(p.Trees), func(t Tree) bool { return t.Class == nil })
}

// Classes returns those of the outputs, each with its number.
func (p *Program) Classes() (classes []Class) {
	for i, t := range p.Outputs() {
		class := *t.Class
		if class.Number == 0 {
			class.Number = i + 1
		}
		classes = append(classes, class)
	}
	return classes
}

// Only returns an outliner that reports just the classes with these names or numbers, or all if there are none.
// The others keep their pixels, so an object is the same whichever classes are asked for.
func (p *Program) Only(wanted []string) (*Program, error) {
	if len(wanted) == 0 {
		return p, nil
	}
	classes := p.Classes()
	chosen := map[string]bool{}
	for _, name := range wanted {
		i := findClass(classes, strings.TrimSpace(name))
		if i < 0 {
			names := lists.Map(classes, func(c Class) string { return c.Name })
			return nil, fmt.Errorf("%s has no class %s; it has %s", p.Name, name, text.List(names, "and"))
		}
		chosen[classes[i].Name] = true
	}
	return p.withClasses(func(c *Class) { c.Omitted = !chosen[c.Name] }), nil
}

// WithThreshold returns an outliner all of whose classes have one threshold.
func (p *Program) WithThreshold(threshold float64) *Program {
	return p.withClasses(func(c *Class) { c.Threshold = threshold })
}

// withClasses returns a copy with a change to each class.
func (p *Program) withClasses(change func(*Class)) *Program {
	changed := *p
	changed.Trees = slices.Clone(p.Trees)
	for i, t := range changed.Trees {
		if t.Class != nil {
			changed.Trees[i].Class = new(*t.Class)
			change(changed.Trees[i].Class)
		}
	}
	return &changed
}

func findClass(classes []Class, name string) int {
	if i := slices.IndexFunc(classes, func(c Class) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(classes, func(c Class) bool { return strconv.Itoa(c.Number) == name })
}

// Chosen returns the classes that are not omitted.
func Chosen(classes []Class) []Class {
	return slices.DeleteFunc(slices.Clone(classes), func(c Class) bool { return c.Omitted })
}

// ClassOf returns the class of the named tree, or nil.
func (p *Program) ClassOf(tree string) *Class {
	if i := slices.IndexFunc(p.Trees, func(t Tree) bool { return t.Name == tree }); i >= 0 {
		return p.Trees[i].Class
	}
	return nil
}

// SetTrees replaces the program's trees. An outliner's body follows from them: it is the greatest chance.
func (p *Program) SetTrees(trees []Tree) {
	p.Trees = trees
	for i, t := range p.Outputs() {
		if i == 0 {
			p.Body = Sym(t.Name)
		} else {
			p.Body = Call("max", p.Body, Sym(t.Name))
		}
	}
}

// Written returns the trees that stand in the script of an ads, in order: a finder's end in its EFI.
func (p *Program) Written() []Tree {
	if p.IsOutliner() {
		return slices.Clip(p.Trees)
	}
	return append(slices.Clip(p.Trees), Tree{Name: EFI, Body: p.Body})
}

// Named returns the body of the tree that a symbol stands for, or nil. A band or a definition of that name comes first.
func (p *Program) Named(symbol string) *Node {
	if slices.Contains(p.Bands, symbol) || p.Uses.Find(symbol) != nil {
		return nil
	}
	return p.Tree(symbol)
}

// ClassOptions returns the options of an EFI_ tree.
func ClassOptions(tree string) *Signature {
	return &Signature{Name: tree, Params: []Param{
		Option("class", "the name of the class whose chance this tree gives", StringType),
		Option("number", "the class's number in masks; by default its place among the classes").Count(1, MaxClasses),
		Option("cores", "an earlier tree: each of its parts above 0.5 grows into one object"),
		Option("least-area", "the fewest working pixels in an object").Between(0, 1e12),
		Option("holes", "whether to fill the holes in objects").OneOf("keep", "fill"),
		Option("threshold", "the least confidence of an object").Between(0, 1),
		Arg("tree"),
	}}
}

// Form returns the tree as a script writes it.
func (t Tree) Form() *Node { return Call(t.Name, append(t.Class.options(), t.Body)...) }

// options returns those that differ from the defaults. A nil class has none.
func (c *Class) options() []*Node {
	if c == nil {
		return nil
	}
	items := []*Node{Key("class"), Str(c.Name)}
	if c.Number != 0 {
		items = append(items, Key("number"), Num(float64(c.Number)))
	}
	if c.Cores != "" {
		items = append(items, Key("cores"), Sym(c.Cores))
	}
	if c.LeastArea != 0 {
		items = append(items, Key("least-area"), Num(c.LeastArea))
	}
	if c.FillHoles {
		items = append(items, Key("holes"), Sym("fill"))
	}
	if c.Threshold != 0 {
		items = append(items, Key("threshold"), Num(c.Threshold))
	}
	return items
}
