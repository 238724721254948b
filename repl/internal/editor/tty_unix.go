//go:build unix

package editor

import (
	"io"
	"os"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
)

// quietModes returns a function that sets modes under which what is typed ahead is neither echoed nor changed.
// If the terminal is gone it does nothing, and the next read says so.
func quietModes(in *os.File) (set func()) {
	fd := int(in.Fd())
	modes, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return func() {}
	}
	modes.Lflag &^= unix.ECHO | unix.ICANON
	modes.Iflag &^= unix.ICRNL
	modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 1, 0
	return func() { _ = unix.IoctlSetTermios(fd, setTermios, modes) }
}

// keys returns what is typed.
func (t *tty) keys() io.Reader { return t.in }

// suspend hands the terminal back to the shell, until it resumes the job.
func (t *tty) suspend() {
	if t.restore() == nil && unix.Kill(0, unix.SIGTSTP) == nil {
		time.Sleep(50 * time.Millisecond) // another thread may take the signal
	}
	t.hold()
	io.WriteString(t.out, ansi.SetModeBracketedPaste)
}
