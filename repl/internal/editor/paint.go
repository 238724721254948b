package editor

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/chzyer/readline"

	"dorsal/internal/base/text"
)

// A Style is the parameters of an SGR sequence, such as "1;32" for bold green.
type Style string

const (
	promptStyle Style = "1;32"
	hintStyle   Style = "2"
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

// lineWidth is readline's idea of [Width].
func lineWidth(line string) int { return readline.Runes{}.WidthAll([]rune(line)) }

func visible(s string) string { return text.Line(expandTabs(s)) }

func expandTabs(s string) string {
	return strings.ReplaceAll(s, "\t", strings.Repeat(" ", readline.TabWidth))
}

// A painter is a [readline.Painter].
type painter struct{ *Editor }

// Paint returns the line as it is to be drawn. readline ends it with a line break when it draws it for good.
func (p painter) Paint(line []rune, cursor int) []rune {
	if done, ok := strings.CutSuffix(string(line), "\n"); ok {
		return []rune(p.finishedLines(unfold(done)))
	}
	p.line = splitAt(line, cursor)
	left, right := unfold(p.line.left), unfold(p.line.right)
	drawing := strings.ReplaceAll(p.styled(left+right, len(p.above+left)), "\n", "↵")
	if rows := readline.SplitByLine(len(prompt), p.columns, line); rows[len(rows)-1] != "" {
		drawing += p.hint(p.above+left, right) // not after a full row, where moving would cancel the wrap
	}
	return []rune(drawing + p.stepBack())
}

func (e *Editor) finishedLines(lines string) string {
	return strings.ReplaceAll(e.styled(lines, -1), "\n", "\n"+margin) + "\n"
}

// styled colours the text that follows the entry's earlier lines.
func (e *Editor) styled(rest string, cursor int) string {
	var spans []Span
	if e.Colour {
		skip := len(e.above)
		for _, span := range e.Language.Paint(e.above+rest, cursor) {
			if span.End > skip {
				spans = append(spans, Span{max(0, span.Start-skip), span.End - skip, span.Style})
			}
		}
	}
	return expandTabs(Styled(rest, spans))
}

// hint writes on the next row and comes back. readline erases that row whenever it redraws.
func (p painter) hint(before, after string) string {
	if !p.Colour {
		return ""
	}
	hint := p.Language.Hint(before+after, len(before))
	if hint == "" {
		return ""
	}
	const down = "\x1bD" // it scrolls if it must, which would spoil a saved place
	return down + ansi.CUU1 + ansi.SaveCursor + down + "\r" +
		hintStyle.Apply(ansi.Truncate(margin+hint, p.columns-1, "…")) + ansi.RestoreCursor
}

// stepBack makes up for readline, which returns to the cursor by one column for each character, however wide.
func (p painter) stepBack() string {
	left, right := strings.ReplaceAll(p.line.left, lineBreak, " "), strings.ReplaceAll(p.line.right, lineBreak, " ")
	if Width(prompt+left+right) >= p.columns {
		return ""
	}
	return strings.Repeat("\b", max(0, Width(right)-utf8.RuneCountInString(right)))
}

// A screen passes on readline's drawing, with two of its sequences mended.
type screen struct {
	out   io.Writer
	mends *strings.Replacer
}

func newScreen(out io.Writer, colour bool) screen {
	// readline backspaces at the left edge before it goes up a row. In tmux that goes up too, and output is erased.
	mends := []string{"\b\x1b[A", "\x1b[A"}
	if !colour {
		mends = append(mends, "\x1b[30;47m", "\x1b[7m") // the menu's choice, in reverse video
	}
	return screen{out, strings.NewReplacer(mends...)}
}

func (s screen) Write(p []byte) (int, error) {
	if _, err := io.WriteString(s.out, s.mends.Replace(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
