// Package parser turns text into the trees of package lang.
package parser

import (
	"errors"
	"fmt"
	"strings"

	"dorsal/internal/base/text"
	"dorsal/lang"
)

const (
	// MaxBytes bounds the size of a script.
	MaxBytes = lang.MaxScriptBytes
	// MaxDepth bounds the nesting of brackets.
	MaxDepth = 1000
	// maxFormTokens bounds the atoms, brackets and comments of one top-level form.
	maxFormTokens = 1_000_000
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

func parse(src *lang.Source) (*lang.File, error) {
	src.Text = strings.ReplaceAll(strings.ReplaceAll(src.Text, "\r\n", "\n"), "\r", "\n")
	tokens, err := tokenize(src)
	if err != nil {
		return nil, err
	}
	return parseTokens(src, tokens)
}
