package eval

import (
	"context"
	"slices"

	"dorsal/lang"
)

// A Builtin is a function that the interpreter is handed, such as save or evolve.
type Builtin struct {
	lang.Signature
	prepare Prepare
}

// Prepare readies one call of a built-in. In the manner of package flag, it declares each
// parameter with the variable that receives it, and returns the function that uses them.
type Prepare func(*Params) Run

// Run carries out a call whose arguments have been stored.
type Run func(context.Context) (Value, error)

// NewBuiltin returns the built-in of a signature. Its parameters are those that prepare declares.
func NewBuiltin(signature lang.Signature, prepare Prepare) Builtin {
	var params Params
	prepare(&params)
	for _, p := range params {
		signature.Params = append(signature.Params, p.Param)
	}
	return Builtin{signature, prepare}
}

// A Param is a parameter with the place for its argument.
type Param struct {
	lang.Param
	// Set stores a value that has passed the checker, and so has one of the parameter's types.
	// It is called for a default too, and once for each value of a repeated parameter.
	Set func(Value)
}

// Params are the parameters of one call, in order.
type Params []Param

func (ps Params) find(name string) Param {
	return ps[slices.IndexFunc(ps, func(p Param) bool { return p.Name == name })]
}

// Func declares a parameter whose argument is passed to set.
func (ps *Params) Func(p lang.Param, set func(Value)) { *ps = append(*ps, Param{p, set}) }

// Each is [Params.Func] where a list stands for its items.
func (ps *Params) Each(p lang.Param, set func(Value)) {
	ps.Func(p, func(v Value) {
		for _, item := range Items(v) {
			set(item)
		}
	})
}

// Value declares a parameter of several types.
func (ps *Params) Value(dst *Value, p lang.Param) { ps.Func(p, func(v Value) { *dst = v }) }

// Float declares a number.
func (ps *Params) Float(dst *float64, p lang.Param) {
	ps.Func(p, func(v Value) { *dst = float64(v.(Number)) })
}

// OptionalFloat declares a number that stays nil unless it is given.
func (ps *Params) OptionalFloat(dst **float64, p lang.Param) {
	ps.Func(p, func(v Value) { *dst = new(float64(v.(Number))) })
}

// Int declares a whole number.
func (ps *Params) Int(dst *int, p lang.Param) { ps.Func(p, func(v Value) { *dst = int(v.(Number)) }) }

// Uint64 declares a whole number that is not negative.
func (ps *Params) Uint64(dst *uint64, p lang.Param) {
	ps.Func(p, func(v Value) { *dst = uint64(v.(Number)) })
}

// Text declares a string or a word. A number is stored as it is written.
func (ps *Params) Text(dst *string, p lang.Param) {
	ps.Func(p, func(v Value) { *dst = AsLiteral(v).Text })
}

// Texts is [Params.Text] for one or a list.
func (ps *Params) Texts(dst *[]string, p lang.Param) {
	ps.Each(p, func(v Value) { *dst = append(*dst, AsLiteral(v).Text) })
}

// Path declares the name of a file or a folder, and stores it as [LocalPath] gives it.
func (ps *Params) Path(dst *string, p lang.Param) {
	ps.Func(p, func(v Value) { *dst = LocalPath(string(v.(String))) })
}

// Bool declares an option that is yes or no.
func (ps *Params) Bool(dst *bool, p lang.Param) {
	ps.Func(p.OneOf("yes", "no"), func(v Value) { *dst = v == String("yes") })
}

// Var declares a parameter of one type, and returns the variable that receives it.
func Var[T Value](ps *Params, p lang.Param) *T {
	dst := new(T)
	ps.Func(p, func(v Value) { *dst = v.(T) })
	return dst
}
