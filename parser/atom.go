package parser

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"dorsal/lang"
)

var decimal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
})

var typography = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("×", "*", "÷", "/", "−", "-", "–", "-", "≥", ">=", "≤", "<=")
})

// Classify tells whether an atom, which is never empty, is a number, a keyword or a symbol.
// It reads a printed page's × ÷ − as * / -.
func Classify(atom string) (kind lang.Kind, text string, number float64) {
	if strings.ContainsFunc(atom, func(r rune) bool { return r > '~' }) {
		atom = typography().Replace(atom)
	}
	mayBeNumber := atom[0] <= '9' && atom[len(atom)-1] <= '9' // spares most symbols the regular expression
	switch {
	case len(atom) > 1 && atom[0] == ':':
		return lang.KeywordNode, atom[1:], 0
	case mayBeNumber && decimal().MatchString(atom):
		number, _ = strconv.ParseFloat(atom, 64) // out of range gives an infinity
		return lang.NumberNode, atom, number
	}
	return lang.SymbolNode, atom, 0
}
