package terminal

import (
	"image"
	"os"

	"golang.org/x/sys/windows"
)

// windowPixels returns zeros, as a console does not tell its size in pixels.
func windowPixels(*os.File) image.Point { return image.Point{} }

// enableEscapes asks a console to obey escape sequences, and reports whether it will.
func enableEscapes(f *os.File) bool {
	var mode uint32
	console := windows.Handle(f.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
