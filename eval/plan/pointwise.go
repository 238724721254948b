package plan

import (
	"bytes"
	"cmp"
	"context"
	"math"

	"dorsal/internal/base/kernel"
	"dorsal/ops"
)

func unary(name string, f func(dst, a []float32), a *Node) *Node {
	return pointwise(name, func(dst, a, _, _ []float32) { f(dst, a) }, a)
}

func binaryOp(name string, f func(dst, a, b []float32), a, b *Node) *Node {
	return pointwise(name, func(dst, a, b, _ []float32) { f(dst, a, b) }, a, b)
}

// commuting puts the arguments in one order, so that a + b and b + a are made once.
func commuting(name string, f func(dst, a, b []float32), a, b *Node) *Node {
	if bytes.Compare(a.key[:], b.key[:]) > 0 {
		a, b = b, a
	}
	return binaryOp(name, f, a, b)
}

func pointwise(name string, row rowKernel, args ...*Node) *Node {
	n := derive(name, nil, args...)
	if !n.IsNumber() {
		n.row = row
		return n
	}
	values := make([]Value, len(args))
	for i, arg := range args {
		if arg.known == nil {
			n.whole = func(_ context.Context, _ *Machine, args []Value) (Value, error) {
				return Value{Number: calculate(name, row, args)}, nil
			}
			return n
		}
		values[i] = *arg.known
	}
	return Number(calculate(name, row, values))
}

// calculate applies an operator to numbers. Plain arithmetic keeps
// their full precision, so that counts and seeds come out exact.
func calculate(name string, row rowKernel, args []Value) float64 {
	a, b := args[0].Number, args[len(args)-1].Number
	exact := func(v float64) float64 { return min(max(v, -math.MaxFloat32), math.MaxFloat32) }
	switch {
	case name == "+":
		return exact(a + b)
	case name == "-":
		return exact(a - b)
	case name == "*":
		return exact(a * b)
	case name == "/" && math.Abs(b) >= kernel.Tiny:
		return exact(a / b)
	case name == "abs":
		return math.Abs(a)
	case name == "min":
		return min(a, b)
	case name == "max":
		return max(a, b)
	case name == ">":
		return float64(max(cmp.Compare(a, b), 0))
	}
	result := []float32{0}
	row(result, []float32{sample(a)}, []float32{sample(b)}, nil)
	return float64(result[0])
}

// sample returns a number as a map holds it.
func sample(v float64) float32 { return float32(min(max(v, -kernel.Limit), kernel.Limit)) }

func add(a, b *Node) *Node     { return commuting("+", kernel.Add, a, b) }
func sub(a, b *Node) *Node     { return binaryOp("-", kernel.Sub, a, b) }
func mul(a, b *Node) *Node     { return commuting("*", kernel.Mul, a, b) }
func div(a, b *Node) *Node     { return binaryOp("/", kernel.Div, a, b) }
func lesser(a, b *Node) *Node  { return binaryOp("min", kernel.Min, a, b) }
func greater(a, b *Node) *Node { return binaryOp("max", kernel.Max, a, b) }
func atMost(a, b *Node) *Node  { return complement(above(a, b)) }
func absAdd(a, b *Node) *Node  { return unsigned(commuting("|+|", kernel.AbsAdd, a, b)) }
func absSub(a, b *Node) *Node  { return unsigned(commuting("|-|", kernel.AbsSub, a, b)) }
func complement(a *Node) *Node { return unary("complement", kernel.Complement, a) }
func square(a *Node) *Node     { return unsigned(unary("sq", kernel.Square, signless(a))) }
func sqrt(a *Node) *Node       { return unsigned(unary("sqrt", kernel.Sqrt, signless(a))) }

func above(a, b *Node) *Node {
	if a.IsNumber() || !b.IsNumber() || b.known == nil {
		return binaryOp(">", kernel.Above, a, b)
	}
	n, limit := derive("threshold", []float64{b.known.Number}, a), sample(b.known.Number)
	n.row = func(dst, a, _, _ []float32) { kernel.Threshold(dst, a, limit) }
	return n
}

func abs(a *Node) *Node {
	if a.nonNegative {
		return a
	}
	n := unsigned(unary("abs", kernel.Abs, a))
	n.abs = a
	return n
}

func half(a *Node) *Node {
	n := unary("half", kernel.Half, a)
	n.half = a
	return n
}

// unsigned marks a new node that is never below zero.
func unsigned(n *Node) *Node {
	n.nonNegative = true
	return n
}

// signless drops an abs from the argument of a function that ignores the sign.
func signless(a *Node) *Node {
	if a.abs != nil {
		return a.abs
	}
	return a
}

// Band returns one of [lang.Bands] of an image.
func Band(name string, photo *Node) *Node {
	channel := func(i int) *Node {
		n := derive("channel", []float64{float64(i)}, photo)
		n.channel = func(im *ops.Image) []uint16 { return im.Planes()[i] }
		return n
	}
	r, g, b := channel(0), channel(1), channel(2)
	v := greater(greater(r, g), b)
	ink := func(c *Node) *Node { return binaryOp("ink", kernel.Ink, v, c) }
	opponent := func(a, b *Node) *Node { return div(sub(a, b), greater(v, Number(0.1))) }
	switch name {
	case "I_r":
		return r
	case "I_g":
		return g
	case "I_b":
		return b
	case "I_c":
		return ink(r)
	case "I_m":
		return ink(g)
	case "I_y":
		return ink(b)
	case "I_k":
		return complement(v)
	case "I_h":
		return pointwise("hue", kernel.Hue, r, g, b)
	case "I_s":
		return ink(lesser(lesser(r, g), b))
	case "I_v":
		return v
	case "I_int":
		return pointwise("intensity", kernel.Intensity, r, g, b)
	case "I_rg":
		return opponent(r, g)
	case "I_by":
		return opponent(b, lesser(r, g))
	}
	panic("plan: no band " + name)
}
