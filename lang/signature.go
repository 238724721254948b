package lang

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"dorsal/internal/base/text"
)

// A Signature describes a function to the checker, to help and completion, and to the manual.
type Signature struct {
	Name   string
	Params []Param
	Result Type
	Derive func(args []Type) Type // if set, gives the result from the types of the arguments
	// Vet, if set, finds what else is wrong with a well-typed call, from those arguments that are literals.
	Vet     func(args []Argument, types []Type) error
	Topic   string // the section of the manual
	Summary string
	Example string
}

// A Param is a positional parameter, or an option given by keyword.
type Param struct {
	Name     string
	Types    []Type
	Keyword  bool
	Optional bool  // true of every keyword and of all with a default
	Many     bool  // takes the rest of the positional arguments
	Default  *Node // a literal
	Words    []string
	Bounds   *Bounds
	Vet      func(written string) error // if set, finds what is wrong with a number or a string
	Callback *Callback                  // set if it takes the name of a defn
	Help     string
}

// Bounds limit a number, both ends included.
type Bounds struct {
	Min, Max float64
	Whole    bool
}

// Arg returns a positional parameter that takes any of the types.
func Arg(name string, types ...Type) Param { return Param{Name: name, Types: types} }

// Option returns a keyword parameter that takes any of the types.
func Option(name, help string, types ...Type) Param {
	return Param{Name: name, Types: types, Keyword: true, Optional: true, Help: help}
}

// Or returns p made optional. Its default may be nil.
func (p Param) Or(fallback *Node) Param {
	p.Optional = true
	p.Default = fallback
	return p
}

// Repeated returns p taking the rest of the positional arguments.
func (p Param) Repeated() Param {
	p.Many = true
	return p
}

// Between returns p taking a number from lo to hi.
func (p Param) Between(lo, hi float64) Param {
	p.Types = append(slices.Clip(p.Types), NumberType)
	p.Bounds = &Bounds{lo, hi, false}
	return p
}

// Count returns p taking a whole number from lo to hi.
func (p Param) Count(lo, hi float64) Param {
	p = p.Between(lo, hi)
	p.Bounds.Whole = true
	return p
}

// OneOf returns p taking the words too, bare or in quotes.
func (p Param) OneOf(words ...string) Param {
	p.Words = words
	return p
}

// Vetted returns p taking only the numbers and strings that pass.
func (p Param) Vetted(vet func(written string) error) Param {
	p.Vet = vet
	return p
}

// MaxSeed is the greatest whole number that a number holds exactly.
const MaxSeed = 1<<53 - 1

// Seed returns the option that makes chance repeatable.
func Seed() Param {
	return Option("seed", "the same seed gives the same result").Count(0, MaxSeed).Or(Num(1))
}

// Label returns the parameter as usage shows it: "SIGMA" or ":seed".
func (p *Param) Label() string {
	if p.Keyword {
		return ":" + p.Name
	}
	return strings.ToUpper(p.Name)
}

// Accepts reports whether a value of type t may be passed.
func (p *Param) Accepts(t Type) bool {
	return slices.ContainsFunc(p.Types, t.Fits) || len(p.Words) > 0 && t.Fits(StringType)
}

// Wanted says what may be passed: "a map or a number".
func (p *Param) Wanted() string {
	var choices []string
	for _, t := range p.Types {
		if t == NumberType && p.Bounds != nil {
			choices = append(choices, p.Bounds.String())
		} else {
			choices = append(choices, t.Phrase())
		}
	}
	return text.List(append(choices, p.Words...), "or")
}

func (b Bounds) String() string {
	kind := "a number"
	if b.Whole {
		kind = "a whole number"
	}
	if b.Max >= MaxSeed {
		return fmt.Sprintf("%s from %s up", kind, Num(b.Min))
	}
	return fmt.Sprintf("%s from %s to %s", kind, Num(b.Min), Num(b.Max))
}

func (b Bounds) contain(v float64) bool {
	return v >= b.Min && v <= b.Max && (!b.Whole || v == math.Trunc(v))
}

// Admit returns an error if a literal is out of the parameter's bounds, not one of its words, or fails its vetting.
func (p *Param) Admit(literal *Node) error {
	isWord := slices.Contains(p.Words, literal.Text)
	switch {
	case literal.Kind == NumberNode && p.Bounds != nil && !p.Bounds.contain(literal.Number),
		literal.Kind == StringNode && !isWord && !slices.ContainsFunc(p.Types, StringType.Fits):
		return fmt.Errorf("%s must be %s, not %s", p.Label(), p.Wanted(), literal)
	case p.Vet != nil && literal.IsLiteral():
		return p.Vet(literal.Text)
	}
	return nil
}

// Usage returns how the function is called: "(blur A [SIGMA])".
func (s *Signature) Usage() string {
	words := []string{s.Name}
	for _, p := range s.Params {
		word := p.Label()
		switch {
		case p.Keyword && p.Default != nil && len(p.Words) > 0:
			word += " " + p.Default.Text
		case p.Keyword && p.Default != nil:
			word += " " + p.Default.String()
		case p.Keyword || p.Many:
			word += "…"
		}
		if p.Optional && !p.Keyword {
			word = "[" + word + "]"
		}
		words = append(words, word)
	}
	return "(" + strings.Join(words, " ") + ")"
}

// Arity returns how many positional arguments must be given.
func (s *Signature) Arity() (n int) {
	for _, p := range s.Params {
		if !p.Optional {
			n++
		}
	}
	return n
}

// Keywords returns the names of the options, with their colons.
func (s *Signature) Keywords() (names []string) {
	for _, p := range s.Params {
		if p.Keyword {
			names = append(names, p.Label())
		}
	}
	return names
}
