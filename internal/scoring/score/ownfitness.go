package score

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"dorsal/eval"
	"dorsal/internal/base/lists"
	"dorsal/lang"
)

// FitnessCallback describes a user's fitness to the checker.
func FitnessCallback() *lang.Callback {
	params := []lang.Param{
		lang.Arg("saliency", lang.MapType),
		lang.Arg("mask", lang.MapType),
		lang.Arg("fixations", lang.MapType).Or(nil),
	}
	return &lang.Callback{
		Signature: lang.Signature{Name: "a fitness", Params: params, Result: lang.NumberType},
		Builtins:  lists.Map(MetricBuiltins(), func(b eval.Builtin) string { return b.Name }),
	}
}

// An OwnFitness is a user's measure of a program on one photo: a defn of the language. It is safe for concurrent use.
type OwnFitness struct {
	eval.Function
	interpreters sync.Pool
}

// NewOwnFitness checks a defn, and returns it as a fitness.
func NewOwnFitness(defn eval.Function) (*OwnFitness, error) {
	f := &OwnFitness{Function: defn}
	if err := FitnessCallback().Check(f.Definition(), f.newInterpreter().Scope); err != nil {
		return nil, err
	}
	return f, nil
}

// Name returns that of the defn.
func (f *OwnFitness) Name() string { return f.Definition().Name }

// Equal reports whether two have the same definitions, but for comments and white space.
func (f *OwnFitness) Equal(other *OwnFitness) bool {
	return slices.EqualFunc(f.Uses, other.Uses, func(a, b *lang.Definition) bool { return a.Form.Equal(b.Form) })
}

func (f *OwnFitness) newInterpreter() *eval.Interpreter {
	in := eval.New(eval.Image{})
	in.Add(MetricBuiltins()...)
	in.Bind(f.Function)
	return in
}

func (f *OwnFitness) measure(ctx context.Context, photo cellMaps) (float64, error) {
	in, ok := f.interpreters.Get().(*eval.Interpreter)
	if !ok {
		in = f.newInterpreter()
	}
	defer f.interpreters.Put(in)
	args := []eval.Value{eval.NewMap(photo.Saliency), eval.NewMap(photo.Mask), eval.NewMap(photo.Fixations)}
	v, err := in.Call(ctx, f.Function, args...)
	if err != nil {
		return 0, fmt.Errorf("the fitness %s failed on %s: %w", f.Name(), photo.Name, err)
	}
	number := float64(v.(eval.Number))
	if math.IsNaN(number) || math.Abs(number) >= math.MaxFloat32 { // where arithmetic that overflows comes to rest
		return 0, fmt.Errorf("the fitness %s gave no finite number on %s: it came to %g", f.Name(), photo.Name, number)
	}
	return number, nil
}
