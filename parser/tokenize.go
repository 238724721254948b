package parser

import (
	"cmp"
	"strings"

	"dorsal/lang"
)

// tokenize returns a script's tokens, or its first fault of syntax in better words than the grammar's.
// It applies the limits as it goes, before deep nesting could overflow the stack or nodes fill the memory.
func tokenize(src *lang.Source) ([]Token, error) {
	span := func(t Token) lang.Span { return lang.Span{Source: src, Start: t.Start, End: t.End} }
	var (
		tokens    []Token
		open      []Token // the brackets that are not yet closed
		suspect   *Token  // the last of them where a line of this form first began with a bracket
		formStart int     // the index of this form's first token
		items     int     // atoms, strings, lists and comments
	)
	for t := range scan(src.Text) {
		if len(open) == 0 {
			formStart = len(tokens)
			suspect = nil
		}
		tokens = append(tokens, t)
		if t.Kind != Close {
			items++
		}
		switch {
		case len(tokens)-formStart > maxFormTokens:
			return nil, lang.Errorf(span(open[0]),
				"this form has more than the limit of %d atoms and brackets", maxFormTokens)
		case items > lang.MaxScriptItems:
			return nil, lang.Errorf(span(t),
				"by here the script has more than the limit of %d atoms, lists and comments", lang.MaxScriptItems)
		case t.Kind == Open && len(open) == MaxDepth:
			return nil, lang.Errorf(span(t), "brackets nest deeper than the limit of %d", MaxDepth)
		case t.Kind == Open:
			if suspect == nil && len(open) > 0 && src.Text[t.Start-1] == '\n' {
				suspect = new(open[len(open)-1])
			}
			open = append(open, t)
		case t.Kind == Close && len(open) == 0:
			return nil, lang.Errorf(span(t), "this bracket closes nothing")
		case t.Kind == Close:
			open = open[:len(open)-1]
		case t.Kind == Unclosed:
			hint := quoteHint(src.Text[:t.Start], src.Text[t.Start:])
			return nil, lang.Errorf(span(t), "this string %w", ErrIncomplete).Hinted(hint)
		case t.Kind == Stray:
			return nil, stray(span(t), src.Text[t.Start:t.End])
		}
	}
	if len(open) > 0 {
		return nil, lang.Errorf(span(*cmp.Or(suspect, &open[len(open)-1])), "this bracket %w", ErrIncomplete)
	}
	return tokens, nil
}

// quoteHint guesses why the string that begins the rest of a script has no end.
func quoteHint(before, rest string) string {
	after, _, _ := strings.Cut(rest, "\n")
	line := before[strings.LastIndexByte(before, '\n')+1:] + after
	switch {
	case strings.ContainsAny(line, "“”"):
		return `both its quotes must be straight: "like this"`
	case strings.Contains(line, `\"`):
		return `a quote inside a string is written "", and \ is only itself`
	}
	return ""
}

func stray(at lang.Span, character string) error {
	if strings.Contains("[]{}", character) {
		return lang.Errorf(at, "only round brackets group things")
	}
	return lang.Errorf(at, "unexpected character %+q", character).Hinted("a script is plain text, saved as UTF-8")
}
