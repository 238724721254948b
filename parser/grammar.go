package parser

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"dorsal/internal/base/parallel"
	"dorsal/lang"
)

// The grammar. A leaf is an atom, a string or a comment. Leaves are taken in runs,
// since a rule that is tried for each of them would cost more than all the rest.
type (
	items struct {
		Leaves []lexer.Token `parser:"@(Leaf*)"`
		Lists  []*list       `parser:"@@*"`
	}
	list struct {
		Open lexer.Token `parser:"@Open"`
		items
		Close lexer.Token   `parser:"@Close"`
		After []lexer.Token `parser:"@(Leaf*)"` // the leaves up to the next bracket
	}
)

var grammar = sync.OnceValue(func() *participle.Parser[items] {
	return participle.MustBuild[items](participle.Lexer(tokenStream{}), participle.UseLookahead(0))
})

// The grammar needs some 500 bytes for each token until it has finished. So a long
// script is given to it a batch at a time, and each batch in pieces, on every core.
const (
	batchTokens = 1 << 16
	pieceTokens = 1 << 10
)

// parseTokens returns the file that well-nested tokens make.
func parseTokens(src *lang.Source, tokens []Token) (*lang.File, error) {
	forms := sequence{src: src, topLevel: true}
	for _, batch := range cutBetweenForms(tokens, batchTokens) {
		pieces, err := parseBatch(src, batch)
		if err != nil {
			return nil, err
		}
		for _, piece := range pieces {
			if err := forms.add(piece); err != nil {
				return nil, err
			}
		}
	}
	return &lang.File{Source: src, Forms: forms.nodes, Tail: forms.comments}, nil
}

func parseBatch(src *lang.Source, tokens []Token) ([]*items, error) {
	pieces := cutBetweenForms(tokens, pieceTokens)
	parsed := make([]*items, len(pieces))
	err := parallel.For(context.Background(), len(pieces), func(_, i int) error {
		peeker, err := lexer.Upgrade(&tokenStream{src, pieces[i]})
		if err != nil {
			return err
		}
		parsed[i], err = grammar().ParseFromLexer(peeker)
		return err
	})
	return parsed, err
}

// cutBetweenForms cuts tokens into runs of whole forms. Each run but the last has at least the given length.
func cutBetweenForms(tokens []Token, length int) (runs [][]Token) {
	depth, start := 0, 0
	for i, t := range tokens {
		switch t.Kind {
		case Open:
			depth++
		case Close:
			depth--
		}
		if depth == 0 && i+1-start >= length || i+1 == len(tokens) {
			runs = append(runs, tokens[start:i+1])
			start = i + 1
		}
	}
	return runs
}

// A tokenStream feeds tokens to the grammar.
type tokenStream struct {
	src  *lang.Source
	rest []Token
}

func (tokenStream) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF":   lexer.EOF,
		"Open":  lexer.TokenType(Open),
		"Close": lexer.TokenType(Close),
		"Leaf":  lexer.TokenType(Atom),
	}
}

// Lex is never called, as the grammar is always given a lexer.
func (tokenStream) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

func (s *tokenStream) Next() (lexer.Token, error) {
	if len(s.rest) == 0 {
		return lexer.Token{Type: lexer.EOF}, nil
	}
	t := s.rest[0]
	s.rest = s.rest[1:]
	if t.Kind != Open && t.Kind != Close {
		t.Kind = Atom
	}
	return lexer.Token{
		Type:  lexer.TokenType(t.Kind),
		Value: s.src.Text[t.Start:t.End],
		Pos:   lexer.Position{Filename: s.src.Name, Offset: t.Start},
	}, nil
}
