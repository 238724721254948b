// Package builtin holds the functions of the language that are not operators: those
// that read, write, score and evolve. Each turns its arguments into the request of an action.
// The commands take their flags from the same declarations, so both ways in accept the same.
package builtin

import (
	"context"
	"io"
	"slices"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/internal/app/console"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// A Session is an interpreter with every built-in, and the console that they write to.
type Session struct {
	*eval.Interpreter
	console.Console

	Interactive bool
	Args        []string // of the script
	// ShowFigure, if it is set, takes each value that has a picture, in the place of the terminal.
	ShowFigure func(eval.Value, console.Drawer)

	compiled      *stream.Stream // the last program, kept with its buffers for the next turn of a loop
	warnedOfRange bool
}

// NewSession returns a session that writes results to out, and notes to err. Its image is a generated scene.
func NewSession(out, err io.Writer) *Session {
	s := &Session{
		Interpreter: eval.New(eval.Image{Photo: action.SamplePhoto(1)}),
		Console:     console.Console{Out: out, Err: err},
	}
	s.Add(s.Table()...)
	return s
}

// Env returns what the session's actions work with.
func (s *Session) Env() action.Env { return action.Env{Resources: s.Resources, Observe: s.Observe} }

// Table returns the built-ins, in the order of the manual.
func (s *Session) Table() []eval.Builtin {
	return slices.Concat(
		topic("Images", imageBuiltins(s)),
		topic("Attention", attentionBuiltins(s)),
		topic("Programs as data", programBuiltins(s)),
		topic("Objects", objectBuiltins(s)),
		topic("Applications", applicationBuiltins(s), defectBuiltins(s)),
		topic("Datasets", datasetBuiltins(s)),
		topic("Scores", scoreBuiltins(s), score.MetricBuiltins()),
		topic("Evolution", evolutionBuiltins(s)),
		topic("Studies", studyBuiltins(s)),
		topic("Files", fileBuiltins(s)),
		topic("Lists and strings", basicBuiltins(s)),
	)
}

func topic(name string, groups ...[]eval.Builtin) []eval.Builtin {
	builtins := slices.Concat(groups...)
	for i := range builtins {
		builtins[i].Topic = name
	}
	return builtins
}

func define(name string, result lang.Type, prepare eval.Prepare, summary, example string) eval.Builtin {
	return eval.NewBuiltin(lang.Signature{Name: name, Result: result, Summary: summary, Example: example}, prepare)
}

// with gives a session to a built-in that needs one.
func (s *Session) with(prepare func(*Session, *eval.Params) eval.Run) eval.Prepare {
	return func(p *eval.Params) eval.Run { return prepare(s, p) }
}

// parses makes of a parser the vetting of a parameter.
func parses[T any](parse func(string) (T, error)) func(string) error {
	return func(written string) error {
		_, err := parse(written)
		return err
	}
}

// RunScript checks a script and runs it, showing the value of each top-level expression.
func (s *Session) RunScript(ctx context.Context, file *lang.File) error {
	if err := checkOutputs(file); err != nil {
		return err
	}
	if err := checkDatasets(file); err != nil {
		return err
	}
	return s.Run(ctx, file, s.Show)
}
