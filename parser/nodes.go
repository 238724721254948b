package parser

import (
	"math"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"dorsal/lang"
)

// A sequence gathers the nodes of a script or a list, and attaches each comment to the node that it belongs to.
type sequence struct {
	src      *lang.Source
	topLevel bool
	nodes    []*lang.Node
	comments []string // since the last node
	end      int      // of the last item; 0 before the first
}

func (s *sequence) add(all *items) error {
	if err := s.addLeaves(all.Leaves); err != nil {
		return err
	}
	for _, l := range all.Lists {
		if err := s.addList(l); err != nil {
			return err
		}
		if err := s.addLeaves(l.After); err != nil {
			return err
		}
	}
	return nil
}

func (s *sequence) addList(l *list) error {
	const usual = 3 // an operator and two arguments
	inside := sequence{src: s.src, nodes: make([]*lang.Node, 0, usual)}
	if err := inside.add(&l.items); err != nil {
		return err
	}
	n := &lang.Node{Kind: lang.ListNode, Span: s.span(l.Open, l.Close), Items: slices.Clip(inside.nodes)}
	if inside.comments != nil {
		commentsOf(n).Closing = inside.comments
	}
	s.addNode(n)
	return nil
}

func (s *sequence) addLeaves(leaves []lexer.Token) error {
	for _, leaf := range leaves {
		span, text := s.span(leaf, leaf), leaf.Value
		switch text[0] {
		case ';':
			s.addComment(span, strings.TrimRightFunc(text, isSpace))
		case '"':
			text = strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
			s.addNode(&lang.Node{Kind: lang.StringNode, Span: span, Text: text})
		default:
			n := &lang.Node{Span: span}
			n.Kind, n.Text, n.Number = Classify(text)
			if math.IsInf(n.Number, 0) {
				return lang.Errorf(span, "this number is too large")
			}
			s.addNode(n)
		}
	}
	return nil
}

func (s *sequence) span(first, last lexer.Token) lang.Span {
	return lang.Span{Source: s.src, Start: first.Pos.Offset, End: last.Pos.Offset + len(last.Value)}
}

func (s *sequence) addNode(n *lang.Node) {
	s.advance(n.Span)
	if s.comments != nil {
		commentsOf(n).Above = s.comments
		s.comments = nil
	}
	s.nodes = append(s.nodes, n)
}

func (s *sequence) addComment(span lang.Span, comment string) {
	if lineBreaks := s.advance(span); lineBreaks == 0 && len(s.nodes) > 0 {
		commentsOf(s.nodes[len(s.nodes)-1]).Beside = comment
	} else {
		s.comments = append(s.comments, comment)
	}
}

// advance moves past an item, and returns the number of line breaks between it and the one before.
func (s *sequence) advance(item lang.Span) (lineBreaks int) {
	if s.end > 0 {
		lineBreaks = strings.Count(s.src.Text[s.end:item.Start], "\n")
	}
	s.end = item.End
	if lineBreaks > 1 && (s.topLevel || len(s.nodes) > 1) {
		s.comments = append(s.comments, "") // a blank line
	}
	return lineBreaks
}

func commentsOf(n *lang.Node) *lang.Comments {
	if n.Comments == nil {
		n.Comments = new(lang.Comments)
	}
	return n.Comments
}
