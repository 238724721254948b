// Package notation writes programs for readers: in the paper's notation as LaTeX, and as Graphviz graphs.
package notation

import (
	"fmt"
	"slices"
	"strings"

	"dorsal/internal/text"
	"dorsal/lang"
)

// LaTeX returns the trees that a program uses as an align* environment, which needs amsmath.
func LaTeX(p *lang.Program) string {
	var rows []string
	for _, t := range Trees(p) {
		rows = append(rows, fmt.Sprintf("  %s &= %s", Name(t.Name), lines(t.Body)))
	}
	return fmt.Sprintf("%% %s\n\\begin{align*}\n%s\n\\end{align*}\n", text.Line(p.Name), strings.Join(rows, " \\\\\n"))
}

// Trees returns the trees that a program uses, and last its EFI or its model's expression.
func Trees(p *lang.Program) []lang.Tree {
	if p.Sets == nil {
		return []lang.Tree{{Name: p.Name, Body: p.Body}}
	}
	return append(p.Effective().Trees, lang.Tree{Name: lang.EFI, Body: p.Body})
}

// lines is [Formula] that gives each term of a long sum a row.
func lines(n *lang.Node) string {
	if n.Head() == "+" && len(n.Args()) > 3 {
		return sum(n.Args(), " \\\\\n    &\\quad ")
	}
	return Formula(n)
}

// How tightly notations bind.
const (
	additive = iota
	multiplicative
	atomic
)

func binding(n *lang.Node) int {
	switch n.Head() {
	case "+", "-", "neg", "let":
		return additive
	case "*", "half", "sq", "/", "positive":
		return multiplicative
	}
	if n.Number < 0 {
		return additive
	}
	return atomic
}

func operand(n *lang.Node, atLeast int) string {
	if binding(n) < atLeast {
		return `\left(` + Formula(n) + `\right)`
	}
	return Formula(n)
}

// Formula returns an expression in the paper's notation, for math mode.
func Formula(n *lang.Node) string {
	switch n.Kind {
	case lang.NumberNode:
		return number(n)
	case lang.ListNode:
		return call(n)
	}
	return Name(n.Text)
}

func number(n *lang.Node) string {
	digits, exponent, scientific := strings.Cut(lang.Num(n.Number).Text, "e")
	if !scientific {
		return digits
	}
	return fmt.Sprintf(`{%s \cdot 10^{%s}}`, digits, strings.Replace(strings.TrimLeft(exponent, "+0"), "-0", "-", 1))
}

func call(n *lang.Node) string {
	args := n.Args()
	switch n.Head() {
	case "+":
		return sum(args, " ")
	case "*":
		return product(args)
	case "let":
		var where []string
		for _, pair := range args[0].Items {
			where = append(where, Name(pair.Head())+" = "+Formula(pair.Items[1]))
		}
		return Formula(args[len(args)-1]) + ` \text{ where } ` + strings.Join(where, `,\ `)
	}
	if op := lang.FindOperator(n.Head()); op != nil && op.TeX != "" {
		if bound, err := op.Bind(n); err == nil {
			return fill(op, bound)
		}
	}
	var parts []string
	for i, arg := range args {
		if i > 0 && args[i-1].Kind == lang.KeywordNode {
			parts[len(parts)-1] += "=" + Formula(arg)
		} else {
			parts = append(parts, Formula(arg))
		}
	}
	return `\mathrm{` + Escape(n.Head()) + "}(" + strings.Join(parts, ", ") + ")"
}

func fill(op *lang.Operator, args []lang.Argument) string {
	var pairs []string
	for i, arg := range args {
		atLeast := additive
		switch {
		case op.Name == "sq":
			atLeast = atomic
		case op.Name == "half" || op.Name == "neg" || i == 1 && slices.Contains([]string{"-", "|+|", "|-|"}, op.Name):
			atLeast = multiplicative
		}
		pairs = append(pairs, fmt.Sprint("#", i+1), operand(arg.Value, atLeast))
	}
	return strings.NewReplacer(pairs...).Replace(op.TeX)
}

// sum writes a term with a negative weight as a subtraction.
func sum(terms []*lang.Node, gap string) string {
	s := Formula(terms[0])
	for _, term := range terms[1:] {
		switch {
		case term.Number < 0 || term.Head() == "*" && term.Items[1].Number < 0:
			s += gap + "- " + strings.Replace(Formula(term), "-", "", 1)
		default:
			s += gap + "+ " + operand(term, multiplicative)
		}
	}
	return s
}

func product(factors []*lang.Node) string {
	parts := make([]string, len(factors))
	for i, factor := range factors {
		if parts[i] = operand(factor, multiplicative); i == 0 && factor.Kind == lang.NumberNode {
			parts[i] = number(factor)
		}
	}
	return strings.Join(parts, ` \times `)
}

// Name returns a name for math mode, with what follows its first underscore as a subscript.
func Name(name string) string {
	stem, index, _ := strings.Cut(name, "_")
	switch {
	case lang.IsBand(name):
		return stem + "_{" + index + "}"
	case index != "":
		return `\mathrm{` + Escape(stem) + `}_{\mathrm{` + Escape(index) + "}}"
	}
	return `\mathrm{` + Escape(name) + "}"
}

// Escape makes any text safe in math mode.
func Escape(s string) string {
	var out strings.Builder
	for _, r := range text.Line(s) {
		switch {
		case strings.ContainsRune(`#$%&_{} `, r):
			out.WriteString(`\` + string(r))
		case r == '\\':
			out.WriteString(`\backslash{}`)
		case r == '^':
			out.WriteString(`\text{\textasciicircum}`)
		case r == '~':
			out.WriteString(`\sim{}`)
		case r == '-' || r > '~':
			out.WriteString(`\text{` + string(r) + "}")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
