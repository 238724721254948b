package parser

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A TokenKind is a kind of [Token].
type TokenKind int

const (
	Open TokenKind = iota + 1
	Close
	Atom
	String
	Comment
	Unclosed // a string with no end
	Stray    // a character that has no place in a script
)

// A Token is the bytes Start to End of a text, the end excluded.
type Token struct {
	Kind       TokenKind
	Start, End int
}

// Scan returns the tokens of any text, however broken or unfinished.
func Scan(text string) []Token { return slices.Collect(scan(text)) }

func scan(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for at := skip(text, 0, isSpace); at < len(text); {
			kind, end := scanOne(text, at)
			if !yield(Token{kind, at, end}) {
				return
			}
			at = skip(text, end, isSpace)
		}
	}
}

func scanOne(text string, at int) (kind TokenKind, end int) {
	switch text[at] {
	case '(':
		return Open, at + 1
	case ')':
		return Close, at + 1
	case ';':
		return Comment, skip(text, at, func(r rune) bool { return r != '\n' })
	case '"':
		for end = at; strings.HasPrefix(text[end:], `"`); { // "" inside a string is a quote
			length := strings.IndexByte(text[end+1:], '"')
			if length < 0 {
				return Unclosed, len(text)
			}
			end += length + 2
		}
		return String, end
	}
	if end := skip(text, at, isAtomic); end > at {
		return Atom, end
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	return Stray, at + size
}

func skip(text string, at int, while func(rune) bool) int {
	for i, r := range text[at:] {
		if !while(r) {
			return at + i
		}
	}
	return len(text)
}

// isSpace takes in the invisible spaces that come with text copied from a page.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func isAtomic(r rune) bool {
	switch r {
	case '(', ')', '"', ';', '[', ']', '{', '}', utf8.RuneError:
		return false
	}
	return !isSpace(r) && !unicode.IsControl(r)
}
