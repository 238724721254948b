package parser

import (
	"math"
	"slices"
	"strings"

	"dorsal/lang"
)

func (it *item) span(src *lang.Source) lang.Span {
	start := it.Pos.Offset
	if it.List != nil {
		return lang.Span{Source: src, Start: start, End: it.List.Close.Pos.Offset + 1}
	}
	return lang.Span{Source: src, Start: start, End: start + len(it.Atom) + len(it.String) + len(it.Comment)}
}

// node returns an item that is no comment as a node.
func (it *item) node(src *lang.Source) (*lang.Node, error) {
	n := &lang.Node{Span: it.span(src)}
	switch {
	case it.List != nil:
		inside := sequence{src: src, nodes: make([]*lang.Node, 0, len(it.List.Items))}
		if err := inside.add(it.List.Items); err != nil {
			return nil, err
		}
		n.Kind = lang.ListNode
		n.Items = slices.Clip(inside.nodes)
		if inside.comments != nil {
			commentsOf(n).Closing = inside.comments
		}
	case it.String != "":
		n.Kind = lang.StringNode
		n.Text = strings.ReplaceAll(it.String[1:len(it.String)-1], `""`, `"`)
	default:
		n.Kind, n.Text, n.Number = Classify(it.Atom)
		if math.IsInf(n.Number, 0) {
			return nil, lang.Errorf(n.Span, "this number is too large")
		}
	}
	return n, nil
}

// A sequence gathers the nodes of a script or a list, and attaches each comment to the node that it belongs to.
type sequence struct {
	src      *lang.Source
	topLevel bool
	nodes    []*lang.Node
	comments []string // since the last node
	end      int      // of the last item; 0 before the first
}

func (s *sequence) add(items []*item) error {
	for _, it := range items {
		lineBreaks := s.advance(it.span(s.src))
		if lineBreaks > 1 && (s.topLevel || len(s.nodes) > 1) {
			s.comments = append(s.comments, "") // a blank line
		}
		if it.Comment != "" {
			s.addComment(strings.TrimRightFunc(it.Comment, isSpace), lineBreaks)
			continue
		}
		n, err := it.node(s.src)
		if err != nil {
			return err
		}
		if s.comments != nil {
			commentsOf(n).Above = s.comments
			s.comments = nil
		}
		s.nodes = append(s.nodes, n)
	}
	return nil
}

// advance moves past an item, and returns the number of line breaks between it and the one before.
func (s *sequence) advance(item lang.Span) (lineBreaks int) {
	if s.end > 0 {
		lineBreaks = strings.Count(s.src.Text[s.end:item.Start], "\n")
	}
	s.end = item.End
	return lineBreaks
}

func (s *sequence) addComment(comment string, lineBreaks int) {
	if lineBreaks == 0 && len(s.nodes) > 0 {
		commentsOf(s.nodes[len(s.nodes)-1]).Beside = comment
	} else {
		s.comments = append(s.comments, comment)
	}
}

func commentsOf(n *lang.Node) *lang.Comments {
	if n.Comments == nil {
		n.Comments = new(lang.Comments)
	}
	return n.Comments
}
