package editor

import (
	"io"
	"os"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

// A tty is a terminal whose modes the editor sets.
type tty struct {
	in, out *os.File
	found   *term.State
}

// openTTY returns nil unless the editor can read single keys and move the cursor.
func openTTY(in, out *os.File) *tty {
	found, err := term.GetState(in.Fd())
	if err != nil || !term.IsTerminal(out.Fd()) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return &tty{in, out, found}
}

// edit has every key, Ctrl-C too, delivered as it is pressed, and pastes marked as such.
func (t *tty) edit() error {
	if _, err := term.MakeRaw(t.in.Fd()); err != nil {
		return err
	}
	_, err := io.WriteString(t.out, ansi.SetModeBracketedPaste)
	return err
}

// wait sets the modes for the time between entries, when Ctrl-C is a signal.
func (t *tty) wait() {
	_ = term.SetState(t.in.Fd(), quiet(*t.found)) // if the terminal is gone, the next read says so
}

func (t *tty) restore() error {
	io.WriteString(t.out, ansi.ResetModeBracketedPaste)
	return term.SetState(t.in.Fd(), t.found)
}

func (t *tty) size() (columns, rows int) {
	columns, rows, err := term.GetSize(t.out.Fd())
	if err != nil || columns < 1 || rows < 1 {
		return 80, 24
	}
	return columns, rows
}
