package draw

import (
	"image"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"

	"dorsal/internal/base/text"
)

var (
	regular = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(goregular.TTF)) })
	bold    = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(gobold.TTF)) })
)

// must is for the built-in fonts, which are sound.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A typeface is a font at one size. It is not safe for concurrent use.
type typeface struct{ face font.Face }

func newTypeface(f *opentype.Font, pixels float64) typeface {
	return typeface{must(opentype.NewFace(f, &opentype.FaceOptions{Size: pixels, DPI: 72}))}
}

func (t typeface) width(s string) int { return font.MeasureString(t.face, s).Ceil() }

// write draws s with the middle of its capitals at centre.
func (t typeface) write(dst *image.RGBA, s string, centre point, c colour) {
	capitals := t.face.Metrics().CapHeight
	start := fixed.Point26_6{
		X: fixed.Int26_6(64*centre.x) - font.MeasureString(t.face, s)/2,
		Y: fixed.I((fixed.Int26_6(64*centre.y) + max(capitals, -capitals)/2).Round()),
	}
	(&font.Drawer{Dst: dst, Src: image.NewUniform(c), Face: t.face, Dot: start}).DrawString(s)
}

// label draws a user's text in the middle of r, cut to fit.
func (t typeface) label(dst *image.RGBA, s string, r image.Rectangle, c colour) {
	t.write(dst, t.cut(s, r.Dx()), middle(r), c)
}

// cut returns s as one line that the font can draw within width. It drops the
// middle, since file names tend to differ at their ends.
func (t typeface) cut(s string, width int) string {
	letters := []rune(strings.Map(t.drawable, norm.NFC.String(text.Line(s))))
	if len(letters) <= width && t.width(string(letters)) <= width {
		return string(letters)
	}
	keeping := func(n int) string { return string(letters[:n-n/2]) + "…" + string(letters[len(letters)-n/2:]) }
	kept := 0
	for kept+1 < min(len(letters), width) && t.width(keeping(kept+1)) <= width {
		kept++
	}
	return keeping(kept)
}

// drawable replaces a letter that the font lacks with a box.
func (t typeface) drawable(letter rune) rune {
	if _, ok := t.face.GlyphAdvance(letter); !ok {
		return '□'
	}
	return letter
}

// The size of a digit drawn dot by dot, for pictures too small for a font.
const digitWidth, digitHeight = 3, 5

const digitRows = "" +
	"### .#. ### ### #.# ### ### ### ### ### " +
	"#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# " +
	"#.# .#. ### ### ### ### ### ..# ### ### " +
	"#.# .#. #.. ..# ..# ..# #.# ..# #.# ..# " +
	"### ### ### ### ..# ### ### ..# ### ### "

// writeDots draws digits, a dot apart, from their top left corner.
func writeDots(dst *image.RGBA, digits string, corner image.Point, c colour) {
	const advance = digitWidth + 1
	for i, digit := range digits {
		for y := range digitHeight {
			for x, mark := range digitRows[(10*y+int(digit-'0'))*advance:][:digitWidth] {
				if mark == '#' {
					dst.Set(corner.X+i*advance+x, corner.Y+y, c)
				}
			}
		}
	}
}
