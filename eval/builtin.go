package eval

import (
	"context"

	"dorsal/lang"
)

// A Builtin is a function that the interpreter is handed, such as save or evolve.
type Builtin struct {
	lang.Signature
	Run func(ctx context.Context, args Args) (Value, error)
}

// Defaults returns the arguments of a call that gives none.
func (b Builtin) Defaults() Args {
	args := Args{}
	for _, p := range b.Params {
		if p.Default != nil {
			args[p.Name] = List{Literal(p.Default)}
		}
	}
	return args
}

// Args are the arguments of a built-in by parameter name, with defaults filled in.
// They have passed the checker, so each has one of its parameter's types.
type Args map[string][]Value

// Get returns an argument if it was given and is a T.
func Get[T Value](args Args, name string) (value T, ok bool) {
	if len(args[name]) > 0 {
		value, ok = args[name][0].(T)
	}
	return value, ok
}

// Value returns an argument, or nil if it was left out.
func (a Args) Value(name string) Value {
	v, _ := Get[Value](a, name)
	return v
}

// Number returns a number, or 0 if it was left out.
func (a Args) Number(name string) float64 {
	v, _ := Get[Number](a, name)
	return float64(v)
}

// Int returns a whole number, or 0 if it was left out.
func (a Args) Int(name string) int { return int(a.Number(name)) }

// Text returns a string, or "" if it was left out.
func (a Args) Text(name string) string {
	v, _ := Get[String](a, name)
	return string(v)
}

// Each returns the values passed for a parameter, with a list standing for its items.
func Each[T Value](args Args, name string) (values []T) {
	for _, v := range args[name] {
		items, isList := v.(List)
		if !isList {
			items = List{v}
		}
		for _, item := range items {
			if t, ok := item.(T); ok {
				values = append(values, t)
			}
		}
	}
	return values
}
