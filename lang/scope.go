package lang

import (
	"maps"
	"slices"
)

// A Definition is what a top-level form binds a name to.
type Definition struct {
	Name string
	Type Type  // of its value; "" for a defn
	Form *Node // nil for a value that came from outside a script

	// At most one of these is set. With none, the value is computed when the form runs.
	Defn    *Defn
	Program *Program
	Sets    *Sets
	Literal *Node

	passedOver bool // it is a def that import does not run
}

// A Defn is a function that the user wrote.
type Defn struct {
	Signature
	Body []*Node
}

// A Library supplies the definitions that are there before any script runs.
type Library interface {
	Find(name string) *Definition
	Names() []string
}

// A Scope holds the names that scripts have bound. Sets have names of
// their own, so that a recipe or a program may be called after its sets.
type Scope struct {
	Builtins map[string]*Signature
	library  Library
	parent   *Scope
	names    map[string]*Definition
	sets     map[string]*Definition
}

// NewScope returns a scope over the built-in functions and a library. Either may be nil.
func NewScope(builtins map[string]*Signature, library Library) *Scope {
	return &Scope{Builtins: builtins, library: library, names: map[string]*Definition{}, sets: map[string]*Definition{}}
}

// child returns a scope whose bindings hide those of s and leave them as they are.
func (s *Scope) child() *Scope {
	child := NewScope(s.Builtins, s.library)
	child.parent = s
	return child
}

// Define binds a name.
func (s *Scope) Define(d *Definition) {
	if d.Sets != nil {
		s.sets[d.Name] = d
	} else {
		s.names[d.Name] = d
	}
}

// binds reports whether defining d would change nothing.
func (s *Scope) binds(d *Definition) bool { return s.names[d.Name] == d || s.sets[d.Name] == d }

// Find returns what a name is bound to, or nil.
func (s *Scope) Find(name string) *Definition {
	if d := s.own(name); d != nil {
		return d
	}
	if d := s.FindSets(name); d != nil {
		return d
	}
	return s.fromLibrary(name)
}

// own returns what a script bound a name to, other than sets.
func (s *Scope) own(name string) *Definition {
	for ; s != nil; s = s.parent {
		if d := s.names[name]; d != nil {
			return d
		}
	}
	return nil
}

// literal returns the value of the literal def that n names, or nil.
func (s *Scope) literal(n *Node) *Node {
	if d := s.own(n.Text); d != nil && n.Kind == SymbolNode {
		return d.Literal
	}
	return nil
}

// FindDefn returns the user's function of that name, or nil.
func (s *Scope) FindDefn(name string) *Defn {
	if d := s.own(name); d != nil {
		return d.Defn
	}
	return nil
}

// FindSets returns the definition of the sets of that name, or nil.
func (s *Scope) FindSets(name string) *Definition {
	for level := s; level != nil; level = level.parent {
		if d := level.sets[name]; d != nil {
			return d
		}
	}
	for _, sets := range [...]*Sets{PaperSets(), ExtendedSets()} {
		if sets.Name == name {
			return &Definition{Name: name, Type: SetsType, Sets: sets}
		}
	}
	if d := s.fromLibrary(name); d != nil && d.Sets != nil {
		return d
	}
	return nil
}

// FindFor is [Scope.Find] for an argument: where sets are wanted, their names come first.
func (s *Scope) FindFor(p *Param, name string) *Definition {
	if p != nil && slices.Contains(p.Types, SetsType) {
		if d := s.FindSets(name); d != nil {
			return d
		}
	}
	return s.Find(name)
}

func (s *Scope) fromLibrary(name string) *Definition {
	if s.library == nil {
		return nil
	}
	return s.library.Find(name)
}

// Function returns the signature of what a call of that name would run, or nil.
func (s *Scope) Function(name string) *Signature {
	if f := s.FindDefn(name); f != nil {
		return &f.Signature
	}
	if op := FindOperator(name); op != nil {
		return &op.Signature
	}
	return s.Builtins[name]
}

// Definitions returns what scripts have bound, sorted by name, sets last.
func (s *Scope) Definitions() (all []*Definition) {
	for _, table := range [...]map[string]*Definition{s.names, s.sets} {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			all = append(all, table[name])
		}
	}
	if s.parent != nil {
		all = append(all, s.parent.Definitions()...)
	}
	return all
}

// Functions returns every name that may head a call.
func (s *Scope) Functions() (names []string) {
	for _, op := range Operators() {
		names = append(names, op.Name)
	}
	names = slices.Concat(names, specialNames(), slices.Sorted(maps.Keys(s.Builtins)))
	for _, d := range s.Definitions() {
		if d.Defn != nil {
			names = append(names, d.Name)
		}
	}
	return names
}

// Values returns every name that may stand alone.
func (s *Scope) Values() []string {
	names := append(bandNames(), PaperSets().Name, ExtendedSets().Name)
	for _, d := range s.Definitions() {
		if d.Defn == nil || d.Defn.Arity() == 0 {
			names = append(names, d.Name)
		}
	}
	if s.library != nil {
		names = append(names, s.library.Names()...)
	}
	return names
}

// Locals are the names that enclosing calls, lets and loops have bound, innermost first. Nil has none.
type Locals[V any] struct {
	name  string
	value V
	outer *Locals[V]
	count int
}

// With returns the locals and one more.
func (l *Locals[V]) With(name string, value V) *Locals[V] {
	return &Locals[V]{name, value, l, l.len() + 1}
}

func (l *Locals[V]) len() int {
	if l == nil {
		return 0
	}
	return l.count
}

// Find returns the innermost value of a name.
func (l *Locals[V]) Find(name string) (value V, ok bool) {
	for ; l != nil; l = l.outer {
		if l.name == name {
			return l.value, true
		}
	}
	return value, false
}

func (l *Locals[V]) names() (names []string) {
	for ; l != nil; l = l.outer {
		names = append(names, l.name)
	}
	return names
}
