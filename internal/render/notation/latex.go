// Package notation writes programs for readers: in the paper's notation as LaTeX, and as Graphviz graphs.
package notation

import (
	"fmt"
	"slices"
	"strings"

	"dorsal/internal/base/text"
	"dorsal/lang"
)

// LaTeX returns a program's equations, and then its provisos, as an align* environment, which needs amsmath.
func LaTeX(p *lang.Program) string {
	w := writer{p.Uses}
	var rows []string
	for _, e := range w.definitions(p) {
		rows = append(rows, w.equation(e.left, e.right)...)
	}
	for _, proviso := range Provisos(p) {
		rows = append(rows, `&\quad `+proviso)
	}
	const environment = "%% %s\n\\begin{align*}\n  %s\n\\end{align*}\n"
	return fmt.Sprintf(environment, text.Line(p.Name), strings.Join(rows, " \\\\\n  "))
}

// Equations returns a program in the paper's notation, for math mode: the trees that it uses, its EFI or
// its model's expression, and then the definitions that these need. They hold under the program's [Provisos].
func Equations(p *lang.Program) (equations []string) {
	w := writer{p.Uses}
	for _, e := range w.definitions(p) {
		equations = append(equations, e.left+" = "+w.formula(e.right))
	}
	return equations
}

// Provisos returns, for math mode, each way in which the programs' operators differ from their notation.
func Provisos(programs ...*lang.Program) (provisos []string) {
	called := map[string]bool{}
	for _, p := range programs {
		w := writer{p.Uses}
		for _, e := range w.definitions(p) {
			for n := range e.right.All() {
				called[w.operator(n)] = true
			}
		}
	}
	clamped := false
	for _, op := range lang.Operators() {
		if called[op.Name] && op.Proviso != "" {
			provisos = append(provisos, `\text{with } `+op.Proviso)
		}
		clamped = clamped || called[op.Name] && op.Clamped
	}
	if clamped {
		provisos = append(provisos, `\text{with arithmetic clamped to } [-10^{12}, 10^{12}]`)
	}
	return provisos
}

// A definition is an expression under its name, which is in TeX.
type definition struct {
	left  string
	right *lang.Node
}

func (w writer) definitions(p *lang.Program) (all []definition) {
	if p.Sets == nil {
		all = append(all, definition{Name(p.Name), p.Body})
	} else {
		for _, t := range p.Effective().Written() {
			all = append(all, definition{Name(t.Name), t.Body})
		}
	}
	used := p.Mentions()
	for _, d := range slices.Backward(p.Uses) {
		if used[d.Name] {
			all = append(all, w.definition(d))
		}
	}
	return all
}

// rowNodes is about how many nodes fit across a page.
const rowNodes = 14

func (w writer) definition(d *lang.Definition) definition {
	if d.Defn == nil {
		return definition{Name(d.Name), d.Literal}
	}
	call := lang.Call(d.Name)
	for _, p := range d.Defn.Params {
		if p.Keyword {
			call.Items = append(call.Items, lang.Key(p.Name), p.Default)
		} else {
			call.Items = append(call.Items, lang.Sym(p.Name))
		}
	}
	return definition{w.formula(call), d.Defn.Body[len(d.Defn.Body)-1]}
}

// equation gives a row to each name of a let, and to each term of a long sum.
func (w writer) equation(left string, n *lang.Node) (rows []string) {
	terms := n.Args()
	switch {
	case n.Head() == "let":
		rows = w.equation(left, terms[len(terms)-1])
		for _, pair := range slices.Backward(terms[0].Items) {
			rows = append(rows, w.equation(`\text{where } `+Name(pair.Head()), pair.Items[1])...)
		}
		return rows
	case n.Size() > rowNodes && w.operator(n) == "chance":
		rows = w.equation(`\text{where } z`, terms[0])
		return append([]string{left + " &= " + strings.Replace(lang.FindOperator("chance").TeX, "#1", "z", 1)}, rows...)
	case n.Size() > rowNodes && (n.Head() == "+" || n.Head() == "-") && terms[0].Head() != "let":
		rows = w.equation(left, terms[0])
		for _, term := range terms[1:] {
			rows = append(rows, `&\quad `+w.term(n.Head(), term))
		}
		return rows
	}
	return []string{left + " &= " + w.formula(n)}
}
