package assist

import (
	"slices"
	"strings"

	"dorsal/eval"
	"dorsal/lang"
	"dorsal/parser"
)

// A site is the place of the word that is being completed.
type site struct {
	*Assistant
	word  string
	path  []*lang.Node // from the top-level form down to the word
	scope *lang.Scope  // the session's, with what the entry defines before that form
}

// siteAt parses an unfinished entry, with a name standing in for the word. It returns nil if it cannot.
func (a *Assistant) siteAt(entry string, start, end int) *site {
	before := entry[:start] + "_ "
	for _, source := range [...]string{before + entry[end:], before} {
		file, err := parser.Parse("", source+"\n"+strings.Repeat(")", len(nestingOf(source).open)))
		if err != nil {
			continue
		}
		holds := func(n *lang.Node) bool { return n.Span.Start <= start && start < n.Span.End }
		s := &site{Assistant: a, word: entry[start:end]}
		for items := file.Forms; slices.ContainsFunc(items, holds); items = s.path[len(s.path)-1].Items {
			s.path = append(s.path, items[slices.IndexFunc(items, holds)])
		}
		if len(s.path) > 0 {
			s.scope = a.scopeAfter(file.Forms[:slices.Index(file.Forms, s.path[0])])
			s.skipCommand()
			return s
		}
	}
	return nil
}

func (a *Assistant) scopeAfter(forms []*lang.Node) *lang.Scope {
	scope := eval.NewScope()
	scope.Builtins = a.Interpreter.Scope.Builtins
	for _, d := range a.Interpreter.Scope.Definitions() {
		scope.Define(d)
	}
	statements, _ := a.Interpreter.Check(&lang.File{Forms: forms}) // names are bound in spite of errors
	for _, s := range statements {
		for _, d := range s.Binds {
			scope.Define(d)
		}
	}
	return scope
}

// skipCommand treats the form in (time FORM) as the top-level form that it is.
func (s *site) skipCommand() {
	if len(s.path) > 2 && s.command(s.path[0].Head()) != nil && s.scope.Function(s.path[0].Head()) == nil {
		s.path = s.path[1:]
	}
}

// up returns the list n levels above the word, and the index in it of the item that holds the word.
// Above the top level it returns an empty list.
func (s *site) up(n int) (list *lang.Node, index int) {
	level := len(s.path) - 1 - n
	if level < 0 {
		return lang.Group(), -1
	}
	return s.path[level], slices.Index(s.path[level].Items, s.path[level+1])
}

// signature returns the parameters of a list, or nil if they are not known.
func (s *site) signature(list *lang.Node) *lang.Signature {
	switch name := list.Head(); {
	case name == "ads" || name == "model":
		return lang.ProgramOptions(name)
	case lang.IsPixelTree(name) && s.path[0].Head() == "ads":
		return lang.ClassOptions(name)
	case name == "sets":
		return lang.SetsOptions()
	case s.path[0].Head() == "sets" && len(s.path) > 1 && list == s.path[1]:
		return lang.EditOptions(name)
	case s.scope.Function(name) != nil:
		return s.scope.Function(name)
	}
	return s.command(list.Head())
}

// param returns the parameter that is filled n levels above the word. It is nil if
// there is none, and known is false if that is because the function is not known.
func (s *site) param(n int) (p *lang.Param, known bool) {
	list, index := s.up(n)
	signature := s.signature(list)
	if signature == nil || index < 1 {
		return nil, false
	}
	position := 0
	for i, item := range list.Items[1:index] {
		if item.Kind != lang.KeywordNode && list.Items[i].Kind != lang.KeywordNode {
			position++
		}
	}
	previous := list.Items[index-1]
	for _, p := range signature.Params {
		switch {
		case previous.Kind == lang.KeywordNode:
			if p.Keyword && p.Name == previous.Text {
				return &p, true
			}
		case p.Keyword:
		case position == 0 || p.Many:
			return &p, true
		default:
			position--
		}
	}
	return nil, true
}

// option returns the value that a list gives a keyword, or an empty list.
func option(list *lang.Node, name string) *lang.Node {
	if i := slices.IndexFunc(list.Items, lang.Key(name).Equal); i >= 0 && i+1 < len(list.Items) {
		return list.Items[i+1]
	}
	return lang.Group()
}

// locals returns the names that the enclosing forms bind.
func (s *site) locals() (names []string) {
	for n := 1; n < len(s.path); n++ {
		switch list, index := s.up(n); {
		case list.Head() == "defn" && index > 2:
			for _, p := range list.Items[2].Items {
				if !p.IsLiteral() {
					names = append(names, p.Text)
				}
			}
		case list.Head() == "for" && index > 1:
			names = append(names, list.Items[1].Head())
		case list.Head() == "let" && index > 0:
			for _, pair := range list.Items[1].Items {
				if slices.Contains(s.path, pair) {
					break
				}
				names = append(names, pair.Head())
			}
		}
	}
	return names
}

// isNewName reports whether the word is one that its form is about to bind.
func (s *site) isNewName() bool {
	list, index := s.up(1)
	outer, place := s.up(2)
	outermost, position := s.up(3)
	switch {
	case index == 1 && isSpecial(list.Head()):
		return list.Head() != "if"
	case outer.Head() == "defn":
		return place == 2
	case outer.Head() == "for" && place == 1:
		return index == 0
	}
	return outermost.Head() == "let" && position == 1 && index == 0
}
