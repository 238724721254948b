package plan

import (
	"bytes"
	"context"
	"math"

	"dorsal/internal/base/kernel"
	"dorsal/lang"
)

// pointwiseKernels says how each pointwise op is computed. Its identities stand in its row of package lang.
var pointwiseKernels = map[Pointwise]struct {
	row rowKernel
	// exact, if set, serves numbers in place of row. It keeps their precision, so that counts and seeds are exact.
	exact func(a, b float64) float64
}{
	Add:        {binaryRow(kernel.Add), func(a, b float64) float64 { return finite(a + b) }},
	Subtract:   {binaryRow(kernel.Sub), func(a, b float64) float64 { return finite(a - b) }},
	Multiply:   {binaryRow(kernel.Mul), func(a, b float64) float64 { return finite(a * b) }},
	Divide:     {binaryRow(kernel.Div), divideNumbers},
	Min:        {binaryRow(kernel.Min), math.Min},
	Max:        {binaryRow(kernel.Max), math.Max},
	Above:      {binaryRow(kernel.Above), func(a, b float64) float64 { return indicator(a > b) }},
	Abs:        {unaryRow(kernel.Abs), func(a, _ float64) float64 { return math.Abs(a) }},
	AbsSum:     {row: binaryRow(kernel.AbsAdd)},
	AbsDiff:    {row: binaryRow(kernel.AbsSub)},
	Square:     {row: unaryRow(kernel.Square)},
	Sqrt:       {row: unaryRow(kernel.Sqrt)},
	Log2:       {row: unaryRow(kernel.Log2)},
	Exp:        {row: unaryRow(kernel.Exp)},
	Half:       {row: unaryRow(kernel.Half)},
	Complement: {row: unaryRow(kernel.Complement)},
	Ink:        {row: binaryRow(kernel.Ink)},
	Hue:        {row: kernel.Hue},
	Intensity:  {row: kernel.Intensity},
}

func unaryRow(f func(dst, a []float32)) rowKernel {
	return func(dst, a, _, _ []float32) { f(dst, a) }
}

func binaryRow(f func(dst, a, b []float32)) rowKernel {
	return func(dst, a, b, _ []float32) { f(dst, a, b) }
}

// finite keeps a number within the range of float32.
func finite(v float64) float64 { return min(max(v, -math.MaxFloat32), math.MaxFloat32) }

// sample returns a number as a map holds it.
func sample(v float64) float32 { return float32(min(max(v, -kernel.Limit), kernel.Limit)) }

func divideNumbers(a, b float64) float64 {
	if math.Abs(b) < kernel.Tiny {
		return float64(sample(a))
	}
	return finite(a / b)
}

// pointwise returns the node of an op. Identities that hold to the bit bring equal maps to one key,
// and constants are folded.
func pointwise(op Pointwise, args ...*Node) *Node {
	facts := lang.OperatorFacts(string(op))
	switch {
	case facts.Rectifies && args[0].bounds.nonNegative:
		return args[0]
	case facts.Even && args[0].op == Abs:
		args = args[0].args
	case facts.Commutative && bytes.Compare(args[0].key[:], args[1].key[:]) > 0:
		args = []*Node{args[1], args[0]}
	}
	n := newNode(op, args...)
	if !n.IsNumber() {
		n.row = pointwiseKernels[op].row
		if op == Add {
			return fuseRule(n)
		}
		return canonical(n)
	}
	values := make([]Value, len(args))
	for i, arg := range args {
		if arg.known == nil {
			n.whole = op.run
			return n
		}
		values[i] = *arg.known
	}
	return Number(op.calculate(values))
}

// run applies the op to numbers that were not known until the plan ran.
func (op Pointwise) run(_ context.Context, _ *Machine, args []Value) (Value, error) {
	return Value{Number: op.calculate(args)}, nil
}

// calculate applies the op to one number or two.
func (op Pointwise) calculate(args []Value) float64 {
	a, b := args[0].Number, args[len(args)-1].Number
	kernels := pointwiseKernels[op]
	if kernels.exact != nil {
		return kernels.exact(a, b)
	}
	result := []float32{0}
	kernels.row(result, []float32{sample(a)}, []float32{sample(b)}, nil)
	return float64(result[0])
}

func add(a, b *Node) *Node     { return pointwise(Add, a, b) }
func sub(a, b *Node) *Node     { return pointwise(Subtract, a, b) }
func mul(a, b *Node) *Node     { return pointwise(Multiply, a, b) }
func div(a, b *Node) *Node     { return pointwise(Divide, a, b) }
func lesser(a, b *Node) *Node  { return pointwise(Min, a, b) }
func greater(a, b *Node) *Node { return pointwise(Max, a, b) }
func complement(a *Node) *Node { return pointwise(Complement, a) }
func square(a *Node) *Node     { return pointwise(Square, a) }
func atMost(a, b *Node) *Node  { return complement(above(a, b)) }

// above compares a map with a constant in one loop, which needs no row of copies of the constant.
func above(a, b *Node) *Node {
	constant, ok := b.op.(Constant)
	if !ok || a.IsNumber() {
		return pointwise(Above, a, b)
	}
	op := Threshold{sample(constant.Value)}
	n := newNode(op, a)
	n.row = func(dst, a, _, _ []float32) { kernel.Threshold(dst, a, op.Limit) }
	return n
}
