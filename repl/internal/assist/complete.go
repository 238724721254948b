package assist

import (
	"slices"
	"strings"

	"dorsal/lang"
	"dorsal/parser"
)

// Complete offers what may stand at the cursor: names, options, an option's words, or files.
func (a *Assistant) Complete(entry string, cursor int) (start int, choices []string) {
	if len(entry) > maxAssisted {
		return cursor, nil
	}
	start = cursor
	if tokens := parser.Scan(entry[:cursor]); len(tokens) > 0 && tokens[len(tokens)-1].End == cursor {
		switch last := tokens[len(tokens)-1]; last.Kind {
		case parser.Unclosed:
			start, choices = paths(entry[last.Start+1:cursor], nestingOf(entry).inString)
			return last.Start + 1 + start, choices
		case parser.Atom:
			start = last.Start
		case parser.Open:
		default:
			return cursor, nil
		}
	}
	if s := a.siteAt(entry, start, cursor); s != nil {
		choices = matching(s.word, s.candidates())
	}
	return start, choices
}

// matching returns the names that begin with a word, in any letter case if none does as it is written.
func matching(word string, names []string) []string {
	var exact, loose []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		switch {
		case name == "":
		case strings.HasPrefix(name, word):
			exact = append(exact, name)
		case strings.HasPrefix(strings.ToLower(name), strings.ToLower(word)):
			loose = append(loose, name)
		}
	}
	if exact == nil {
		return loose
	}
	return exact
}

func (s *site) candidates() []string {
	list, index := s.up(1)
	switch {
	case strings.HasPrefix(s.word, ":"):
		return s.options(list)
	case index < 0 || list.Head() == "help":
		return slices.Concat(s.scope.Values(), s.scope.Functions(), s.commandNames(), s.Topics)
	case s.isNewName():
		return nil
	case s.path[0].Head() == "sets":
		return s.inSets()
	case index == 0:
		return s.heads()
	}
	p, known := s.param(1)
	if known && p == nil || list.Head() == "ads" && !p.Keyword {
		return s.options(list)
	}
	return s.values(p)
}

// options returns those that a list has not been given yet.
func (s *site) options(list *lang.Node) []string {
	signature := s.signature(list)
	if signature == nil {
		return nil
	}
	return slices.DeleteFunc(signature.Keywords(), func(name string) bool {
		return slices.ContainsFunc(list.Items, lang.Key(name[1:]).Equal)
	})
}

func (s *site) commandNames() (names []string) {
	for _, c := range s.Commands {
		names = append(names, c.Name)
	}
	return names
}

// heads returns the names that may begin the word's list.
func (s *site) heads() []string {
	outer, _ := s.up(2)
	role, inTree := s.role()
	switch {
	case len(s.path) == 2:
		return slices.Concat(s.scope.Functions(), s.commandNames(), []string{"EVO_O", "EVO_C"})
	case outer.Head() == "ads":
		return s.missingTrees(outer)
	case inTree:
		return treeHeads(role, outer.Head())
	}
	p, known := s.param(2)
	return slices.DeleteFunc(s.scope.Functions(), func(name string) bool {
		if isSpecial(name) {
			return name != "let" && (s.inModel() || name != "for" && name != "if")
		}
		if s.inModel() && lang.FindOperator(name) == nil && s.scope.FindDefn(name) == nil {
			return true
		}
		return known && p == nil || !mayGive(s.scope.Function(name), p)
	})
}

func (s *site) inModel() bool { return s.path[0].Head() == "model" }

// mayGive reports whether some call of a function could be passed for p.
func mayGive(f *lang.Signature, p *lang.Param) bool {
	if f.Derive != nil && f.Result == lang.MapType && takes(p, lang.NumberType) {
		return true // arithmetic on numbers
	}
	return takes(p, f.Result)
}

// takes is true of any type where the parameter is unknown, or is the body of a form.
func takes(p *lang.Param, t lang.Type) bool {
	return p == nil || len(p.Types)+len(p.Words) == 0 || p.Accepts(t) || p.Quotes() && t == lang.MapType
}

// values returns the names that may be passed for p.
func (s *site) values(p *lang.Param) (names []string) {
	if p != nil && len(p.Words) > 0 {
		names = slices.Clone(p.Words)
		p = &lang.Param{Types: append(slices.Clip(p.Types), lang.NothingType)}
	}
	if list, _ := s.up(1); lang.IsPixelTree(list.Head()) && p != nil && p.Name == "cores" {
		return s.earlierTrees(s.sets("sets"))
	}
	if role, inTree := s.role(); inTree {
		if takes(p, lang.MapType) {
			isFunction := func(leaf string) bool { return s.scope.Function(leaf) != nil }
			names = append(names, slices.DeleteFunc(role.Leaves, isFunction)...)
		}
		return names
	}
	for _, name := range s.scope.Values() {
		if t, ok := s.typeOf(name, p); ok && takes(p, t) {
			names = append(names, name)
		}
	}
	return slices.Concat(names, s.locals(), s.extraBands())
}

// typeOf returns the type of a name, and whether it may be mentioned here.
func (s *site) typeOf(name string, p *lang.Param) (t lang.Type, ok bool) {
	if lang.IsBand(name) {
		return lang.MapType, true
	}
	d := s.scope.FindFor(p, name)
	if d.Defn != nil {
		return lang.AnyType, p == nil || !slices.Contains(p.Types, lang.SetsType)
	}
	return d.Type, !s.inModel() || d.Literal != nil
}
