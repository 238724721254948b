package parser

import (
	"strings"

	"dorsal/lang"
)

// survey finds the first fault of syntax, in better words than the grammar's,
// and before deep nesting could overflow the stack.
func survey(src *lang.Source, tokens []Token) error {
	span := func(t Token) lang.Span { return lang.Span{Source: src, Start: t.Start, End: t.End} }
	var open []Token
	var suspect *Token // the last list still open where a line first began with a bracket
	size := 0          // of the present form
	for _, t := range tokens {
		if size++; len(open) == 0 {
			size = 1
		} else if size > maxTokens {
			return lang.Errorf(span(open[0]), "this form has more than the limit of %d atoms and brackets", maxTokens)
		}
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
			return lang.Errorf(span(t), "this string %w", ErrIncomplete).Hinted(quoteHint(src.Text[:t.Start], src.Text[t.Start:]))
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

// quoteHint guesses why the string that begins the rest of a script has no end.
func quoteHint(before, rest string) string {
	line, _, _ := strings.Cut(rest, "\n")
	switch line = before[strings.LastIndexByte(before, '\n')+1:] + line; {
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
