package parser

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"dorsal/internal/base/parallel"
)

// A sequence is a script, or what stands between two brackets. Capturing its leaves would double the grammar's time.
type sequence struct {
	Lists []sequence `parser:"Leaves? (Open @@ Close Leaves?)*"`
}

var grammar = sync.OnceValue(func() *participle.Parser[sequence] {
	return participle.MustBuild[sequence](participle.Lexer(tokenStream{}), participle.UseLookahead(0))
})

// parseTokens returns the nesting of balanced tokens. The builder walks it and them together.
// The grammar is slow and hungry, so a long script is given to it in pieces, on every core.
func parseTokens(tokens []Token) (sequence, error) {
	pieces := cutBetweenForms(tokens)
	parsed := make([][]sequence, len(pieces))
	err := parallel.For(context.Background(), len(pieces), func(_, i int) error {
		peeker, err := lexer.Upgrade(&tokenStream{pieces[i]})
		if err != nil {
			return err
		}
		script, err := grammar().ParseFromLexer(peeker)
		if err == nil {
			parsed[i] = script.Lists
		}
		return err
	})
	return sequence{slices.Concat(parsed...)}, err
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
// a run of atoms, strings and comments as one token.
type tokenStream struct{ rest []Token }

func (tokenStream) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Open": lexer.TokenType(Open), "Close": lexer.TokenType(Close), "Leaves": lexer.TokenType(Atom)}
}

func (tokenStream) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

func (s *tokenStream) Next() (lexer.Token, error) {
	if len(s.rest) == 0 {
		return lexer.Token{Type: lexer.EOF}, nil
	}
	kind := min(s.rest[0].Kind, Atom)
	s.rest = s.rest[1:]
	for kind == Atom && len(s.rest) > 0 && s.rest[0].Kind >= Atom {
		s.rest = s.rest[1:]
	}
	return lexer.Token{Type: lexer.TokenType(kind)}, nil
}
