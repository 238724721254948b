// Package assist is what the editor knows of the language: colours, indentation, hints and completion.
package assist

import (
	"slices"
	"strings"

	"dorsal/eval"
	"dorsal/internal/base/text"
	"dorsal/lang"
	"dorsal/parser"
	"dorsal/repl/internal/editor"
)

// maxAssisted is the size above which an entry is left plain, so that keys stay quick.
const maxAssisted = 64 << 10

// An Assistant is an [editor.Language] that follows a session's definitions.
type Assistant struct {
	Interpreter *eval.Interpreter
	Commands    []*lang.Signature // the forms that only the REPL reads
	Topics      []string          // of help
}

func (a *Assistant) command(name string) *lang.Signature {
	if i := slices.IndexFunc(a.Commands, func(s *lang.Signature) bool { return s.Name == name }); i >= 0 {
		return a.Commands[i]
	}
	return nil
}

// nesting is the state of the syntax at the end of a text.
type nesting struct {
	open     [][]parser.Token // for each unclosed list, its bracket and up to two items
	inString bool
	broken   bool // no more text could mend it
}

func nestingOf(source string) (n nesting) {
	for _, t := range parser.Scan(source) {
		last := len(n.open) - 1
		if last >= 0 && len(n.open[last]) < 3 && t.Kind != parser.Comment {
			n.open[last] = append(n.open[last], t)
		}
		switch t.Kind {
		case parser.Open:
			n.open = append(n.open, []parser.Token{t})
		case parser.Close:
			n.open = n.open[:max(0, last)]
			n.broken = n.broken || last < 0
		case parser.Unclosed:
			n.inString = true
		case parser.Stray:
			n.broken = true
		}
		n.broken = n.broken || len(n.open) > parser.MaxDepth
	}
	return n
}

// Finished reports whether an entry is whole, or has a fault that more lines would not mend.
func (*Assistant) Finished(entry string) bool { return finished(entry) }

func finished(entry string) bool {
	if len(entry) > parser.MaxBytes {
		return true
	}
	n := nestingOf(entry)
	return n.broken || len(n.open) == 0 && !n.inString
}

// Indent follows the formatter: arguments line up, and the body of a special form goes in by two.
func (*Assistant) Indent(before string) int {
	n := nestingOf(before)
	if len(n.open) == 0 || n.inString {
		return 0
	}
	column := func(t parser.Token) int {
		return editor.Width(before[strings.LastIndexByte(before[:t.Start], '\n')+1 : t.Start])
	}
	list := n.open[len(n.open)-1]
	switch head := headOf(before, list); {
	case head == "":
		return column(list[0]) + 1
	case len(list) == 3 && !isSpecial(head):
		return column(list[2])
	}
	return column(list[0]) + 2
}

// Join makes spaces of the line breaks between the items of a list. The others matter:
// they end a comment or a command without brackets, or are part of a string.
func (*Assistant) Join(entry string) string {
	if !strings.Contains(entry, "\n") {
		return entry
	}
	var joined strings.Builder
	var last parser.Token
	depth := 0
	for _, t := range parser.Scan(entry) {
		gap := entry[last.End:t.Start]
		switch {
		case !strings.Contains(gap, "\n"):
		case depth > 0 && last.Kind != parser.Comment:
			gap = " "
		case depth > 0:
			gap = "\n"
		}
		joined.WriteString(gap + entry[t.Start:t.End])
		last = t
		switch t.Kind {
		case parser.Open:
			depth++
		case parser.Close:
			depth--
		}
	}
	return joined.String()
}

func headOf(source string, list []parser.Token) string {
	if len(list) < 2 || list[1].Kind != parser.Atom {
		return ""
	}
	_, name, _ := parser.Classify(source[list[1].Start:list[1].End])
	return name
}

func isSpecial(name string) bool { return lang.FindSpecialForm(name) != nil || name == "recipe" }

// Hint returns the usage of the innermost call around the cursor.
func (a *Assistant) Hint(entry string, cursor int) string {
	if len(entry) > maxAssisted {
		return ""
	}
	for _, list := range slices.Backward(nestingOf(entry[:cursor]).open) {
		name := headOf(entry, list)
		if form := lang.FindSpecialForm(name); form != nil {
			return form.Usage
		}
		for _, s := range [...]*lang.Signature{a.Interpreter.Scope.Function(name), a.command(name)} {
			if s != nil {
				return text.Line(s.Usage() + "  " + s.Summary)
			}
		}
	}
	return ""
}
