package editor

import (
	"io"
	"strings"
	"unicode"
)

// maxUndo bounds the changes that can be taken back.
const maxUndo = 200

// press carries out a key, and reports whether it ended the entry.
func (e *Editor) press(k key) (done bool, err error) {
	if k.name == resize || e.search != nil && e.searchKey(k) {
		return false, nil
	}
	if k.name != "up" && k.name != "down" {
		e.recall = nil
	}
	if k.name != "tab" && k.name != "shift-tab" {
		e.menu = nil
	}
	before := e.buffer
	defer func() { e.remember(before, k) }()
	switch k.name {
	case "enter":
		return e.enter(), nil
	case pasted:
		return e.paste(k.text), nil
	case "ctrl-c":
		return false, ErrAbandoned
	case "ctrl-d":
		if e.text == "" {
			return false, io.EOF
		}
	}
	e.act(k)
	return false, nil
}

func (e *Editor) act(k key) {
	switch k.name {
	case typed:
		e.insert(k.text)
	case "alt-enter":
		e.breakLine()
	case "tab":
		e.tab()
	case "shift-tab":
		e.cycle(-1)
	case "up":
		e.vertical(-1)
	case "down":
		e.vertical(+1)
	case "ctrl-r":
		e.search = &search{draft: e.buffer, at: len(e.History.entries)}
	case "ctrl-l":
		e.screen.clear()
	case "ctrl-z":
		e.leave(nil)
		e.tty.suspend()
	case "ctrl-_":
		e.takeBack()
	default:
		e.moveOrDelete(k.name)
	}
}

func (e *Editor) moveOrDelete(name string) {
	switch name {
	case "left":
		e.cursor = e.left()
	case "right":
		e.cursor = e.right()
	case "word-left":
		e.cursor = e.wordLeft()
	case "word-right":
		e.cursor = e.wordRight()
	case "home":
		e.cursor = e.lineStart()
	case "end":
		e.cursor = e.lineEnd()
	case "backspace":
		e.cut(e.left())
	case "delete", "ctrl-d":
		e.cut(e.right())
	case "ctrl-w":
		e.kill(e.wordLeft())
	case "alt-d":
		e.kill(e.wordRight())
	case "ctrl-u":
		e.kill(min(e.lineStart(), e.left()))
	case "ctrl-k":
		e.kill(max(e.lineEnd(), e.right()))
	case "ctrl-y":
		e.insert(e.killed)
	}
}

func (e *Editor) kill(to int) {
	if removed := e.cut(to); removed != "" {
		e.killed = removed
	}
}

// remember keeps the entry as it was before a change. A typed word is one change.
func (e *Editor) remember(before buffer, k key) {
	withinWord := k.name == typed && e.previous.name == typed && k.text != " "
	if e.previous = k; before.text != e.text && k.name != "ctrl-_" && !withinWord {
		e.undo = append(e.undo[max(0, len(e.undo)+1-maxUndo):], before)
	}
}

func (e *Editor) takeBack() {
	if last := len(e.undo) - 1; last >= 0 {
		e.buffer, e.undo = e.undo[last], e.undo[:last]
	}
}

func (e *Editor) enter() (done bool) {
	if entry := e.Language.Clean(e.text); e.Language.Finished(entry) {
		e.set(strings.TrimRightFunc(entry, unicode.IsSpace))
		return true
	}
	e.breakLine()
	return false
}

// breakLine indents the new line, unless it is being pasted and so brings its own indentation.
func (e *Editor) breakLine() {
	if e.input.waiting() {
		e.insert("\n")
		return
	}
	indent := e.Language.Indent(e.text[:e.cursor])
	e.cut(len(e.text) - len(strings.TrimLeft(e.text[e.cursor:], " ")))
	e.insert("\n" + strings.Repeat(" ", indent))
}

// paste inserts text as it is. A line break at the very end of the entry acts as Enter.
func (e *Editor) paste(text string) (done bool) {
	if e.insert(text); e.cursor < len(e.text) {
		return false
	}
	e.set(e.Language.Clean(e.text))
	return strings.HasSuffix(text, "\n") && e.Language.Finished(e.text) && e.enter()
}

// tab indents at the start of a later line, and completes anywhere else.
func (e *Editor) tab() {
	start := e.lineStart()
	switch {
	case e.input.textFollows(): // pasted, by a terminal that does not say so
		e.insert("\t")
	case e.menu != nil:
		e.cycle(+1)
	case start > 0 && strings.TrimSpace(e.text[start:e.cursor]) == "":
		e.cut(start)
		e.cut(len(e.text) - len(strings.TrimLeft(e.text[start:], " \t")))
		e.insert(strings.Repeat(" ", e.Language.Indent(e.text[:start-1])))
	default:
		e.complete()
	}
}

// vertical moves by a line within the entry, and from its first or last line through the history.
func (e *Editor) vertical(step int) {
	if e.recall != nil || !e.moveLine(step) {
		e.recallNext(step)
	}
}
