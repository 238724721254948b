package editor

import (
	"fmt"
	"strings"
)

// A Choice is one way to complete a word.
type Choice struct {
	Text  string // replaces the word
	Label string // stands for it in the list
}

// A menu lists the choices beneath the entry.
type menu struct {
	start   int // of the word
	choices []Choice
	chosen  int // -1 until Tab is pressed again
}

// complete types as much as all the choices agree on, and lists them if there are several.
func (e *Editor) complete() {
	start, choices := e.Language.Complete(e.text, e.cursor)
	if len(choices) == 0 {
		return
	}
	common := choices[0].Text
	for _, choice := range choices {
		for !strings.HasPrefix(choice.Text, common) {
			common = common[:(&buffer{common, len(common)}).left()]
		}
	}
	if len(common) >= e.cursor-start {
		e.cut(start)
		e.insert(common)
	}
	if len(choices) > 1 {
		e.menu = &menu{start, choices, -1}
	}
}

// cycle puts the next or the previous choice into the entry.
func (e *Editor) cycle(step int) {
	m := e.menu
	if m == nil {
		return
	}
	if m.chosen += step; m.chosen < 0 {
		m.chosen = len(m.choices) - 1
	}
	m.chosen %= len(m.choices)
	e.cut(m.start)
	e.insert(m.choices[m.chosen].Text)
}

// lines lays the choices out in a table. Of too many, it shows the part that holds the chosen one.
func (m *menu) lines(columns, rows int, mark func(string) string) (lines []string) {
	cell := 0
	for _, choice := range m.choices {
		cell = max(cell, len(margin)+Width(choice.Label))
	}
	across := max(1, columns/cell)
	room := across * max(1, rows-1)
	first := max(0, m.chosen) / room * room
	shown := m.choices[first:min(first+room, len(m.choices))]
	for i, choice := range shown {
		if i%across == 0 {
			lines = append(lines, "")
		}
		label := visible(choice.Label)
		if first+i == m.chosen {
			label = mark(label)
		}
		lines[len(lines)-1] += margin + label + strings.Repeat(" ", cell-len(margin)-Width(choice.Label))
	}
	if more := len(m.choices) - len(shown); more > 0 {
		lines = append(lines, fmt.Sprintf("%sand %d more", margin, more))
	}
	return lines
}
