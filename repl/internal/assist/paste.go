package assist

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dorsal/parser"
)

// Clean removes the prompts from text that was copied from a session or from the manual.
// Between the prompts of a transcript stand the answers, which go too.
func (*Assistant) Clean(entry string) string {
	if len(entry) > parser.MaxBytes {
		return entry
	}
	lines := strings.Split(entry, "\n")
	prompts := 0
	for _, line := range lines {
		if _, ok := cutPrompt(line); ok {
			prompts++
		}
	}
	var c cleaner
	for _, line := range lines {
		c.add(line, prompts)
	}
	return strings.Join(c.kept, "\n")
}

// A cleaner keeps the lines that were typed.
type cleaner struct {
	kept     []string
	depth    int
	inString bool
	prompted bool   // a prompt has begun a form
	indent   string // before the last prompt, and so before the rest of its form
	opened   bool   // the last token was an opening bracket
}

func (c *cleaner) add(line string, prompts int) {
	rest, hasPrompt := cutPrompt(line)
	switch {
	case c.inString:
	case c.depth == 0 && hasPrompt:
		c.prompted = true
		c.indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		line = rest
	case c.depth == 0 && c.prompted && line != "" && (prompts > 1 || !strings.HasPrefix(strings.TrimSpace(line), "(")):
		return
	case c.depth == 0:
	case hasPrompt && c.prompted && !c.opened && strings.HasPrefix(line, c.indent+">"): // elsewhere > is the operator
		line = rest
	default:
		line = c.continuation(line)
	}
	c.kept = append(c.kept, line)
	c.follow(line)
}

func (c *cleaner) continuation(line string) string {
	if rest, ok := cutWord(line, "…", "...", "..", ".", "...>", ">>"); ok {
		return rest
	}
	if c.prompted {
		return strings.TrimPrefix(line, c.indent+"  ")
	}
	return line
}

func (c *cleaner) follow(line string) {
	if c.inString {
		line = `"` + line
		c.inString = false
	}
	for _, t := range parser.Scan(line) {
		switch t.Kind {
		case parser.Open:
			c.depth++
		case parser.Close:
			c.depth = max(0, c.depth-1)
		case parser.Unclosed:
			c.inString = true
		case parser.Comment:
			continue
		}
		c.opened = t.Kind == parser.Open
	}
}

// cutPrompt leaves a > with nothing after it alone: that asks for the operator's help.
func cutPrompt(line string) (rest string, ok bool) {
	rest, ok = cutWord(line, ">", "dorsal>")
	return rest, ok && (rest != "" || !strings.HasSuffix(line, ">"))
}

// cutWord removes a line's first word and one space after it, if it is among the given.
func cutWord(line string, words ...string) (rest string, ok bool) {
	const enough = 80
	tokens := parser.Scan(line[:min(len(line), enough)])
	if len(tokens) == 0 || !slices.Contains(words, line[tokens[0].Start:tokens[0].End]) {
		return line, false
	}
	rest = line[tokens[0].End:]
	if r, size := utf8.DecodeRuneInString(rest); unicode.IsSpace(r) {
		rest = rest[size:]
	}
	return rest, true
}
