package eval

import (
	"strings"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/lang"
)

// A Value is what an expression gives. An expression of type nothing gives nil.
type Value interface{ Type() lang.Type }

// The values that the interpreter knows. Built-ins may bring more.
type (
	Number float64
	String string
	Sets   struct{ *lang.Sets }
	List   []Value

	// A Program keeps its own name in its script, whatever a def calls it.
	Program struct {
		*lang.Program
		label string // see [Program.Labelled]
	}

	// An Image holds its pixels, or reads them when they are wanted from a file that must not have changed.
	Image struct{ stream.Photo }

	// A Map is computed, except on its way from one operator to the next.
	Map struct{ node *plan.Node }
)

func (Number) Type() lang.Type  { return lang.NumberType }
func (String) Type() lang.Type  { return lang.StringType }
func (Program) Type() lang.Type { return lang.ProgramType }
func (Sets) Type() lang.Type    { return lang.SetsType }
func (Image) Type() lang.Type   { return lang.ImageType }
func (Map) Type() lang.Type     { return lang.MapType }

func (l List) Type() lang.Type {
	element := lang.AnyType
	for _, item := range l {
		element, _ = element.Join(item.Type())
		if !strings.HasSuffix(string(element), string(lang.AnyType)) {
			break // only an empty list leaves the type open
		}
	}
	return element.List()
}

// Items returns those of a list, and any other value as a list of one.
func Items(v Value) List {
	if list, ok := v.(List); ok {
		return list
	}
	return List{v}
}

// NewMap returns the value of a map on its grid.
func NewMap(v plan.Value) Map { return Map{plan.Input(v)} }

// Value returns the map and its grid. The pixels must not be changed.
func (m Map) Value() plan.Value {
	v, _ := m.node.Known()
	return v
}

// Literal returns the value of a number or a string as it is written.
func Literal(n *lang.Node) Value {
	if n.Kind == lang.NumberNode {
		return Number(n.Number)
	}
	return String(n.Text)
}

// AsLiteral returns a number or a string as it would be written, and nil for any other value.
func AsLiteral(v Value) *lang.Node {
	switch v := v.(type) {
	case Number:
		return lang.Num(float64(v))
	case String:
		return lang.Str(string(v))
	}
	return nil
}
