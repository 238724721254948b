// Package parser turns text into the trees of package lang.
package parser

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"dorsal/internal/text"
	"dorsal/lang"
)

const (
	// MaxBytes bounds the size of a script.
	MaxBytes = 16 << 20
	// MaxDepth bounds the nesting of brackets.
	MaxDepth = 1000
)

// ErrIncomplete marks the errors that more input could mend.
var ErrIncomplete = errors.New("is never closed")

// ParseFile reads and parses a script.
func ParseFile(path string) (*lang.File, error) {
	script, err := text.ReadFile(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return parse(&lang.Source{Name: path, Path: path, Text: script})
}

// Parse parses a script that has no file. Errors call it name.
func Parse(name, script string) (*lang.File, error) {
	if len(script) > MaxBytes {
		return nil, fmt.Errorf("%s: larger than the limit of %d MB", name, MaxBytes>>20)
	}
	return parse(&lang.Source{Name: name, Text: script})
}

var lineEnds = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("\r\n", "\n", "\r", "\n") })

func parse(src *lang.Source) (*lang.File, error) {
	src.Text = lineEnds().Replace(src.Text)
	tokens := Scan(src.Text)
	if err := survey(src, tokens); err != nil {
		return nil, err
	}
	syntax, err := parseTokens(tokens)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", src.Name, err)
	}
	b := builder{src: src, tokens: tokens}
	forms, tail := b.items(syntax.Items, true)
	return &lang.File{Forms: forms, Tail: tail}, errors.Join(b.errs...)
}

// survey finds every fault of syntax in one pass, in better words than the grammar's,
// and before deep nesting could overflow the stack.
func survey(src *lang.Source, tokens []Token) error {
	span := func(t Token) lang.Span { return lang.Span{Source: src, Start: t.Start, End: t.End} }
	var open []Token
	var suspect *Token // the last list still open where a line first began with a bracket
	for _, t := range tokens {
		switch t.Kind {
		case Open:
			if suspect == nil && len(open) > 0 && src.Text[t.Start-1] == '\n' {
				suspect = new(open[len(open)-1])
			}
			if open = append(open, t); len(open) > MaxDepth {
				return lang.Errorf(span(t), "brackets nest deeper than the limit of %d", MaxDepth)
			}
		case Close:
			if len(open) == 0 {
				return lang.Errorf(span(t), "this bracket closes nothing")
			}
			if open = open[:len(open)-1]; len(open) == 0 {
				suspect = nil
			}
		case Unclosed:
			return lang.Errorf(span(t), "this string %w", ErrIncomplete)
		case Stray:
			return stray(span(t), src.Text[t.Start:t.End])
		}
	}
	if len(open) == 0 {
		return nil
	}
	if suspect == nil {
		suspect = &open[len(open)-1]
	}
	return lang.Errorf(span(*suspect), "this bracket %w", ErrIncomplete)
}

func stray(at lang.Span, character string) error {
	if strings.Contains("[]{}", character) {
		return lang.Errorf(at, "only round brackets group things")
	}
	return lang.Errorf(at, "unexpected character %+q", character).Hinted("a script is plain text, saved as UTF-8")
}
