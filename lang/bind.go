package lang

import (
	"slices"
	"strings"

	"dorsal/internal/base/text"
)

// An Argument is what a call passes for one parameter.
type Argument struct {
	*Param
	Value *Node
}

// Bind matches the items of a call to the parameters. It returns the arguments in the
// order of the parameters, with defaults filled in; one left out with no default is missing.
func (s *Signature) Bind(call *Node) ([]Argument, error) {
	positional, options, err := s.separate(call.Args())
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
			values = positional
			positional = nil
		case !p.Keyword && len(positional) > 0:
			values, positional = positional[:1], positional[1:]
		case p.Default != nil:
			values = []*Node{p.Default}
		case !p.Optional:
			return nil, s.tooFew(call, given)
		}
		for _, v := range values {
			if v.Kind == SymbolNode && p.takesBare(v.Text) {
				v = &Node{Kind: StringNode, Text: v.Text, Span: v.Span}
			}
			args = append(args, Argument{p, v})
		}
	}
	if len(positional) > 0 {
		taken := text.Count(given-len(positional), "argument")
		return nil, Errorf(positional[0].Span, "%s takes %s, and has %d", s.Name, taken, given).
			Hinted("write " + s.Usage())
	}
	return args, nil
}

// takesBare reports whether an atom stands for the string that it spells.
func (p *Param) takesBare(atom string) bool {
	takesTreeNames := slices.Contains(p.Words, EFI)
	return slices.Contains(p.Words, atom) || p.Vet != nil && isRatio(atom) || takesTreeNames && isTreeName(atom)
}

func (s *Signature) tooFew(call *Node, given int) error {
	hint := "write " + s.Usage()
	if s.Name == "-" && given == 1 {
		hint += ", or (neg A) to change a sign"
	}
	return Errorf(call.Span, "%s needs %s, and has %d", s.Name, text.Count(s.Arity(), "argument"), given).Hinted(hint)
}

// separate tells the positional arguments from the options.
func (s *Signature) separate(items []*Node) (positional []*Node, options map[string]*Node, err error) {
	if !slices.ContainsFunc(items, func(n *Node) bool { return n.Kind == KeywordNode }) {
		return items, nil, nil
	}
	options = map[string]*Node{}
	for i := 0; i < len(items); i++ {
		switch key := items[i]; {
		case key.Kind != KeywordNode:
			positional = append(positional, key)
		case !slices.ContainsFunc(s.Params, func(p Param) bool { return p.Keyword && p.Name == key.Text }):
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
