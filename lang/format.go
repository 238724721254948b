package lang

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	lineWidth = 88
	maxIndent = 56 // beyond it, deep trees would be all margin

	longTreeName = 12 // a body that does not fit beside a longer name begins under it
)

// Format lays a script out in the one standard way, and keeps its comments.
func Format(file *File) string {
	var p printer
	for _, form := range file.Forms {
		p.lines(form.Notes().Above, 0)
		p.newline(0)
		p.item(form, 0)
	}
	p.lines(trimBlank(file.Tail), 0)
	p.newline(0)
	return p.out.String()
}

// Pretty returns one form laid out as by [Format], without the comments above it.
func Pretty(form *Node) string {
	var p printer
	p.item(form, 0)
	return p.out.String()
}

type printer struct {
	out       strings.Builder
	column    int
	margin    int  // the indentation of the line
	commented bool // the line ends in a comment
}

func (p *printer) write(s string) {
	p.out.WriteString(s)
	p.column += utf8.RuneCountInString(s)
}

func (p *printer) newline(indent int) {
	if p.out.Len() > 0 {
		p.out.WriteByte('\n')
	}
	p.column = 0
	p.margin = indent
	p.commented = false
	p.write(strings.Repeat(" ", indent))
}

// lines writes comments and blank lines, each on a line of its own.
func (p *printer) lines(comments []string, indent int) {
	for _, c := range comments {
		if c == "" {
			p.newline(0)
			continue
		}
		p.newline(indent)
		p.write(c)
		p.commented = true
	}
}

func trimBlank(comments []string) []string {
	for len(comments) > 0 && comments[len(comments)-1] == "" {
		comments = comments[:len(comments)-1]
	}
	return comments
}

// item writes a node and then the comment beside it. brackets is how many close right after it.
func (p *printer) item(n *Node, brackets int) {
	p.node(n, brackets)
	if comment := beside(n); comment != "" {
		p.write(" " + comment)
		p.commented = true
	}
}

// beside returns the comments that follow a node: a list's closing bracket goes before that of its last item.
func beside(n *Node) string {
	notes := n.Notes()
	if len(n.Items) == 0 || len(notes.Closing) > 0 {
		return notes.Beside
	}
	return strings.TrimSpace(beside(n.Items[len(n.Items)-1]) + " " + notes.Beside)
}

// room returns what is left of the given columns after n on one line. It is negative if n needs more lines.
func room(n *Node, columns int) int {
	if n.Kind != ListNode {
		return columns - utf8.RuneCountInString(n.atom())
	}
	if len(n.Notes().Closing) > 0 || n.Head() == "ads" || n.Head() == "sets" && len(n.Items) > 2 {
		return -1
	}
	columns -= 1 + max(len(n.Items), 1)
	for i, item := range n.Items {
		if columns < 0 || len(item.Notes().Above) > 0 || i > 0 && beside(n.Items[i-1]) != "" {
			return -1
		}
		columns = room(item, columns)
	}
	return columns
}

func (p *printer) node(n *Node, brackets int) {
	if n.Kind != ListNode || room(n, lineWidth-p.column-brackets) >= 0 {
		p.write(n.String())
		return
	}
	style := styleOf(n, p.column, p.margin)
	closing := n.Notes().Closing
	p.write("(")
	for i, item := range n.Items {
		p.lines(item.Notes().Above, style.indent)
		switch {
		case p.commented || len(item.Notes().Above) > 0 || i > 0 && !style.joins(n.Items, i, p.column):
			p.newline(style.indent)
		case i > 0:
			p.write(" ")
		}
		if i == len(n.Items)-1 && len(closing) == 0 {
			p.node(item, brackets+1)
		} else {
			p.item(item, 0)
		}
	}
	if len(closing) > 0 {
		p.lines(closing, style.indent)
		p.newline(style.indent)
	}
	p.write(")")
}

// A style says how a list is laid out over several lines.
type style struct {
	header  int  // how many items follow the head on its line
	options bool // options stay on that line too, while they fit
	fill    bool // so do all items
	indent  int  // of the other lines
}

func styleOf(n *Node, column, margin int) style {
	head := n.Head()
	_, isVisual := Dimension(head)
	s := style{header: 1, indent: column + 2 + utf8.RuneCountInString(head)}
	switch form := FindSpecialForm(head); {
	case form != nil:
		s = style{header: form.header, options: true, indent: column + 2}
	case head == recipeForm:
		s.indent = column + 2
	case isTreeName(head) && (hasCommentedItem(n) || len(n.Items) > 2 || len(head) > longTreeName && isVisual):
		s = style{options: true, indent: column + 2}
	case head == "+" && hasCommentedItem(n):
		s.indent = margin + 2 // sentences above the terms need the room
	case head == "":
		s = style{indent: column + 1}
	}
	s.fill = !slices.ContainsFunc(n.Items, func(item *Node) bool {
		return item.Kind == ListNode || item.Kind == KeywordNode
	})
	s.indent = min(s.indent, maxIndent)
	return s
}

func isTreeName(name string) bool {
	return strings.HasPrefix(name, TreePrefix) || strings.HasPrefix(name, EFI)
}

func hasCommentedItem(n *Node) bool {
	return slices.ContainsFunc(n.Items, func(item *Node) bool { return len(item.Notes().Above) > 0 })
}

// joins reports whether item i goes on the line of the item before it.
func (s style) joins(items []*Node, i, column int) bool {
	left := lineWidth - column - 2
	switch {
	case i <= s.header || items[i-1].Kind == KeywordNode:
		return true
	case s.fill:
		return room(items[i], left) >= 0
	case s.options && items[i].Kind == KeywordNode && i+1 < len(items):
		return room(items[i+1], room(items[i], left)-1) >= 0
	}
	return false
}
