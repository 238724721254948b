package plan

import (
	"math"
	"slices"

	"dorsal/internal/base/kernel"
	"dorsal/lang"
)

// Evolution breeds many trees that differ only by a needless abs or a factor of two.
// This file finds what they have in common, so that it is computed once.

// Bounds are what is known of a node's values, whatever the photo. The zero value claims nothing.
type bounds struct {
	nonNegative bool
	limited     bool    // no step beneath it has had to keep its result within ±Limit
	magnitude   float64 // if so, the most that it can have
}

var unitBounds = bounds{nonNegative: true, limited: true, magnitude: 1}

func boundsOf(op Op, args []*Node) bounds {
	switch op := op.(type) {
	case Channel, CentreSurround:
		return unitBounds
	case Correlation:
		a := args[0].bounds
		return a.grownTo(a.magnitude, a.nonNegative && op.Kind == Gaussian)
	case Pointwise:
		return op.bounds(args)
	}
	return bounds{}
}

func (op Pointwise) bounds(args []*Node) bounds {
	if op == Ink || op == Hue || op == Intensity { // which are only ever of an image's channels
		return unitBounds
	}
	sign := lang.OperatorFacts(string(op)).Sign
	mayBeNegative := slices.ContainsFunc(args, func(arg *Node) bool { return !arg.bounds.nonNegative })
	nonNegative := sign == lang.NonNegative || sign == lang.SignOfArguments && !mayBeNegative
	a, b := args[0].bounds, args[len(args)-1].bounds
	a.limited = a.limited && b.limited
	switch op {
	case Add, Subtract, AbsSum, AbsDiff:
		return a.grownTo(a.magnitude+b.magnitude, nonNegative)
	case Multiply, Square:
		return a.grownTo(a.magnitude*b.magnitude, nonNegative)
	case Abs, Min, Max, Half: // a half counts whole, since [unscaled] may drop it
		return a.grownTo(max(a.magnitude, b.magnitude), nonNegative)
	case Sqrt:
		return a.grownTo(math.Sqrt(a.magnitude), nonNegative)
	case Complement:
		return a.grownTo(1+a.magnitude, nonNegative)
	}
	return bounds{nonNegative: nonNegative}
}

// grownTo returns the bounds of a result of a, which but for rounding has at most some magnitude.
func (a bounds) grownTo(magnitude float64, nonNegative bool) bounds {
	const rounding = 1.001
	magnitude *= rounding
	return bounds{nonNegative, a.limited && magnitude < kernel.Limit, magnitude}
}

// canonical returns the one way in which a pointwise map is written, where there are two with the same bits.
func canonical(n *Node) *Node {
	a := n.args[0]
	switch {
	case n.op == Abs && a.op == Add:
		return pointwise(AbsSum, a.args...)
	case n.op == Abs && a.op == Subtract:
		return pointwise(AbsDiff, a.args...)
	case n.op == AbsSum && a.bounds.nonNegative && n.args[1].bounds.nonNegative:
		return pointwise(Add, n.args...)
	}
	return n
}

// unscaled returns n without those of its factors that are powers of two.
// They change no bit of a result that is stretched.
func unscaled(n *Node) *Node {
	if n.op == Half {
		return unscaled(n.args[0])
	}
	if !n.bounds.limited {
		return n
	}
	isOfTwins := len(n.args) == 2 && n.args[0].key == n.args[1].key
	plain := n
	switch {
	case n.op == Add && isOfTwins:
		plain = unscaled(n.args[0])
	case n.op == Abs, n.op == AbsSum && isOfTwins:
		plain = pointwise(Abs, unscaled(n.args[0]))
	case n.op == Square:
		plain = square(unscaled(n.args[0]))
	case n.filter != nil:
		plain = filtered(n.op, n.filter, unscaled(n.args[0]))
	}
	if plain.key == n.key {
		return n
	}
	return plain
}
