// Package terminal shows pictures among a terminal's text.
package terminal

import (
	"bytes"
	"fmt"
	"image"
	"io"
	"os"

	"github.com/charmbracelet/colorprofile"
)

// A protocol is a way to send a picture.
type protocol int

const (
	none protocol = iota
	blocks
	kitty
	iterm2
)

// A Display is what a terminal can show. The zero Display shows only plain text.
type Display struct {
	protocol protocol
	colours  colorprofile.Profile // of half blocks
	colour   bool                 // whether text may be coloured
	large    bool
	files    []*os.File // asked in turn for the window's size
	mistake  error      // in DORSAL_PICTURES
}

// Pictures reports whether Show shows anything.
func (d Display) Pictures() bool { return d.protocol != none }

// Colour reports whether text may be coloured.
func (d Display) Colour() bool { return d.colour }

// Large returns a display whose pictures fill the window, and not half of its height.
func (d Display) Large() Display {
	d.large = true
	return d
}

// Box returns the most pixels that a picture can show at the window's present
// size. Show shrinks what is larger, but drawing to fit is quicker and sharper.
func (d Display) Box() image.Point { return d.area().pixels() }

// area returns the part of the window that a picture may take.
func (d Display) area() window {
	w := measure(d.files)
	// Some terminals wrap after the last column, and the prompt needs a line.
	w.columns = max(1, w.columns-1)
	if d.large {
		w.rows = max(1, w.rows-2)
	} else {
		w.rows = max(1, w.rows/2)
	}
	if d.protocol == blocks {
		w.cell = image.Pt(1, 2)
	}
	return w
}

// Show writes picture, fitted to the window, in one call to w. It starts at
// the cursor, which should begin a line, and leaves it on the line below.
func (d Display) Show(w io.Writer, picture image.Image) error {
	if !d.Pictures() || picture.Bounds().Empty() {
		return nil
	}
	var out bytes.Buffer
	if err := d.encode(&out, picture); err != nil {
		return fmt.Errorf("cannot show the picture: %w", err)
	}
	_, err := out.WriteTo(w)
	return err
}

func (d Display) encode(out *bytes.Buffer, picture image.Image) error {
	switch area := d.area(); {
	case d.mistake != nil:
		return d.mistake
	case d.protocol == kitty:
		return writeKitty(out, picture, area)
	case d.protocol == iterm2:
		return writeITerm2(out, picture, area)
	default:
		writeBlocks(out, picture, area, d.colours)
		return nil
	}
}
