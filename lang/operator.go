package lang

import (
	"cmp"
	"slices"
	"sync"
)

// An Operator is a pure function of maps and numbers. Programs are made of operators alone.
// Its row holds all that other packages know of it, so that none needs to test its name.
type Operator struct {
	Signature
	ReadsImage bool    // it needs the image itself, and not only its arguments
	Coarsens   bool    // its result may lie further down the pyramid than its argument
	LeastSigma float64 // if set, it goes as far down as leaves its σ at least so many samples
	InPixels   bool    // its size is in pixels of the image, whatever its argument's grid
	WholePhoto bool    // its result at one place depends on all of its argument
	OnCells    bool    // its result lies on the cells

	Phrase Phrase // how it is put in plain words

	// How it is written as mathematics. The notation and the proviso together say all that it computes.
	TeX        string     // with #1 and #2 for the arguments; "" writes name(#1)
	Precedence Precedence // of that notation
	Brackets   Precedence // its last argument needs brackets if it binds this loosely or more; never if Atomic
	Protected  bool       // it has a value where the function of that name has none, as its summary says
	Proviso    string     // in TeX, whatever of that protection the notation does not show
	Clamped    bool       // its result is kept within ±1e12

	// Identities, which simplification relies on. The zero values claim nothing.
	Sign           Sign
	Commutative    bool // f(a, b) = f(b, a), to the bit
	Idempotent     bool // f(a, a) = a
	Even           bool // f(−a) = f(a)
	Rectifies      bool // f(a) = a wherever a ≥ 0
	KeepsMagnitude bool // |f(a)| = |a|
	Cancels        bool // f(a, a) = 0
	Involution     bool // f(f(a)) = a
	Rescales       bool // f(a) is a times a power of two, of either sign

	Neutral     []float64           // f(a, k) = a for each such k
	Constants   map[float64]float64 // f(k, …) = Constants[k], where the first argument is k throughout
	MagnitudeOf string              // f(a, b) = |g(a, b)|, for the operator g of this name
	Composes    [2]string           // f(a) = g(h(a)), for the operators of these names

	// What the search for scorecards makes of it.
	Drawn    Frequency
	Detects  bool    // it responds to a kind of structure. One such of another is hard to picture, and is not bred
	Oriented bool    // it responds to one direction, with either sign, so that the search takes its size or its extremes
	Tuning   *Tuning // nil if no parameter is varied
}

// A Precedence says how loosely a notation binds.
type Precedence uint8

const (
	Atomic Precedence = iota
	Multiplicative
	Additive
)

// A Sign is what is known of the sign of an operator's result.
type Sign uint8

const (
	AnySign         Sign = iota
	NonNegative          // it is never below zero
	SignOfArguments      // it is not below zero unless an argument is
)

// A Frequency says how often the search draws an operator from sets that have the measuring operators.
// Those that only rescale, which a ramp does anyway, or that a measuring operator outdoes, are never drawn.
type Frequency int

const (
	Never   Frequency = 0
	Seldom  Frequency = 1
	Usually Frequency = 3
	Often   Frequency = 8
)

// A Tuning names the parameter of a one-map operator that the search varies, and the values that it tries, in order.
type Tuning struct {
	Param  string
	Values []float64
}

// NeedsNumber reports whether a call must give a number that no map can stand for.
func (op *Operator) NeedsNumber() bool {
	return slices.ContainsFunc(op.Params, func(p Param) bool { return p.Bounds != nil && !p.Optional })
}

func (op *Operator) tuned() *Param {
	i := slices.IndexFunc(op.Params, func(p Param) bool { return p.Name == op.Tuning.Param })
	return &op.Params[i]
}

// Tuned returns the call of the operator on a map, with its tuned parameter at a value.
func (op *Operator) Tuned(operand *Node, value float64) *Node {
	if p := op.tuned(); p.Keyword {
		return Call(op.Name, operand, Key(p.Name), Num(value))
	}
	return Call(op.Name, operand, Num(value))
}

// Operators returns every operator, in the order of the manual.
var Operators = sync.OnceValue(func() []*Operator {
	return slices.Concat(
		topic("Arithmetic", arithmetic()),
		topic("Filters", filters()),
		topic("Measurements", measurements()),
		topic("Rules", rules()),
		topic("Whole maps", wholeMaps()),
		topic("Statistics", statistics()),
		topic("Stages of the stream", stages()),
	)
})

var operatorsByName = sync.OnceValue(func() map[string]*Operator {
	index := map[string]*Operator{}
	for _, op := range Operators() {
		index[op.Name] = op
	}
	return index
})

// FindOperator returns the operator of that name, or nil.
func FindOperator(name string) *Operator { return operatorsByName()[name] }

// noOperator is the row of a name that is not in the table.
var noOperator Operator

// OperatorFacts is [FindOperator], but gives a row that claims nothing for a defn or any other name.
func OperatorFacts(name string) *Operator { return cmp.Or(FindOperator(name), &noOperator) }

func topic(name string, rows []*Operator) []*Operator {
	for _, op := range rows {
		op.Topic = name
	}
	return rows
}

// pointwise returns the signature of an operator that gives a map if any argument is one, and else a number.
func pointwise(name, summary, example string, params ...Param) Signature {
	derive := func(args []Type) Type {
		for _, t := range [...]Type{MapType, AnyType} {
			if slices.Contains(args, t) {
				return t
			}
		}
		return NumberType
	}
	return Signature{Name: name, Params: params, Result: MapType, Derive: derive, Summary: summary, Example: example}
}

// ofMap returns the signature of an operator from a map A, and any further parameters, to a map.
func ofMap(name, summary, example string, more ...Param) Signature {
	params := append([]Param{Arg("a", MapType)}, more...)
	return Signature{Name: name, Params: params, Result: MapType, Summary: summary, Example: example}
}

// statistic is [ofMap] for an operator that gives a number.
func statistic(name, summary, example string, more ...Param) Signature {
	s := ofMap(name, summary, example, more...)
	s.Result = NumberType
	return s
}
