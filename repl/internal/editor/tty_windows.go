package editor

import "github.com/charmbracelet/x/term"

// quiet has nothing to change: a console echoes only while it is being read.
func quiet(modes term.State) *term.State { return &modes }

// suspend has nothing to do: there is no job control.
func (*tty) suspend() {}
