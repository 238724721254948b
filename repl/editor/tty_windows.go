package editor

import (
	"os"

	"github.com/charmbracelet/x/term"
)

// quiet has nothing to change: a console echoes only while it is being read.
func quiet(modes term.State) *term.State { return &modes }

// watchSize has no signal to watch. The next key redraws the entry.
func watchSize() (resized <-chan os.Signal, stop func()) { return nil, func() {} }

// suspend has nothing to do: there is no job control.
func (*tty) suspend() {}
