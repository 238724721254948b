package lang

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"dorsal/internal/text"
)

// A Signature describes a function to the checker, to help and completion, and to the manual.
type Signature struct {
	Name    string
	Params  []Param
	Result  Type
	Derive  func(args []Type) Type // if set, gives the result from the types of the arguments
	Topic   string                 // the section of the manual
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
	p.Optional, p.Default = true, fallback
	return p
}

// Repeated returns p taking the rest of the positional arguments.
func (p Param) Repeated() Param {
	p.Many = true
	return p
}

// Between returns p taking a number from lo to hi.
func (p Param) Between(lo, hi float64) Param {
	p.Types, p.Bounds = append(slices.Clip(p.Types), NumberType), &Bounds{lo, hi, false}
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

// Admit returns an error if a literal is out of the parameter's bounds, or not one of its words.
func (p *Param) Admit(literal *Node) error {
	b, v := p.Bounds, literal.Number
	switch {
	case literal.Kind == NumberNode && b != nil && !(v >= b.Min && v <= b.Max && (!b.Whole || v == math.Trunc(v))),
		literal.Kind == StringNode && !slices.Contains(p.Words, literal.Text) && !slices.ContainsFunc(p.Types, StringType.Fits):
		return fmt.Errorf("%s must be %s, not %s", p.Label(), p.Wanted(), literal)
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

// An Argument is what a call passes for one parameter.
type Argument struct {
	*Param
	Value *Node
}

// Bind matches the items of a call to the parameters. It returns the arguments in the
// order of the parameters, with defaults filled in; one left out with no default is missing.
func (s *Signature) Bind(call *Node) ([]Argument, error) {
	positional, options, err := s.sort(call.Args())
	if err != nil {
		return nil, err
	}
	given := len(positional)
	args := make([]Argument, 0, len(s.Params))
	for i := range s.Params {
		p := &s.Params[i]
		var values []*Node
		switch {
		case p.Keyword && options[p.Name] != nil:
			values = []*Node{options[p.Name]}
		case p.Many && len(positional) > 0:
			values, positional = positional, nil
		case !p.Keyword && len(positional) > 0:
			values, positional = positional[:1], positional[1:]
		case p.Default != nil:
			values = []*Node{p.Default}
		case !p.Optional:
			return nil, Errorf(call.Span, "%s needs %s, and has %d", s.Name, text.Count(s.Arity(), "argument"), given).Hinted("write " + s.Usage())
		}
		for _, v := range values {
			if v.Kind == SymbolNode && slices.Contains(p.Words, v.Text) {
				v = &Node{Kind: StringNode, Text: v.Text, Span: v.Span}
			}
			args = append(args, Argument{p, v})
		}
	}
	if len(positional) > 0 {
		return nil, Errorf(positional[0].Span, "%s takes %s, and has %d", s.Name, text.Count(given-len(positional), "argument"), given).Hinted("write " + s.Usage())
	}
	return args, nil
}

// sort separates the positional arguments from the options.
func (s *Signature) sort(items []*Node) (positional []*Node, options map[string]*Node, err error) {
	if !slices.ContainsFunc(items, func(n *Node) bool { return n.Kind == KeywordNode }) {
		return items, nil, nil
	}
	options = map[string]*Node{}
	for i := 0; i < len(items); i++ {
		switch key := items[i]; {
		case key.Kind != KeywordNode:
			positional = append(positional, key)
		case !slices.Contains(s.Keywords(), key.atom()):
			hint := strings.TrimSpace(Suggest(key.atom(), s.Keywords()) + "\nwrite " + s.Usage())
			return nil, nil, Errorf(key.Span, "%s has no option %s", s.Name, key).Hinted(hint)
		case i+1 == len(items) || items[i+1].Kind == KeywordNode:
			return nil, nil, Errorf(key.Span, "%s needs a value after it", key)
		case options[key.Text] != nil:
			return nil, nil, Errorf(key.Span, "%s is given twice", key)
		default:
			i++
			options[key.Text] = items[i]
		}
	}
	return positional, options, nil
}
