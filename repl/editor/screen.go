package editor

import (
	"io"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"dorsal/internal/text"
)

// A Style is the parameters of an SGR sequence, such as "1;32" for bold green.
type Style string

const (
	promptStyle Style = "1;32"
	hintStyle   Style = "2"
	chosenStyle Style = "7"
)

// Apply returns s in the style.
func (style Style) Apply(s string) string {
	if style == "" || s == "" {
		return s
	}
	return "\x1b[" + string(style) + "m" + s + ansi.ResetStyle
}

// A Span gives a style to the bytes Start to End of a text, the end excluded.
type Span struct {
	Start, End int
	Style      Style
}

// Styled returns a text with its styles, safe to print.
func Styled(s string, spans []Span) string {
	var out strings.Builder
	at := 0
	for _, span := range spans {
		out.WriteString(text.Lines(s[at:span.Start]) + span.Style.Apply(text.Lines(s[span.Start:span.End])))
		at = span.End
	}
	return out.String() + text.Lines(s[at:])
}

// Width returns how many columns the editor gives a line.
func Width(line string) int { return ansi.StringWidthWc(visible(line)) }

func visible(s string) string { return text.Line(strings.ReplaceAll(s, "\t", "    ")) }

// unbounded is a width at which nothing wraps.
const unbounded = math.MaxInt

// A page is rows of the screen, and the cursor's place among them.
type page struct {
	rows        []string
	row, column int
}

// layOut wraps an entry to a width.
func layOut(first, entry string, spans []Span, cursor, columns int) page {
	t := typesetter{column: len(margin)}
	t.row.WriteString(first)
	for at, c := range characters(entry + "\n") {
		for len(spans) > 0 && spans[0].End <= at {
			spans = spans[1:]
		}
		if c != "\n" && t.column+Width(c) > columns {
			t.newRow()
		}
		if at <= cursor {
			t.page.row, t.page.column = len(t.page.rows), t.column
		}
		switch {
		case c == "\n":
			t.newRow()
		case len(spans) > 0 && spans[0].Start <= at:
			t.write(c, spans[0].Style)
		default:
			t.write(c, "")
		}
	}
	return t.page
}

// A typesetter fills a page's rows, a run of one style at a time.
type typesetter struct {
	page     page
	row, run strings.Builder
	style    Style
	column   int
}

func (t *typesetter) write(c string, style Style) {
	if style != t.style {
		t.endRun()
	}
	t.run.WriteString(visible(c))
	t.style, t.column = style, t.column+Width(c)
}

func (t *typesetter) endRun() {
	t.row.WriteString(t.style.Apply(t.run.String()))
	t.run.Reset()
}

func (t *typesetter) newRow() {
	t.endRun()
	t.page.rows, t.column = append(t.page.rows, t.row.String()), len(margin)
	t.row.Reset()
	t.row.WriteString(margin)
}

// within keeps as many rows around the cursor as fit the window: what scrolls away cannot be redrawn.
func (p page) within(height int) page {
	top := max(0, min(p.row-height/2, len(p.rows)-height))
	return page{p.rows[top:min(top+height, len(p.rows))], p.row - top, p.column}
}

// A screen redraws a page in place.
type screen struct {
	out   io.Writer
	shown page
}

func (s *screen) show(p page, columns int) {
	drawing := s.erasure(columns) + strings.Join(p.rows, "\r\n") + up(len(p.rows)-1-p.row) + "\r" + ansi.CursorForward(p.column)
	io.WriteString(s.out, ansi.SetModeSynchronizedOutput+drawing+ansi.ResetModeSynchronizedOutput)
	s.shown = p
}

// release replaces the page with text that stays.
func (s *screen) release(final string, columns int) {
	io.WriteString(s.out, s.erasure(columns)+final)
	s.shown = page{}
}

func (s *screen) clear() {
	io.WriteString(s.out, ansi.CursorHomePosition+ansi.EraseEntireScreen)
	s.shown = page{}
}

// erasure removes the page, whose rows the terminal will have wrapped again if it has become narrower.
func (s *screen) erasure(columns int) string {
	above := s.shown.column / columns
	for _, row := range s.shown.rows[:s.shown.row] {
		above += 1 + (ansi.StringWidthWc(row)-1)/columns
	}
	// Erasing everything from the top left corner would make tmux copy the page into its scrollback.
	return up(above) + "\r" + ansi.EraseLineRight + ansi.CursorForward(1) + ansi.EraseScreenBelow + "\r"
}

func up(rows int) string {
	if rows == 0 {
		return ""
	}
	return ansi.CursorUp(rows)
}
