package parser

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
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

// parseTokens returns the nesting of the tokens. The builder walks it and them together.
func parseTokens(tokens []Token) (*scriptSyntax, error) {
	peeker, err := lexer.Upgrade(&tokenStream{tokens})
	if err != nil {
		return nil, err
	}
	return grammar().ParseFromLexer(peeker)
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
