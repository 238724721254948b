package notation

import (
	"fmt"
	"slices"
	"strings"

	"dorsal/lang"
)

// Formula returns an expression of operators in the paper's notation, for math mode.
func Formula(n *lang.Node) string { return writer{}.formula(n) }

// A writer knows a program's defns, which may have taken the names of operators.
type writer struct{ uses lang.Uses }

// operator returns the name of the operator or form that n calls, or "".
func (w writer) operator(n *lang.Node) string {
	if d := w.uses.Find(n.Head()); d != nil && d.Defn != nil {
		return ""
	}
	return n.Head()
}

// How tightly notations bind.
const (
	additive = iota
	multiplicative
	atomic
)

func (w writer) binding(n *lang.Node) int {
	switch w.operator(n) {
	case "+", "-", "neg":
		return additive
	case "*", "half", "sq", "/", "positive":
		return multiplicative
	}
	switch {
	case n.Number < 0:
		return additive
	case n.Kind == lang.NumberNode && strings.Contains(lang.Num(n.Number).Text, "e"):
		return multiplicative
	}
	return atomic
}

func (w writer) operand(n *lang.Node, atLeast int) string {
	if w.binding(n) < atLeast {
		return `\left(` + w.formula(n) + `\right)`
	}
	return w.formula(n)
}

func (w writer) formula(n *lang.Node) string {
	switch n.Kind {
	case lang.NumberNode:
		return number(n)
	case lang.ListNode:
		return w.call(n)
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

func (w writer) call(n *lang.Node) string {
	args, name := n.Args(), w.operator(n)
	switch name {
	case "+", "-":
		return w.sum(name, args)
	case "*":
		return w.product(args)
	case "let":
		var where []string
		for _, pair := range args[0].Items {
			where = append(where, Name(pair.Head())+" = "+w.formula(pair.Items[1]))
		}
		return `\left(` + w.formula(args[len(args)-1]) + ` \text{ where } ` + strings.Join(where, `,\ `) + `\right)`
	}
	if op := lang.FindOperator(name); op != nil && op.TeX != "" {
		if bound, err := op.Bind(n); err == nil {
			return w.fill(op, bound)
		}
	}
	var parts []string
	for i, arg := range args {
		if i > 0 && args[i-1].Kind == lang.KeywordNode {
			parts[len(parts)-1] += "=" + w.formula(arg)
		} else {
			parts = append(parts, w.formula(arg))
		}
	}
	return `\mathrm{` + Escape(n.Head()) + "}(" + strings.Join(parts, ", ") + ")"
}

func (w writer) fill(op *lang.Operator, args []lang.Argument) string {
	var pairs []string
	for i, arg := range args {
		atLeast := additive
		switch {
		case op.Name == "sq":
			atLeast = atomic
		case op.Name == "half" || op.Name == "neg" || i == 1 && slices.Contains([]string{"|+|", "|-|"}, op.Name):
			atLeast = multiplicative
		}
		pairs = append(pairs, fmt.Sprint("#", i+1), w.operand(arg.Value, atLeast))
	}
	template := op.TeX
	if first := pairs[1]; strings.Contains(first, `\frac`) || strings.Contains(first, `\sqrt`) {
		template = strings.Replace(template, "(#1)", `\!\left(#1\right)`, 1)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

func (w writer) sum(sign string, terms []*lang.Node) string {
	parts := []string{w.formula(terms[0])}
	for _, term := range terms[1:] {
		parts = append(parts, w.term(sign, term))
	}
	return strings.Join(parts, " ")
}

// term writes one with its sign. Adding a negative weight is a subtraction.
func (w writer) term(sign string, n *lang.Node) string {
	if sign == "+" && (n.Number < 0 || n.Head() == "*" && n.Items[1].Number < 0) {
		return "- " + strings.Replace(w.formula(n), "-", "", 1)
	}
	return sign + " " + w.operand(n, multiplicative)
}

func (w writer) product(factors []*lang.Node) string {
	parts := make([]string, len(factors))
	for i, factor := range factors {
		if parts[i] = w.operand(factor, multiplicative); i == 0 && factor.Kind == lang.NumberNode {
			parts[i] = number(factor)
		}
	}
	return strings.Join(parts, ` \times `)
}
