package editor

import (
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// quietModes has nothing to change: a console echoes only while it is being read.
func quietModes(*os.File) (set func()) { return func() {} }

// suspend has nothing to do: there is no job control.
func (*tty) suspend() {}

// keys returns what is typed.
func (t *tty) keys() io.Reader { return &console{next: t.nextKeyEvent} }

var readConsoleInput = windows.NewLazySystemDLL("kernel32.dll").NewProc("ReadConsoleInputW")

// nextKeyEvent passes over the events of the mouse and the window.
func (t *tty) nextKeyEvent() (keyEvent, error) {
	for {
		var record struct { // an INPUT_RECORD, of which no other kind is larger
			kind uint16
			key  keyEvent
		}
		var count uint32
		ok, _, err := readConsoleInput.Call(
			t.in.Fd(), uintptr(unsafe.Pointer(&record)), 1, uintptr(unsafe.Pointer(&count)))
		if ok == 0 {
			return keyEvent{}, err
		}
		if count == 1 && record.kind == windows.KEY_EVENT {
			return record.key, nil
		}
	}
}
