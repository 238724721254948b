// Package editor reads entries of one line or many from a terminal. An entry is edited,
// recalled and searched for as a whole. What the text means is left to a [Language].
package editor

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	prompt = "> "
	// margin begins an entry's later lines. It is blank, so that what is copied from the screen is a script.
	margin = "  "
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
	// Paint returns the entry's styles, in order. The cursor is negative if there is none.
	Paint(entry string, cursor int) []Span
	// Hint returns a line to show beneath the entry.
	Hint(entry string, cursor int) string
	// Complete returns what may replace the text from start to the cursor.
	Complete(entry string, cursor int) (start int, choices []Choice)
}

// An Editor has a terminal to itself until it is closed.
type Editor struct {
	Language Language
	History  *History
	Colour   bool

	tty    *tty // nil if the terminal cannot move its cursor, and edits each line by itself
	input  *input
	screen screen
	killed string // for Ctrl-Y
	session
}

// A session is what the editor knows of the present entry.
type session struct {
	buffer
	undo     []buffer
	previous key
	// At most one of these is under way.
	recall *recall
	search *search
	menu   *menu
}

// Open returns an editor that reads keys from in, and draws on out.
func Open(in, out *os.File) *Editor {
	return &Editor{History: new(History), tty: openTTY(in, out), input: newInput(in), screen: screen{out: out}}
}

// Close leaves the terminal as it was found.
func (e *Editor) Close() error {
	if e.tty == nil {
		return nil
	}
	return e.tty.restore()
}

// DropTypeAhead forgets the keys that have arrived and have not been read.
func (e *Editor) DropTypeAhead() { e.input.pending = "" }

// Read returns the next entry, which begins as the draft. Its error is [ErrAbandoned] for Ctrl-C, and [io.EOF] for Ctrl-D.
func (e *Editor) Read(ctx context.Context, draft string) (string, error) {
	e.session = session{buffer: buffer{draft, len(draft)}}
	if e.tty == nil {
		return e.readLines(ctx)
	}
	if err := e.tty.edit(); err != nil {
		return "", err
	}
	err := e.edit(ctx)
	e.tty.wait()
	e.leave(err)
	return e.text, err
}

func (e *Editor) edit(ctx context.Context) error {
	resized, stop := watchSize()
	defer stop()
	for {
		if !e.input.waiting() {
			e.draw()
		}
		k, err := e.input.next(ctx, resized)
		if err != nil {
			return err
		}
		if done, err := e.press(k); done || err != nil {
			return err
		}
	}
}

func (e *Editor) draw() {
	columns, rows := e.tty.size()
	page := e.page(e.cursor, columns-1) // terminals differ on what follows the last column
	for _, line := range e.footer(columns-1, rows/2) {
		page.rows = append(page.rows, ansi.Truncate(line, columns-1, "…"))
	}
	e.screen.show(page.within(rows), columns)
}

func (e *Editor) page(cursor, columns int) page {
	var spans []Span
	if e.Colour {
		spans = e.Language.Paint(e.text, cursor)
	}
	return layOut(e.styled(promptStyle, prompt), e.text, spans, cursor, columns)
}

func (e *Editor) footer(columns, rows int) []string {
	switch {
	case e.search != nil:
		return []string{e.search.status()}
	case e.menu != nil:
		return e.menu.lines(columns, rows, func(chosen string) string { return e.styled(chosenStyle, chosen) })
	case e.Colour:
		if hint := e.Language.Hint(e.text, e.cursor); hint != "" {
			return []string{margin + hintStyle.Apply(hint)}
		}
	}
	return nil
}

func (e *Editor) styled(style Style, s string) string {
	if e.Colour {
		return style.Apply(s)
	}
	return s
}

// leave writes the entry for good. The terminal wraps it, so that long lines are copied whole.
func (e *Editor) leave(outcome error) {
	entry := strings.Join(e.page(-1, unbounded).rows, "\n")
	if outcome == ErrAbandoned {
		entry += "^C"
	}
	columns, _ := e.tty.size()
	e.screen.release(entry+"\n", columns)
}

// readLines is Read for a terminal that only prints.
func (e *Editor) readLines(ctx context.Context) (string, error) {
	io.WriteString(e.screen.out, prompt+e.text)
	for {
		line, err := e.input.line(ctx)
		if err != nil {
			io.WriteString(e.screen.out, "\n")
			return "", err
		}
		if e.text += line; e.Language.Finished(e.Language.Clean(e.text)) {
			return e.Language.Clean(e.text), nil
		}
		e.text += "\n"
		io.WriteString(e.screen.out, margin)
	}
}
