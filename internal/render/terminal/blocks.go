package terminal

import (
	"bytes"
	"image"
	"image/color"
	"strconv"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"dorsal/internal/render/draw"
)

// writeBlocks draws two pixels with each character: the text's colour above the background's.
func writeBlocks(out *bytes.Buffer, picture image.Image, area window, profile colorprofile.Profile) {
	pixels := draw.Scale(picture, draw.Fit(picture.Bounds().Size(), area.pixels()))
	inks := inkwell{profile, map[color.RGBA]color.Color{}}
	for y := 0; y < pixels.Rect.Dy(); y += 2 {
		var upper, lower color.Color
		for x := range pixels.Rect.Dx() {
			if c := inks.nearest(pixels.RGBAAt(x, y)); c != upper {
				upper = c
				setColour(out, foreground, c)
			}
			if y+1 < pixels.Rect.Dy() {
				if c := inks.nearest(pixels.RGBAAt(x, y+1)); c != lower {
					lower = c
					setColour(out, background, c)
				}
			}
			out.WriteString("▀")
		}
		out.WriteString(ansi.ResetStyle + "\n")
	}
}

// An inkwell finds the colours that a terminal has, and remembers them because that is slow.
type inkwell struct {
	profile colorprofile.Profile
	known   map[color.RGBA]color.Color
}

func (w inkwell) nearest(c color.RGBA) color.Color {
	if w.profile == colorprofile.TrueColor {
		return c
	}
	// Such terminals' colours lie far apart, so close shades can share an answer.
	c = color.RGBA{c.R&^7 | 4, c.G&^7 | 4, c.B&^7 | 4, 0xff}
	if w.known[c] == nil {
		w.known[c] = w.profile.Convert(c)
	}
	return w.known[c]
}

// The first of the codes that set each colour.
const foreground, background = 30, 40

func setColour(out *bytes.Buffer, layer int, c color.Color) {
	switch c := c.(type) {
	case ansi.BasicColor:
		writeCodes(out, layer+int(c%8)+60*int(c/8))
	case ansi.IndexedColor:
		writeCodes(out, layer+8, 5, int(c))
	case color.RGBA:
		writeCodes(out, layer+8, 2, int(c.R), int(c.G), int(c.B))
	}
}

// writeCodes does what [ansi.Style] does without allocating, which it would for every pixel.
func writeCodes(out *bytes.Buffer, codes ...int) {
	sequence := append(out.AvailableBuffer(), "\x1b["...)
	for _, code := range codes {
		sequence = append(strconv.AppendInt(sequence, int64(code), 10), ';')
	}
	sequence[len(sequence)-1] = 'm'
	out.Write(sequence)
}
