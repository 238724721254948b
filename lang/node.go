// Package lang defines the language: its one syntax tree, its types and
// operators, the sets that programs are made from, the checker and the printer.
// It computes no pixels.
package lang

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Kind is a kind of [Node].
type Kind uint8

const (
	SymbolNode  Kind = iota // D_x
	NumberNode              // 0.5
	StringNode              // "street.jpg"
	KeywordNode             // :seed
	ListNode                // (D_x I_m)
)

// A Node is an atom or a list. The parser, the checker, the printer, the evaluator and
// evolution all work on it. It is never changed once built, so trees share their branches.
type Node struct {
	Kind     Kind
	Text     string // an atom as written; a string without its quotes, a keyword without its colon
	Number   float64
	Items    []*Node
	Span     Span      // zero for a node that was not parsed
	Comments *Comments // nil if there are none
}

// Comments are those attached to a node, each with its semicolons. An empty one is a blank line.
type Comments struct {
	Above   []string
	Beside  string   // at the end of the node's last line
	Closing []string // after the last item of a list
}

// A File is a parsed script.
type File struct {
	Source *Source // nil if it was not parsed
	Forms  []*Node
	Tail   []string // the comments after the last form
}

// Sym returns a symbol.
func Sym(name string) *Node { return &Node{Kind: SymbolNode, Text: name} }

// Symbols returns a symbol for each name.
func Symbols(names []string) (nodes []*Node) {
	for _, name := range names {
		nodes = append(nodes, Sym(name))
	}
	return nodes
}

// Key returns a keyword.
func Key(name string) *Node { return &Node{Kind: KeywordNode, Text: name} }

// Str returns a string.
func Str(s string) *Node { return &Node{Kind: StringNode, Text: s} }

// Num returns a number, written with the fewest digits that read back the same.
func Num(v float64) *Node {
	format := byte('g')
	if v == math.Trunc(v) && math.Abs(v) <= MaxSeed {
		format = 'f'
	}
	return &Node{Kind: NumberNode, Text: strconv.FormatFloat(v, format, -1, 64), Number: v}
}

// Group returns a list of items.
func Group(items ...*Node) *Node { return &Node{Kind: ListNode, Items: items} }

// Call returns the list (name args…).
func Call(name string, args ...*Node) *Node { return Group(append([]*Node{Sym(name)}, args...)...) }

// Head returns the symbol that a list begins with, or "".
func (n *Node) Head() string {
	if len(n.Items) == 0 || n.Items[0].Kind != SymbolNode {
		return ""
	}
	return n.Items[0].Text
}

// Args returns the items of a list after the first.
func (n *Node) Args() []*Node { return n.Items[min(1, len(n.Items)):] }

// Name returns a symbol's text, or a list's head.
func (n *Node) Name() string {
	if n.Kind == SymbolNode {
		return n.Text
	}
	return n.Head()
}

// IsLiteral reports whether n is a number or a string.
func (n *Node) IsLiteral() bool { return n.Kind == NumberNode || n.Kind == StringNode }

// Commented returns a copy of n that carries the given comments.
func (n *Node) Commented(c Comments) *Node {
	commented := *n
	commented.Comments = &c
	return &commented
}

// Notes returns the node's comments.
func (n *Node) Notes() Comments {
	if n.Comments == nil {
		return Comments{}
	}
	return *n.Comments
}

// Preface returns the comment that stands directly above a form.
func (n *Node) Preface() []string {
	above := n.Notes().Above
	for i, line := range slices.Backward(above) {
		if line == "" {
			return above[i+1:]
		}
	}
	return above
}

// Equal reports whether two trees are the same but for their places and comments.
func (n *Node) Equal(other *Node) bool {
	return n.Kind == other.Kind && n.Text == other.Text && slices.EqualFunc(n.Items, other.Items, (*Node).Equal)
}

// All yields n and every node beneath it, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.visit(yield) }
}

func (n *Node) visit(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, item := range n.Items {
		if !item.visit(yield) {
			return false
		}
	}
	return true
}

// Size counts the operators and operands of an expression.
func (n *Node) Size() int {
	size := 1
	for _, arg := range n.Args() {
		size += arg.Size()
	}
	return size
}

// String returns n on one line, without comments.
func (n *Node) String() string {
	var b strings.Builder
	n.writeFlat(&b)
	return b.String()
}

func (n *Node) writeFlat(b *strings.Builder) {
	if n.Kind != ListNode {
		b.WriteString(n.atom())
		return
	}
	b.WriteByte('(')
	for i, item := range n.Items {
		if i > 0 {
			b.WriteByte(' ')
		}
		item.writeFlat(b)
	}
	b.WriteByte(')')
}

func (n *Node) atom() string {
	switch n.Kind {
	case StringNode:
		return `"` + strings.ReplaceAll(n.Text, `"`, `""`) + `"`
	case KeywordNode:
		return ":" + n.Text
	}
	return n.Text
}
