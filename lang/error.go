package lang

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"dorsal/internal/base/text"
)

// A Source is the text of a script, with line feeds between its lines.
type Source struct {
	Name string // for messages
	Path string // of its file; "" for text that was typed or piped
	Text string

	index sync.Once
	lines []int // where each starts
}

// A Span is the bytes Start to End of a source, the end excluded.
type Span struct {
	Source     *Source
	Start, End int
}

// line returns the number of the span's first line, and that line's text before and from the span's start.
func (s Span) line() (number int, before, rest string) {
	src := s.Source
	src.index.Do(func() {
		at := 0
		for line := range strings.SplitAfterSeq(src.Text, "\n") {
			src.lines = append(src.lines, at)
			at += len(line)
		}
	})
	number, _ = slices.BinarySearch(src.lines, s.Start+1)
	end := len(src.Text)
	if number < len(src.lines) {
		end = src.lines[number] - 1
	}
	return number, src.Text[src.lines[number-1]:s.Start], src.Text[s.Start:end]
}

// String returns "file:line:column".
func (s Span) String() string {
	number, before, _ := s.line()
	return fmt.Sprintf("%s:%d:%d", text.Line(s.Source.Name), number, utf8.RuneCountInString(before)+1)
}

// excerpt returns the span's line, cut to fit, over a line of carets.
func (s Span) excerpt() string {
	const room = 60
	_, before, rest := s.line()
	marked := rest[:min(len(rest), s.End-s.Start)]
	if len(before) > room {
		before = "…" + strings.ToValidUTF8(before[len(before)-room:], "")
	}
	show := func(s string) string { return text.Line(strings.ReplaceAll(s, "\t", "    ")) }
	width := func(s string) int { return utf8.RuneCountInString(show(s)) }
	carets := strings.Repeat("^", max(1, width(abridge(marked, room))))
	return "    " + show(before+abridge(rest, room)) + "\n    " + strings.Repeat(" ", width(before)) + carets
}

// maxMessage is how many bytes of a message or a hint are shown.
const maxMessage = 2000

// abridge cuts s to about n bytes.
func abridge(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "") + "…"
}

// An Error is a fault at a place in a script.
type Error struct {
	Span Span
	Err  error
	Hint string // what to do about it
}

// Errorf returns an error at a span.
func Errorf(at Span, format string, args ...any) *Error {
	return &Error{Span: at, Err: fmt.Errorf(format, args...)}
}

// Hinted sets the hint, and returns e.
func (e *Error) Hinted(hint string) *Error {
	e.Hint = hint
	return e
}

func (e *Error) Unwrap() error { return e.Err }

// Error gives the place and the message, then the line with a caret under the fault, then the hint.
func (e *Error) Error() string {
	if inner, ok := errors.AsType[*Error](e.Err); ok && inner.Span.Source != nil && e.Span.Source != nil {
		return fmt.Sprintf("%s\nreached from %s", text.Lines(e.Err.Error()), e.Span) // as when load meets a broken file
	}
	message := text.Lines(abridge(e.Err.Error(), maxMessage))
	if e.Span.Source != nil {
		message = fmt.Sprintf("%s: %s\n%s", e.Span, message, e.Span.excerpt())
	}
	if e.Hint != "" {
		message += "\n" + text.Lines(abridge(e.Hint, maxMessage))
	}
	return message
}

// At gives err the place of n, unless it is nil or has a place already.
func At(n *Node, err error) error {
	if _, placed := err.(*Error); placed || err == nil || n == nil {
		return err
	}
	return &Error{Span: n.Span, Err: err}
}
