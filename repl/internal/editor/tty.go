package editor

import (
	"io"
	"os"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// A tty is a terminal's modes between lines. During one, readline makes it raw.
type tty struct {
	in, out *os.File
	found   *term.State
	// hold keeps what is typed ahead as it is, and leaves Ctrl-C a signal.
	hold func()
}

// openTTY returns nil unless readline can read single keys and move the cursor.
func openTTY(in, out *os.File) *tty {
	found, err := term.GetState(int(in.Fd()))
	if err != nil || !term.IsTerminal(int(out.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	t := &tty{in, out, found, quietModes(in)}
	t.hold()
	return t
}

func (t *tty) restore() error {
	io.WriteString(t.out, ansi.ResetModeBracketedPaste)
	return term.Restore(int(t.in.Fd()), t.found)
}

func (t *tty) size() (columns, rows int) {
	columns, rows, err := term.GetSize(int(t.out.Fd()))
	if err != nil || columns <= len(prompt) || rows < 1 { // readline hangs unless there is room after the prompt
		return 80, 24
	}
	return columns, rows
}
