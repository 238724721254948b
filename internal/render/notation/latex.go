// Package notation writes programs for readers: in the paper's notation as LaTeX, and as Graphviz graphs.
package notation

import (
	"fmt"
	"slices"
	"strings"

	"dorsal/internal/base/text"
	"dorsal/lang"
)

// LaTeX returns the trees that a program uses, and then its definitions, as an align* environment, which needs amsmath.
func LaTeX(p *lang.Program) string {
	w, used := writer{p.Uses}, p.Mentions()
	var rows []string
	for _, t := range Trees(p) {
		rows = append(rows, w.equation(Name(t.Name), t.Body)...)
	}
	for _, d := range slices.Backward(p.Uses) {
		if used[d.Name] {
			rows = append(rows, w.definition(d)...)
		}
	}
	return fmt.Sprintf("%% %s\n\\begin{align*}\n  %s\n\\end{align*}\n", text.Line(p.Name), strings.Join(rows, " \\\\\n  "))
}

// Trees returns the trees that a program uses, and last its EFI or its model's expression.
func Trees(p *lang.Program) []lang.Tree {
	if p.Sets == nil {
		return []lang.Tree{{Name: p.Name, Body: p.Body}}
	}
	return append(p.Effective().Trees, lang.Tree{Name: lang.EFI, Body: p.Body})
}

// rowNodes is about how many nodes fit across a page.
const rowNodes = 14

func (w writer) definition(d *lang.Definition) []string {
	if d.Defn == nil {
		return w.equation(Name(d.Name), d.Literal)
	}
	call := lang.Call(d.Name)
	for _, p := range d.Defn.Params {
		if p.Keyword {
			call.Items = append(call.Items, lang.Key(p.Name), p.Default)
		} else {
			call.Items = append(call.Items, lang.Sym(p.Name))
		}
	}
	return w.equation(w.formula(call), d.Defn.Body[len(d.Defn.Body)-1])
}

// equation gives a row to each name of a let, and to each term of a long sum.
func (w writer) equation(left string, n *lang.Node) (rows []string) {
	switch terms := n.Args(); {
	case n.Head() == "let":
		rows = w.equation(left, terms[len(terms)-1])
		for _, pair := range slices.Backward(terms[0].Items) {
			rows = append(rows, w.equation(`\text{where } `+Name(pair.Head()), pair.Items[1])...)
		}
		return rows
	case n.Size() > rowNodes && (n.Head() == "+" || n.Head() == "-") && terms[0].Head() != "let":
		rows = w.equation(left, terms[0])
		for _, term := range terms[1:] {
			rows = append(rows, `&\quad `+w.term(n.Head(), term))
		}
		return rows
	}
	return []string{left + " &= " + w.formula(n)}
}
