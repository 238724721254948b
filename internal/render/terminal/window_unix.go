//go:build unix

package terminal

import (
	"image"
	"os"

	"golang.org/x/sys/unix"
)

// windowPixels returns the size of f's window, or zeros where the terminal does not say.
func windowPixels(f *os.File) image.Point {
	size, err := unix.IoctlGetWinsize(int(f.Fd()), unix.TIOCGWINSZ)
	if err != nil {
		return image.Point{}
	}
	return image.Pt(int(size.Xpixel), int(size.Ypixel))
}

// enableEscapes has nothing to do: these terminals always obey escape sequences.
func enableEscapes(*os.File) bool { return true }
