package editor

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/chzyer/readline"
)

// noKey is a key that does nothing, outside a search or a menu.
const noKey = readline.CharBell

// beforeKey steers a key round readline's faults, and reports whether readline is to have it.
//
// A key that is withheld makes readline read one line further, even during an evaluation.
// So only those that pause its reading, such as Ctrl-D, may be; the others become noKey.
func (e *Editor) beforeKey(key rune) (rune, bool) {
	if key == 0 { // readline is closing
		return key, true
	}
	e.measure()
	e.feedHistory() // not sooner, so that a long history does not delay the prompt
	op := e.lines.Operation
	previous := e.previous
	line := e.line.left + e.line.right
	e.previous = key
	switch key {
	case pasteKey:
		return e.paste(<-e.input.pastes), true
	case deleteKey:
		return e.settle(), true
	case readline.CharDelete: // on an empty line it ends the input
		return key, line != "" || e.above == "" && previous != deleteKey
	case readline.CharCtrlZ: // readline would stop the parent process too
		e.suspend()
		return e.settle(), true
	case readline.CharBckSearch, readline.CharFwdSearch:
		if !op.IsSearchMode() {
			e.draft = e.line
		}
	case readline.CharBell, readline.CharInterrupt: // readline would go back by only one match
		if op.IsSearchMode() {
			return e.giveUpSearch(key), true
		}
	case readline.CharTab:
		if op.IsSearchMode() {
			return e.settle(), true
		}
	case readline.CharEnter, readline.CharCtrlJ: // an open menu would be redrawn among the answers
		if !op.IsInCompleteSelectMode() {
			op.ExitCompleteMode(false)
		}
	case readline.CharKill: // it panics in a menu
		op.ExitCompleteMode(false)
	case readline.CharTranspose: // it can take the cursor out of a short line
		if utf8.RuneCountInString(line) < 2 {
			return e.settle(), true
		}
	case readline.CharCtrlW, readline.MetaBackspace: // in the first word they erase the whole line for good
		if inFirstWord(e.line.left) {
			return readline.CharCtrlU, true
		}
	}
	return key, true
}

func inFirstWord(left string) bool {
	return !strings.ContainsFunc(strings.TrimRightFunc(left, readline.IsWordBreak), readline.IsWordBreak)
}

// afterKey makes the edit that waits, if any: only here does readline accept a line together with a cursor.
func (e *Editor) afterKey(_ []rune, _ int, key rune) (line []rune, cursor int, changed bool) {
	if key != noKey && key != readline.CharTab || e.edit == nil {
		return nil, 0, false
	}
	edited := e.edit()
	e.edit = nil
	return []rune(edited.left + edited.right), utf8.RuneCountInString(edited.left), true
}

// settle closes any search or menu, keeps the line, and returns noKey.
func (e *Editor) settle() rune {
	e.lines.Operation.ExitSearchMode(false)
	e.lines.Operation.ExitCompleteMode(false)
	e.lines.Refresh()
	return noKey
}

func (e *Editor) giveUpSearch(key rune) rune {
	if key == readline.CharInterrupt {
		e.lines.Terminal.KickRead() // its reading has paused
	}
	e.rewindHistory()
	e.edit = func() split { return e.draft }
	return e.settle()
}

func (e *Editor) suspend() {
	e.lines.Clean()
	_ = e.lines.Terminal.ExitRawMode() // if the terminal is gone, the next read says so
	e.tty.suspend()
	_ = e.lines.Terminal.EnterRawMode()
}

// paste arranges for some text to be inserted, and returns the key that readline is to have in its place.
func (e *Editor) paste(text string) rune {
	if op := e.lines.Operation; op.IsSearchMode() {
		if query := []rune(visible(text)); len(query) > 0 {
			for _, r := range query[:len(query)-1] {
				op.SearchChar(r)
			}
			return query[len(query)-1]
		}
	}
	e.edit = func() split { return e.insert(text) }
	return e.settle()
}

// insert returns the line with some text at its cursor. Of several lines, all but the last are written for good.
func (e *Editor) insert(text string) split {
	left := e.line.left + text
	right := e.line.right
	if strings.Contains(text, "\n") && e.above == "" && right == "" {
		left = e.Language.Clean(unfold(left))
	}
	end := strings.LastIndexByte(left, '\n')
	if end >= 0 {
		done := unfold(left[:end])
		written := e.prompt() + e.finishedLines(done)
		e.above += done + "\n"
		e.lines.SetPrompt(e.prompt())
		io.WriteString(e.lines, written)
	}
	return split{left[end+1:], right}
}
