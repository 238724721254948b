package eval

import (
	"context"

	"dorsal/lang"
)

// A Function is a defn that was passed by name, with the definitions that it had then. Its own is the last.
type Function struct{ lang.Uses }

func (Function) Type() lang.Type { return lang.FunctionType }

// FunctionOf returns the defn of that name in a scope.
func FunctionOf(name string, scope *lang.Scope) Function {
	return Function{scope.Needs(lang.Sym(name))}
}

// Definition returns that of the defn itself.
func (f Function) Definition() *lang.Definition { return f.Uses[len(f.Uses)-1] }

// Bind gives the interpreter a function's definitions, so that it can [Interpreter.Call] it.
func (in *Interpreter) Bind(f Function) {
	for _, d := range f.Uses {
		in.Scope.Define(d)
		if d.Literal != nil {
			in.values[d.Name] = Literal(d.Literal)
		}
	}
}

// Call calls a function that has passed [lang.Callback.Check]. It passes as many of the arguments as that takes.
func (in *Interpreter) Call(ctx context.Context, f Function, args ...Value) (Value, error) {
	defn := f.Definition().Defn
	var params locals
	for _, p := range defn.Params {
		if p.Keyword {
			params = params.With(p.Name, Literal(p.Default))
			continue
		}
		params = params.With(p.Name, args[0])
		args = args[1:]
	}
	v, err := in.body(ctx, defn.Body, params)
	if err != nil {
		return nil, err
	}
	return in.compute(ctx, v)
}
