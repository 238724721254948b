package notation

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"dorsal/lang"
)

// A writer knows a program's defns, which may have taken the names of operators.
type writer struct{ uses lang.Uses }

// operator returns the name of the operator or form that n calls, or "".
func (w writer) operator(n *lang.Node) string {
	if d := w.uses.Find(n.Head()); d != nil && d.Defn != nil {
		return ""
	}
	return n.Head()
}

func (w writer) precedence(n *lang.Node) lang.Precedence {
	switch {
	case w.hasMinusSign(n):
		return lang.Additive
	case n.Kind == lang.NumberNode && strings.Contains(lang.Num(n.Number).Text, "e"):
		return lang.Multiplicative
	}
	return lang.OperatorFacts(w.operator(n)).Precedence
}

// hasMinusSign reports whether n is a negative number, or a product that begins with one.
func (w writer) hasMinusSign(n *lang.Node) bool {
	if w.operator(n) == "*" {
		n = n.Items[1]
	}
	return math.Signbit(n.Number)
}

// operand writes n, in brackets if it binds as loosely as given, or more.
func (w writer) operand(n *lang.Node, brackets lang.Precedence) string {
	if brackets != lang.Atomic && w.precedence(n) >= brackets {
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
	power, _ := strconv.Atoi(exponent)
	return fmt.Sprintf(`{%s \cdot 10^{%d}}`, digits, power)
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

// fill writes a call by its operator's template.
func (w writer) fill(op *lang.Operator, args []lang.Argument) string {
	var pairs []string
	for i, arg := range args {
		brackets := lang.Atomic
		if i == len(args)-1 {
			brackets = op.Brackets
		}
		pairs = append(pairs, fmt.Sprint("#", i+1), w.operand(arg.Value, brackets))
	}
	template := op.TeX
	if op.Protected && lang.OperatorFacts(w.operator(args[0].Value)).Sign == lang.NonNegative {
		template = strings.Replace(template, `\left|#1\right|`, "#1", 1) // doubled bars would read as a norm
	}
	isTall := strings.Contains(pairs[1], `\frac`) || strings.Contains(pairs[1], `\sqrt`)
	if open, ok := strings.CutSuffix(template, ")"); ok && isTall {
		template = strings.Replace(open, "(", `\!\left(`, 1) + `\right)`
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
	if sign == "+" && w.hasMinusSign(n) {
		return "- " + strings.Replace(w.formula(n), "-", "", 1)
	}
	return sign + " " + w.operand(n, lang.Additive)
}

func (w writer) product(factors []*lang.Node) string {
	parts := make([]string, len(factors))
	for i, factor := range factors {
		parts[i] = w.operand(factor, lang.Additive)
		if i == 0 && factor.Kind == lang.NumberNode {
			parts[i] = number(factor)
		}
	}
	return strings.Join(parts, ` \times `)
}
