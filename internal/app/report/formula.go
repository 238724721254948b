package report

import (
	"html"
	"html/template"
	"strings"
	"unicode"
	"unicode/utf8"
)

// typeset turns the LaTeX that package notation writes into HTML. Unlike
// MathML, that needs no font of its own, and breaks across lines on a phone.
func typeset(latex string) template.HTML {
	t := typesetter{rest: latex}
	return template.HTML(t.group())
}

// signs are the commands that stand for one character.
var signs = map[string]string{
	"times":           "×",
	"cdot":            "·",
	"sigma":           "σ",
	"ge":              "≥",
	"le":              "≤",
	"backslash":       `\`,
	"approx":          "≈",
	"sim":             "~",
	"textasciicircum": "^",
}

type typesetter struct {
	rest    string
	upright bool
}

// group sets all up to a closing brace or the end.
func (t *typesetter) group() string {
	var out strings.Builder
	for t.rest != "" && t.rest[0] != '}' {
		out.WriteString(t.item())
	}
	t.next()
	return out.String()
}

func (t *typesetter) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

func (t *typesetter) item() string {
	switch r := t.next(); {
	case r == '{':
		return t.group()
	case r == '_':
		return "<sub>" + t.item() + "</sub>"
	case r == '^':
		return "<sup>" + t.item() + "</sup>"
	case r == '\\':
		return t.command()
	case r == '-' && !t.upright:
		return "−"
	case unicode.IsLetter(r) && !t.upright:
		return "<i>" + string(r) + "</i>"
	default:
		return html.EscapeString(string(r))
	}
}

func (t *typesetter) command() string {
	rest := strings.TrimLeftFunc(t.rest, func(r rune) bool { return 'a' <= r && r <= 'z' })
	name := strings.TrimSuffix(t.rest, rest)
	t.rest = rest
	switch name {
	case "":
		if r := t.next(); r != '!' { // which only tightens
			return html.EscapeString(string(r))
		}
		return ""
	case "left", "right":
		return ""
	case "mathrm", "text":
		was := t.upright
		defer func() { t.upright = was }()
		t.upright = true
		return t.item()
	case "mathcal":
		return t.item()
	case "sqrt":
		return `<span class="root">√<span>` + t.item() + "</span></span>"
	case "frac":
		return `<span class="fraction"><span>` + t.item() + "</span><span>" + t.item() + "</span></span>"
	}
	if sign, ok := signs[name]; ok {
		return sign
	}
	return name // that of a function, such as log
}
