package editor

import (
	"iter"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// A buffer is a text and a place in it. Its motions return where they lead.
type buffer struct {
	text   string
	cursor int
}

func (b *buffer) set(text string) { *b = buffer{text, len(text)} }

func (b *buffer) insert(s string) {
	b.text, b.cursor = b.text[:b.cursor]+s+b.text[b.cursor:], b.cursor+len(s)
}

// cut removes the text between the cursor and a place on either side of it.
func (b *buffer) cut(to int) (removed string) {
	start, end := min(b.cursor, to), max(b.cursor, to)
	removed = b.text[start:end]
	b.text, b.cursor = b.text[:start]+b.text[end:], start
	return removed
}

func (b *buffer) lineStart() int { return strings.LastIndexByte(b.text[:b.cursor], '\n') + 1 }

func (b *buffer) lineEnd() int {
	rest, _, _ := strings.Cut(b.text[b.cursor:], "\n")
	return b.cursor + len(rest)
}

func (b *buffer) left() int {
	start, left := b.lineStart(), max(0, b.cursor-1)
	for at := range characters(b.text[start:b.cursor]) {
		left = start + at
	}
	return left
}

func (b *buffer) right() int {
	for _, c := range characters(b.text[b.cursor:]) {
		return b.cursor + len(c)
	}
	return b.cursor
}

func inWord(r rune) bool       { return !unicode.IsSpace(r) && !strings.ContainsRune(`()"/\`, r) }
func betweenWords(r rune) bool { return !inWord(r) }

func (b *buffer) wordLeft() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(b.text[:b.cursor], betweenWords), inWord))
}

func (b *buffer) wordRight() int {
	return len(b.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(b.text[b.cursor:], betweenWords), inWord))
}

// moveLine moves to the same column of the line above or below, and reports whether there is one.
func (b *buffer) moveLine(step int) bool {
	target := buffer{b.text, b.lineEnd() + 1}
	if step < 0 {
		target.cursor = b.lineStart() - 1
	}
	if target.cursor < 0 || target.cursor > len(b.text) {
		return false
	}
	left := Width(b.text[b.lineStart():b.cursor])
	b.cursor = target.lineStart()
	for _, c := range characters(b.text[b.cursor:target.lineEnd()]) {
		if left -= Width(c); left < 0 {
			break
		}
		b.cursor += len(c)
	}
	return true
}

// characters yields what a reader takes for single characters, each with its place.
func characters(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(s); {
			c, _ := ansi.FirstGraphemeCluster(s[at:], ansi.WcWidth)
			if !yield(at, c) {
				return
			}
			at += len(c)
		}
	}
}
