package editor

import (
	"io"
	"os"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

// A tty is a terminal's modes between lines. During one, readline makes it raw.
type tty struct {
	in, out *os.File
	found   *term.State
}

// openTTY returns nil unless readline can read single keys and move the cursor.
func openTTY(in, out *os.File) *tty {
	found, err := term.GetState(in.Fd())
	if err != nil || !term.IsTerminal(out.Fd()) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	t := &tty{in, out, found}
	t.hold()
	return t
}

// hold keeps what is typed ahead as it is, and leaves Ctrl-C a signal.
func (t *tty) hold() {
	_ = term.SetState(t.in.Fd(), quiet(*t.found)) // if the terminal is gone, the next read says so
}

func (t *tty) restore() error {
	io.WriteString(t.out, ansi.ResetModeBracketedPaste)
	return term.SetState(t.in.Fd(), t.found)
}

func (t *tty) size() (columns, rows int) {
	columns, rows, err := term.GetSize(t.out.Fd())
	if err != nil || columns <= len(prompt) || rows < 1 { // readline hangs unless there is room after the prompt
		return 80, 24
	}
	return columns, rows
}
