package assist

import (
	"dorsal/lang"
	"dorsal/parser"
	"dorsal/repl/internal/editor"
)

// The styles keep to the basic colours, which a terminal's theme suits to its background.
const (
	specialStyle  editor.Style = "1;35"
	functionStyle editor.Style = "36"
	terminalStyle editor.Style = "33"
	numberStyle   editor.Style = "35"
	stringStyle   editor.Style = "32"
	keywordStyle  editor.Style = "94"
	commentStyle  editor.Style = "2"
	matchStyle    editor.Style = "1;4"
	faultStyle    editor.Style = "1;31"
)

// Paint colours an entry, and marks the pair of brackets that the cursor touches.
func (a *Assistant) Paint(entry string, cursor int) []editor.Span {
	if len(entry) > maxAssisted {
		return nil
	}
	tokens := parser.Scan(entry)
	spans := make([]editor.Span, len(tokens))
	var open, pair []int
	for i, t := range tokens {
		isHead := i > 0 && tokens[i-1].Kind == parser.Open
		spans[i] = editor.Span{Start: t.Start, End: t.End, Style: a.style(t.Kind, entry[t.Start:t.End], isHead)}
		switch last := len(open) - 1; {
		case t.Kind == parser.Open:
			open = append(open, i)
		case t.Kind == parser.Close && last < 0, t.Kind == parser.Stray && cursor >= 0: // a usage has square brackets
			spans[i].Style = faultStyle
		case t.Kind == parser.Close:
			if pair == nil && (cursor == t.End || cursor == t.Start || cursor == tokens[open[last]].Start) {
				pair = []int{open[last], i}
			}
			open = open[:last]
		}
	}
	for _, i := range pair {
		spans[i].Style = matchStyle
	}
	return spans
}

func (a *Assistant) style(kind parser.TokenKind, written string, isHead bool) editor.Style {
	switch kind {
	case parser.String, parser.Unclosed:
		return stringStyle
	case parser.Comment:
		return commentStyle
	case parser.Atom:
		return a.atomStyle(written, isHead)
	}
	return ""
}

func (a *Assistant) atomStyle(written string, isHead bool) editor.Style {
	switch kind, name, _ := parser.Classify(written); {
	case kind == lang.NumberNode:
		return numberStyle
	case kind == lang.KeywordNode:
		return keywordStyle
	case lang.IsBand(name) || lang.IsView(name):
		return terminalStyle
	case isHead && (isSpecial(name) || isTree(name)):
		return specialStyle
	case isHead && (a.Interpreter.Scope.Function(name) != nil || a.command(name) != nil):
		return functionStyle
	}
	return ""
}

func isTree(name string) bool {
	_, isVisual := lang.Dimension(name)
	return isVisual || name == lang.EFI || lang.IsPixelTree(name)
}
