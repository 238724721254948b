package lang

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// DefaultSize is the longer side of the working image.
	DefaultSize = 640
	// OwnSize as a program's size leaves the image as it is.
	OwnSize = 0
)

// A Program maps an image to where attention goes: an artificial dorsal stream, or a model.
type Program struct {
	Name        string
	Size        int
	Range       Range  // in which it reads photos; zero for the range of each file
	Sets        *Sets  // nil for a model
	Trees       []Tree // the visual operators, and among them an outliner's EFI_ trees
	Body        *Node  // the EFI, a model's expression, or what [Program.SetTrees] gives an outliner
	Uses        Uses
	Bands       []string     // the extra bands that each photo must come with
	Calibration *Calibration // nil if it gives no confidence
	Rejected    *Calibration // one in its script that is stale, or has no gain
	Header      []string     // the comment above it
}

// A Tree is the operator of one visual dimension, or one of an outliner's EFI_ trees.
type Tree struct {
	Name  string
	Body  *Node
	Class *Class // nil unless it is an output of an outliner
}

// Tree returns the body of the named tree, or nil.
func (p *Program) Tree(name string) *Node {
	if i := slices.IndexFunc(p.Trees, func(t Tree) bool { return t.Name == name }); i >= 0 {
		return p.Trees[i].Body
	}
	return nil
}

// Visual returns the expression of a dimension's visual map: that of "O" is the tree EVO_O.
func (p *Program) Visual(dimension string) *Node {
	if dimension == Intensity {
		return Sym("I_int")
	}
	return p.Tree(TreePrefix + dimension)
}

// Effective returns the program without the trees that its result does not depend on.
func (p *Program) Effective() *Program {
	used := p.Mentions()
	lean := *p
	lean.Trees = slices.DeleteFunc(slices.Clone(p.Trees), func(t Tree) bool { return !used[t.Name] })
	lean.Bands = slices.DeleteFunc(slices.Clone(p.Bands), func(name string) bool { return !used[name] })
	return &lean
}

// Nodes counts the operators and operands of all the program's trees.
func (p *Program) Nodes() int {
	n := 0
	for _, t := range p.Written() {
		n += t.Body.Size()
	}
	return n
}

// calibrationComment sets the options that only calibrate apart from the formula.
const calibrationComment = "; Calibration, which turns the peaks of the formula's map into detections."

// Form returns the program as an ads or model form.
func (p *Program) Form() *Node {
	items := []*Node{Sym(p.Name)}
	if p.Sets != nil && p.Sets != PaperSets() {
		items = append(items, Key("sets"), Sym(p.Sets.Name))
	}
	switch p.Size {
	case DefaultSize:
	case OwnSize:
		items = append(items, Key("size"), Sym("own"))
	default:
		items = append(items, Key("size"), Num(float64(p.Size)))
	}
	if !p.Range.IsZero() {
		items = append(items, Key("range"), Str(p.Range.String()))
	}
	if len(p.Bands) > 0 {
		items = append(items, Key("bands"), Call(p.Bands[0], Symbols(p.Bands[1:])...))
	}
	var calibration []*Node
	if c := cmp.Or(p.Calibration, p.Rejected); c != nil {
		calibration = c.options()
		calibration[0] = calibration[0].Commented(Comments{Above: []string{calibrationComment}})
	}
	if p.Sets == nil {
		return Call("model", slices.Concat(items, []*Node{p.Body}, calibration)...)
	}
	for _, t := range p.Written() {
		items = append(items, t.Form())
	}
	return Call("ads", append(items, calibration...)...)
}

// Script returns the text of a file that holds the program and all that its result depends on.
func (p *Program) Script() string { return Format(p.file()) }

func (p *Program) file() *File {
	p = p.Effective()
	var sets, forms []*Node
	if p.Sets != nil {
		sets = p.Sets.Forms()
	}
	needed := p.Mentions()
	maps.Copy(needed, (&Program{Uses: p.Uses, Body: Group(sets...)}).Mentions())
	for _, d := range p.Uses {
		if needed[d.Name] {
			forms = append(forms, d.Form)
		}
	}
	forms = append(forms, sets...)
	for i, form := range forms {
		forms[i] = form.Commented(Comments{Above: append([]string{""}, form.Preface()...)})
	}
	return &File{Forms: append(forms, p.Form().Commented(Comments{Above: append([]string{""}, p.Header...)}))}
}

// Check checks a program that was put together in Go, as its saved script would be.
func (p *Program) Check() error {
	_, err := Check(p.file().Forms, NewScope(nil, nil), nil)
	return err
}
