package repl

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"dorsal/internal/base/text"
)

// A row is a label and the text beside it.
type row struct{ label, text string }

// width returns the columns that prose may take.
func (r *repl) width() int {
	const usual, readable = 80, 110
	if r.Columns == nil {
		return usual
	}
	return min(r.Columns()-1, readable)
}

// paragraph wraps text after a lead, under which its later lines are indented.
// Unlike [ansi.Wordwrap] it never breaks at a hyphen, which would split names.
func (r *repl) paragraph(lead, s string) string {
	indent := ansi.StringWidth(lead)
	room := r.width() - indent
	lines := text.Wrap(strings.Fields(s), func(line string) bool { return ansi.StringWidth(line) <= room })
	return strings.TrimRight(lead+strings.Join(lines, "\n"+strings.Repeat(" ", indent)), " ")
}

func (r *repl) table(indent string, rows []row) string {
	widest := 0
	for _, row := range rows {
		widest = max(widest, ansi.StringWidth(row.label))
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = r.paragraph(indent+row.label+strings.Repeat(" ", widest-ansi.StringWidth(row.label)+2), row.text)
	}
	return strings.Join(lines, "\n")
}
