package parser

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"dorsal/internal/parallel"
)

type scriptSyntax struct {
	Items []itemSyntax `parser:"@@*"`
}

type itemSyntax struct {
	Leaf  bool         `parser:"  @Leaf"`
	Items []itemSyntax `parser:"| Open @@* Close"`
}

var grammar = sync.OnceValue(func() *participle.Parser[scriptSyntax] {
	return participle.MustBuild[scriptSyntax](participle.Lexer(tokenStream{}), participle.UseLookahead(0))
})

// parseTokens returns the nesting of balanced tokens. The builder walks it and them together.
// The grammar is slow and hungry, so a long script is given to it in pieces, on every core.
func parseTokens(tokens []Token) ([]itemSyntax, error) {
	pieces := cutBetweenForms(tokens)
	parsed := make([][]itemSyntax, len(pieces))
	err := parallel.For(context.Background(), len(pieces), func(_, i int) error {
		peeker, err := lexer.Upgrade(&tokenStream{pieces[i]})
		if err != nil {
			return err
		}
		script, err := grammar().ParseFromLexer(peeker)
		if err == nil {
			parsed[i] = script.Items
		}
		return err
	})
	return slices.Concat(parsed...), err
}

func cutBetweenForms(tokens []Token) (pieces [][]Token) {
	const enough = 1024
	depth, start := 0, 0
	for i, t := range tokens {
		switch t.Kind {
		case Open:
			depth++
		case Close:
			depth--
		}
		if depth == 0 && i-start >= enough {
			pieces, start = append(pieces, tokens[start:i+1]), i+1
		}
	}
	return append(pieces, tokens[start:])
}

// A tokenStream feeds the tokens of [Scan] to the grammar, which sees
// atoms, strings and comments alike as leaves.
type tokenStream struct{ rest []Token }

func (tokenStream) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Open": lexer.TokenType(Open), "Close": lexer.TokenType(Close), "Leaf": lexer.TokenType(Atom)}
}

func (tokenStream) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

func (s *tokenStream) Next() (lexer.Token, error) {
	if len(s.rest) == 0 {
		return lexer.Token{Type: lexer.EOF}, nil
	}
	kind := min(s.rest[0].Kind, Atom)
	s.rest = s.rest[1:]
	return lexer.Token{Type: lexer.TokenType(kind)}, nil
}
