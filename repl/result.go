package repl

import (
	"fmt"
	"slices"

	"dorsal/eval"
	"dorsal/internal/base/lists"
	"dorsal/lang"
)

// isUnrepeatable reports whether a form ran an evolution that would not end at the same place again.
func isUnrepeatable(form *lang.Node, uses lang.Uses, interrupted bool) bool {
	return mentions(form, uses, lang.Sym("evolve")) &&
		(interrupted || mentions(form, uses, lang.Key("time")) || mentions(form, uses, lang.Key("checkpoint")))
}

// A valueWriter writes a value as source: an expression, after the declarations of the programs in it.
type valueWriter struct {
	scope        *lang.Scope
	binding      string // the name that the value is about to get, if any
	declarations []*lang.Node
	temporaries  int
}

// replace puts a step's value in the place of its form, and reports whether the value can be written as source.
func (s *step) replace(v eval.Value, scope *lang.Scope) bool {
	w := valueWriter{scope: scope}
	if len(s.defined) > 0 {
		w.binding = s.defined[0].Name
	}
	var expr *lang.Node
	if v != nil {
		expr = w.expression(v)
		if expr == nil {
			return false
		}
	}
	if w.binding != "" {
		expr = lang.Call("def", lang.Sym(w.binding), expr)
	}
	s.replaced = true
	s.declarations = w.declarations
	s.value = expr
	return true
}

// expression returns nil for a value that has no source.
func (w *valueWriter) expression(v eval.Value) *lang.Node {
	switch v := v.(type) {
	case eval.Program:
		return w.declare(v.Program)
	case eval.List:
		items := lists.Map(v, w.expression)
		if slices.Contains(items, nil) {
			return nil
		}
		return lang.Call("list", items...)
	}
	return eval.AsLiteral(v)
}

// declare returns a name for a program. Declaring it binds its own name too, so any value of that name is put back.
func (w *valueWriter) declare(p *lang.Program) *lang.Node {
	own := lang.Sym(p.Name)
	var hidden *lang.Node
	if d := w.scope.Find(p.Name); d != nil && d.Defn == nil && p.Name != w.binding {
		hidden = w.keep(own)
	}
	w.declarations = append(w.declarations, p.Form().Commented(lang.Comments{Above: p.Header}))
	program := w.keep(own)
	if hidden != nil {
		w.declarations = append(w.declarations, lang.Call("def", own, hidden))
	}
	return program
}

// keep binds the present value of a name to one that the session does not use, and returns that.
func (w *valueWriter) keep(name *lang.Node) *lang.Node {
	for {
		w.temporaries++
		temporary := lang.Sym(fmt.Sprint("_", w.temporaries))
		if w.scope.Find(temporary.Text) == nil {
			w.declarations = append(w.declarations, lang.Call("def", temporary, name))
			return temporary
		}
	}
}
