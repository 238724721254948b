// Package eval runs scripts, and is the way in for Go programs: [Open] a saved
// program, and have it [Detector.Attend] to images.
package eval

import (
	"context"
	"strings"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/examples"
	"dorsal/internal/base/memory"
	"dorsal/lang"
)

// An Interpreter holds the names and the present image of one session. It is not safe for concurrent use.
type Interpreter struct {
	Scope *lang.Scope
	stream.Resources

	builtins map[string]Builtin
	values   map[string]Value // of the names that a def or a recipe computed
	current  Image
	photo    *plan.Node // the current image, once an expression has used it
	machine  *plan.Machine
	loops    []*loop // those that are running, the innermost last
}

// New returns an interpreter with no built-ins. Its image is read when an expression first needs it.
func New(image Image) *Interpreter {
	return &Interpreter{
		Scope:     NewScope(),
		Resources: stream.Resources{Memory: memory.Default()},
		builtins:  map[string]Builtin{},
		values:    map[string]Value{},
		current:   image,
		machine:   &plan.Machine{Spread: true},
	}
}

// NewScope returns a scope that holds the built-in programs and sets.
func NewScope() *lang.Scope { return lang.NewScope(map[string]*lang.Signature{}, examples.Library{}) }

// Add gives the interpreter more built-ins.
func (in *Interpreter) Add(builtins ...Builtin) {
	for _, b := range builtins {
		in.builtins[b.Name] = b
		in.Scope.Builtins[b.Name] = &b.Signature
	}
}

// Define binds a name to a value that no script computed.
func (in *Interpreter) Define(name string, v Value) {
	in.Scope.Define(&lang.Definition{Name: name, Type: v.Type()})
	in.values[name] = v
}

// Use makes an image the one whose bands expressions mean. If it cannot be read, nothing changes.
func (in *Interpreter) Use(source Image) error {
	im, err := source.Load()
	if err != nil {
		return err
	}
	in.current = Image{source.Holding(im)}
	in.photo = plan.Input(source.Value(im))
	return nil
}

// Image returns the image in use.
func (in *Interpreter) Image() (Image, error) {
	if in.photo == nil {
		if err := in.Use(in.current); err != nil {
			return Image{}, err
		}
	}
	return in.current, nil
}

// Check checks a script, and runs none of it.
func (in *Interpreter) Check(file *lang.File) ([]lang.Statement, error) {
	return lang.Check(file.Forms, in.Scope, newImporter())
}

// Run checks a whole script and then runs it, passing each value that a top-level expression gives to show.
func (in *Interpreter) Run(ctx context.Context, file *lang.File, show func(Value) error) error {
	statements, err := in.Check(file)
	if err != nil {
		return err
	}
	for _, s := range statements {
		v, err := in.Execute(ctx, s)
		if err == nil && v != nil && len(s.Binds) == 0 {
			err = show(v)
		}
		if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// Import binds the names that a file declares, and returns them in order. It runs nothing else of the file.
func (in *Interpreter) Import(ctx context.Context, path string) (defined []*lang.Definition, err error) {
	statements, err := in.Check(&lang.File{Forms: []*lang.Node{lang.Call("import", lang.Str(path))}})
	for i := 0; i < len(statements) && err == nil; i++ {
		_, err = in.Execute(ctx, statements[i])
		defined = append(defined, statements[i].Binds...)
	}
	return defined, err
}

// Execute runs one checked statement, binds its names, and returns the value that it computed, if any.
// The statements of one check must run in their order, and stop at the first error.
func (in *Interpreter) Execute(ctx context.Context, s lang.Statement) (v Value, err error) {
	if s.Expr != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		v, err = in.value(ctx, s.Expr, nil, nil)
		if err != nil {
			return nil, err
		}
	}
	if s.Type == lang.NothingType && len(s.Binds) == 0 {
		return nil, nil
	}
	for _, d := range s.Binds {
		in.Scope.Define(d)
		if d.Sets == nil {
			in.values[d.Name] = labelled(v, d.Name)
		}
	}
	return v, nil
}

// labelled gives a program the name that it is bound to, unless that is _ or a saved session's temporary.
func labelled(v Value, name string) Value {
	if p, ok := v.(Program); ok && !strings.HasPrefix(name, "_") {
		p.label = name
		return p
	}
	return v
}

// Labelled returns the program under the name that a def gave it, which is what tables show.
func (p Program) Labelled() *lang.Program {
	if p.label == "" {
		return p.Program
	}
	named := *p.Program
	named.Name = p.label
	return &named
}

// ValueOf returns what a definition in the interpreter's scope stands for. It is nil for a defn.
func (in *Interpreter) ValueOf(d *lang.Definition) Value {
	switch {
	case d.Program != nil:
		return Program{Program: d.Program}
	case d.Sets != nil:
		return Sets{d.Sets}
	}
	return in.values[d.Name]
}
