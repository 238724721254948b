//go:build unix

package editor

import (
	"io"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"
)

// quiet returns modes under which what is typed ahead is neither echoed nor changed.
func quiet(modes term.State) *term.State {
	modes.Lflag &^= unix.ECHO | unix.ICANON
	modes.Iflag &^= unix.ICRNL
	modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 1, 0
	return &modes
}

// suspend hands the terminal back to the shell, until it resumes the job.
func (t *tty) suspend() {
	if t.restore() == nil && unix.Kill(0, unix.SIGTSTP) == nil {
		time.Sleep(50 * time.Millisecond) // another thread may take the signal
	}
	t.hold()
	io.WriteString(t.out, ansi.SetModeBracketedPaste)
}
