package parser

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"dorsal/lang"
)

// A builder makes nodes of the tokens, and hangs each comment on the node that it belongs to.
type builder struct {
	src    *lang.Source
	tokens []Token // those not yet used
	end    int     // of the last one used
	err    error   // the first
}

// next uses a token, and returns it with the number of line breaks before it.
func (b *builder) next() (t Token, breaks int) {
	t, b.tokens = b.tokens[0], b.tokens[1:]
	breaks, b.end = strings.Count(b.src.Text[b.end:t.Start], "\n"), t.End
	return t, breaks
}

// items returns the nodes of a list or a script, and the comments after the last.
func (b *builder) items(syntax sequence, topLevel bool) (nodes []*lang.Node, comments []string) {
	nodes = make([]*lang.Node, 0, len(syntax.Lists)+2)
	for i := 0; len(b.tokens) > 0 && b.tokens[0].Kind != Close; i++ {
		t, breaks := b.next()
		if breaks > 1 && i > 0 && (topLevel || len(nodes) > 1) {
			comments = append(comments, "")
		}
		if t.Kind == Comment {
			comment := strings.TrimRightFunc(b.src.Text[t.Start:t.End], isSpace)
			if breaks == 0 && len(nodes) > 0 {
				notes(nodes[len(nodes)-1]).Beside = comment
			} else {
				comments = append(comments, comment)
			}
			continue
		}
		var inside sequence
		if t.Kind == Open {
			inside, syntax.Lists = syntax.Lists[0], syntax.Lists[1:]
		}
		n := b.node(t, inside)
		if comments != nil {
			notes(n).Above, comments = comments, nil
		}
		nodes = append(nodes, n)
	}
	return slices.Clip(nodes), comments
}

func notes(n *lang.Node) *lang.Comments {
	if n.Comments == nil {
		n.Comments = new(lang.Comments)
	}
	return n.Comments
}

func (b *builder) node(t Token, inside sequence) *lang.Node {
	n := &lang.Node{Span: lang.Span{Source: b.src, Start: t.Start, End: t.End}}
	switch written := b.src.Text[t.Start:t.End]; t.Kind {
	case String:
		n.Kind, n.Text = lang.StringNode, strings.ReplaceAll(written[1:len(written)-1], `""`, `"`)
	case Atom:
		if n.Kind, n.Text, n.Number = Classify(written); math.IsInf(n.Number, 0) && b.err == nil {
			b.err = lang.Errorf(n.Span, "this number is too large")
		}
	default:
		items, closing := b.items(inside, false)
		last, _ := b.next()
		if n.Kind, n.Items, n.Span.End = lang.ListNode, items, last.End; closing != nil {
			notes(n).Closing = closing
		}
	}
	return n
}

var (
	decimal    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`) })
	typography = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("×", "*", "÷", "/", "−", "-", "–", "-", "≥", ">=", "≤", "<=")
	})
)

// Classify tells whether an atom, which is never empty, is a number, a keyword or a symbol.
// It reads a printed page's × ÷ − as * / -.
func Classify(atom string) (kind lang.Kind, text string, number float64) {
	if strings.ContainsFunc(atom, func(r rune) bool { return r > '~' }) {
		atom = typography().Replace(atom)
	}
	switch last := atom[len(atom)-1]; {
	case len(atom) > 1 && atom[0] == ':':
		return lang.KeywordNode, atom[1:], 0
	case atom[0] <= '9' && last <= '9' && last >= '.' && decimal().MatchString(atom):
		number, _ = strconv.ParseFloat(atom, 64) // out of range gives an infinity
		return lang.NumberNode, atom, number
	}
	return lang.SymbolNode, atom, 0
}
