// Package editor reads entries of one line or many from a terminal. Package readline edits each line;
// this one joins the lines, and lends readline a [Language] and a [History].
package editor

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/chzyer/readline"
)

const (
	prompt = "> "
	// margin begins an entry's later lines. It is blank, so that what is copied from the screen is a script.
	margin = "  "
	// lineBreak stands for one in a recalled entry, since readline cannot draw a real one.
	// Unicode sets it aside for such use inside a program.
	lineBreak = "\ufdd0"
)

// ErrAbandoned is the outcome of Ctrl-C.
var ErrAbandoned = errors.New("the entry was abandoned")

// A Language tells the editor about the text. Places are counted in bytes.
type Language interface {
	// Clean removes the prompts and answers that were pasted with an entry.
	Clean(entry string) string
	// Finished reports whether Enter should end the entry.
	Finished(entry string) bool
	// Indent returns the column at which to begin the line that follows some text.
	Indent(before string) int
	// Join removes the line breaks that an entry's meaning does not need.
	Join(entry string) string
	// Paint returns the entry's styles, in order. The cursor is negative if there is none.
	Paint(entry string, cursor int) []Span
	// Hint returns a line to show beneath the entry.
	Hint(entry string, cursor int) string
	// Complete returns what may replace the text from start to the cursor.
	Complete(entry string, cursor int) (start int, choices []string)
}

// Options say what an editor knows, and how it looks.
type Options struct {
	Language Language
	History  *History
	Colour   bool
}

// An Editor has the terminal to itself until it is closed.
//
// readline calls it back from a goroutine of its own, but only while Read waits for a line.
type Editor struct {
	Options
	out   io.Writer
	input *input
	tty   *tty               // nil if the terminal cannot move its cursor, and edits each line by itself
	lines *readline.Instance // likewise

	size          func() (columns, rows int)
	columns, rows int
	resized       func() // tells readline

	above    string       // the entry's earlier lines, each with its line break
	line     split        // as it was last drawn
	draft    split        // the line before the present search
	previous rune         // the last key
	edit     func() split // what to make of the line, once readline has dealt with the present key
}

// A split is a line, cut at the cursor.
type split struct{ left, right string }

func splitAt(line []rune, cursor int) split {
	return split{string(line[:cursor]), string(line[cursor:])}
}

func unfold(line string) string { return strings.ReplaceAll(line, lineBreak, "\n") }

// Open returns an editor that reads standard input, and draws on out.
func Open(out *os.File, options Options) *Editor {
	e := &Editor{Options: options, out: out, tty: openTTY(os.Stdin, out)}
	if e.tty == nil {
		e.input = newInput(os.Stdin)
	} else {
		e.start(e.tty.keys(), e.tty.size)
	}
	return e
}

func (e *Editor) start(keys io.Reader, size func() (columns, rows int)) {
	e.input = newInput(keys)
	e.size = size
	e.columns, e.rows = size()
	e.lines, _ = readline.NewEx(&readline.Config{ // it has no way to fail
		Stdin:                  io.NopCloser(e.input),
		Stdout:                 newScreen(e.out, e.Colour), // its own writer for Windows panics on true colour
		ForceUseInteractive:    true,
		EOFPrompt:              "\n",
		HistoryLimit:           math.MaxInt,
		HistorySearchFold:      true,
		DisableAutoSaveHistory: true,
		Painter:                painter{e},
		AutoComplete:           completer{e},
		Listener:               readline.FuncListener(e.afterKey),
		FuncFilterInputRune:    e.beforeKey,
		FuncGetWidth:           func() int { return e.columns },
		FuncOnWidthChanged:     func(tell func()) { e.resized = tell },
	})
	if len(e.History.entries) == 0 {
		e.rewindHistory() // giving up a search panics unless the history has a present item
	}
}

// Close leaves the terminal as it was found.
func (e *Editor) Close() error {
	if e.tty == nil {
		return nil
	}
	e.lines.Clean() // or readline erases a line some time after it is closed
	return errors.Join(e.lines.Close(), e.tty.restore())
}

// DropTypeAhead forgets the keys that have arrived and have not been read.
func (e *Editor) DropTypeAhead() { e.input.pending = "" }

// Read returns the next entry, which begins as the draft.
// Its error is [ErrAbandoned] for Ctrl-C, and [io.EOF] for Ctrl-D.
func (e *Editor) Read(ctx context.Context, draft string) (string, error) {
	e.above = ""
	e.input.ctx = ctx
	e.input.err = nil
	readLine := e.plainLine
	if e.lines != nil {
		readLine = e.editedLine
		io.WriteString(e.out, ansi.SetModeBracketedPaste)
	}
	for {
		line, err := readLine(draft)
		if err != nil {
			return "", err
		}
		typed := e.above + line
		if entry := e.Language.Clean(typed); e.Language.Finished(entry) {
			return strings.TrimRightFunc(entry, unicode.IsSpace), nil
		}
		e.above = typed + "\n"
		draft = ""
		if e.lines != nil && e.input.pending == "" { // a paste brings its own indentation
			draft = strings.Repeat(" ", e.Language.Indent(typed))
		}
	}
}

func (e *Editor) prompt() string {
	switch {
	case e.above != "":
		return margin
	case e.Colour && e.lines != nil:
		return promptStyle.Apply(prompt)
	}
	return prompt
}

func (e *Editor) editedLine(draft string) (string, error) {
	e.measure()
	e.lines.SetPrompt(e.prompt())
	line, err := e.lines.ReadlineWithDefault(draft)
	e.rewindHistory()
	if errors.Is(err, readline.ErrInterrupt) {
		err = cmp.Or(e.input.err, ErrAbandoned)
	}
	return unfold(line), err
}

func (e *Editor) plainLine(draft string) (string, error) {
	io.WriteString(e.out, e.prompt()+draft)
	line := e.input.until("\n")
	if e.input.err != nil {
		io.WriteString(e.out, "\n")
	}
	return draft + strings.TrimSuffix(line, "\r"), e.input.err
}

// measure follows the window's size. readline's own way races with its drawing, and does nothing on Windows.
func (e *Editor) measure() {
	if columns, rows := e.size(); columns != e.columns || rows != e.rows {
		e.columns, e.rows = columns, rows
		e.lines.Operation.ExitCompleteMode(false) // the menu may no longer fit
		e.resized()
	}
}

// feedHistory hands readline the entries that it has not seen.
func (e *Editor) feedHistory() {
	for _, entry := range e.History.take() {
		line := strings.ReplaceAll(e.Language.Join(entry), "\n", lineBreak)
		_ = e.lines.SaveHistory(line) // it has no file to fail on
	}
}

// rewindHistory returns to the newest item. From any other, readline saves that one and not what it is given.
func (e *Editor) rewindHistory() { _ = e.lines.SaveHistory("") }
