package export

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/lang"
)

// This file writes Python. Whatever came from a script passes through a namespace, comment or strconv.Quote.

// An expression is Python source. If it has several lines and is not atomic, it needs brackets around it.
type expression struct {
	text       string
	precedence lang.Precedence
}

// longest is the length at which an expression is broken over lines.
const longest = 96

func atom(text string) expression { return expression{text: text} }

func number(v float64) expression { return atom(lang.Num(v).Text) }

func indent(lines string) string {
	return strings.ReplaceAll("    "+strings.ReplaceAll(lines, "\n", "\n    "), "\n    \n", "\n\n")
}

func fitsOneLine(text string) bool { return len(text) <= longest && !strings.Contains(text, "\n") }

// enclosed returns items between brackets, such as the arguments of a call.
func enclosed(opening string, items []string, closing string) expression {
	flat := strings.Join(items, ", ")
	switch {
	case fitsOneLine(opening + flat):
		return atom(opening + flat + closing)
	case len(items) == 1 || fitsOneLine(flat):
		return atom(opening + "\n" + indent(flat) + "\n" + closing)
	}
	return atom(opening + "\n" + indent(strings.Join(items, ",\n")) + ",\n" + closing)
}

func call(function string, args ...expression) expression {
	return enclosed(function+"(", lists.Map(args, func(e expression) string { return e.text }), ")")
}

func (e expression) bracketed() expression { return call("", e) }

// standalone returns the expression as a statement may hold it.
func (e expression) standalone() string {
	if e.precedence != lang.Atomic && strings.Contains(e.text, "\n") {
		return e.bracketed().text
	}
	return e.text
}

// An operand of an infix operator may have lines of comment above it.
type operand struct {
	expression
	comments []string
}

// infix joins operands with +, -, * or /. It keeps the order of evaluation, on which rounding depends.
func infix(operator string, operands ...operand) expression {
	precedence := lang.Additive
	if operator == "*" || operator == "/" {
		precedence = lang.Multiplicative
	}
	var lines []string
	hasComments := false
	for i, o := range operands {
		if o.precedence > precedence || o.precedence == precedence && i > 0 {
			o.expression = o.bracketed()
		}
		if o.precedence < precedence && o.precedence != lang.Atomic {
			o.text = strings.ReplaceAll(o.text, "\n", "\n    ") // the further factors of a term
		}
		switch {
		case i == 0:
		case operator == "+" && strings.HasPrefix(o.text, "-"):
			o.text = "- " + o.text[1:]
		default:
			o.text = operator + " " + o.text
		}
		lines = append(append(lines, o.comments...), o.text)
		hasComments = hasComments || len(o.comments) > 0
	}
	if flat := strings.Join(lines, " "); !hasComments && fitsOneLine(flat) {
		return expression{flat, precedence}
	}
	return expression{strings.Join(lines, "\n"), precedence}
}

// comments turns a script's into Python's. No character of theirs can end a line.
func comments(script ...string) (lines []string) {
	for _, line := range script {
		if line != "" {
			lines = append(lines, strings.TrimSpace("#"+text.Line(strings.TrimLeft(line, ";"))))
		}
	}
	return lines
}

func docstring(summary string) string {
	return strings.Join(text.Wrap(strings.Fields(`""`+strconv.Quote(summary)+`""`), fitsOneLine), "\n")
}

func function(header string, body []string) string {
	return "def " + header + ":\n" + indent(strings.Join(body, "\n"))
}

// A namespace holds the identifiers that are taken.
type namespace map[string]bool

const keywords = `False None True and as assert async await break class continue def del elif else except finally for
	from global if import in is lambda nonlocal not or pass raise return try while with yield`

var notInIdentifier = regexp.MustCompile(`[^A-Za-z0-9_]`)

// claim returns a free identifier that is as like a script's name as Python allows.
func (taken namespace) claim(name string) string {
	stem := notInIdentifier.ReplaceAllString(name, "_")
	if first := stem[0]; first == '_' || '0' <= first && first <= '9' {
		stem = "v" + stem
	}
	identifier := stem
	for n := 2; taken[identifier]; n++ {
		identifier = fmt.Sprint(stem, "_", n)
	}
	taken[identifier] = true
	return identifier
}

func (taken namespace) reserve(names ...string) {
	for _, name := range names {
		taken[name] = true
	}
}

// inner returns the namespace of a function within this one.
func (taken namespace) inner() namespace { return maps.Clone(taken) }
