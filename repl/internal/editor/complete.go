package editor

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"dorsal/internal/base/text"
)

// maxListed bounds the choices that are written out when they do not fit a menu.
const maxListed = 300

// A completer is a [readline.AutoCompleter].
type completer struct{ *Editor }

// Do returns the endings of the word at the cursor, and that word's length.
// readline calls it for Tab, and for each character that is typed while its menu is open.
func (c completer) Do(line []rune, cursor int) (endings [][]rune, length int) {
	at := splitAt(line, cursor)
	word, choices := c.choices(at)
	if len(choices) == 0 {
		return nil, 0
	}
	common := commonPrefix(choices)
	open := c.lines.Operation.IsInCompleteMode()
	switch {
	case strings.HasPrefix(common, word) && c.fitsMenu(choices):
		for _, choice := range choices {
			endings = append(endings, []rune(choice[len(word):]))
		}
	case open: // having no endings closes it
	case len(common) >= len(word) && common != word: // readline can add to a word, but not mend its letter case
		c.edit = func() split { return split{strings.TrimSuffix(at.left, word) + common, at.right} }
	default:
		c.list(choices)
	}
	return endings, utf8.RuneCountInString(word)
}

// choices returns the word before the cursor, and what may replace it.
func (c completer) choices(at split) (word string, choices []string) {
	before := c.above + unfold(at.left)
	start, choices := c.Language.Complete(before+unfold(at.right), len(before))
	// readline prints a choice as it is, and a file's name may hold anything.
	return before[start:], slices.DeleteFunc(choices, func(choice string) bool { return text.Line(choice) != choice })
}

func commonPrefix(choices []string) string {
	common := choices[0]
	for _, choice := range choices {
		for !strings.HasPrefix(choice, common) {
			_, size := utf8.DecodeLastRuneInString(common)
			common = common[:len(common)-size]
		}
	}
	return common
}

// fitsMenu reports whether readline can show the choices:
// it panics if they are too wide, and loses the line if they scroll.
func (c completer) fitsMenu(choices []string) bool {
	widest := 0
	for _, choice := range choices {
		widest = max(widest, Width(choice), lineWidth(choice))
	}
	across := (c.columns - 1) / (widest + 1)
	return across > 0 && len(choices)/across+2+lineWidth(prompt+c.line.left+c.line.right)/c.columns <= c.rows
}

// list writes the choices above the line.
func (c completer) list(choices []string) {
	if more := len(choices) - maxListed; more > 0 {
		choices = append(choices[:maxListed], fmt.Sprintf("and %d more", more))
	}
	rows := []string{margin + choices[0]}
	for _, choice := range choices[1:] {
		if last := len(rows) - 1; Width(rows[last]+margin+choice) < c.columns {
			rows[last] += margin + choice
		} else {
			rows = append(rows, margin+choice)
		}
	}
	io.WriteString(c.lines, strings.Join(rows, "\n")+"\n")
}
