package terminal

import (
	"image"
	"os"

	"golang.org/x/term"
)

// A window is a terminal's text area, or a part of it.
type window struct {
	columns, rows int
	cell          image.Point // a character's size in pixels
}

// measure returns the window of the first file that has one, with usual values for what is unknown.
func measure(files []*os.File) window {
	w := window{80, 24, image.Pt(10, 20)}
	for _, f := range files {
		columns, rows, err := term.GetSize(int(f.Fd()))
		if err != nil || columns < 1 || rows < 1 {
			continue
		}
		w.columns, w.rows = columns, rows
		if size := windowPixels(f); size.X >= columns && size.Y >= rows {
			w.cell = image.Pt(size.X/columns, size.Y/rows)
		}
		break
	}
	return w
}

func (w window) pixels() image.Point { return image.Pt(w.columns*w.cell.X, w.rows*w.cell.Y) }

// limit returns the side of w that a picture of the given size fills, and 0 for
// the other. Given only that one, a terminal keeps the picture's shape.
func (w window) limit(size image.Point) (columns, rows int) {
	if box := w.pixels(); size.X*box.Y > size.Y*box.X {
		return w.columns, 0
	}
	return 0, w.rows
}
