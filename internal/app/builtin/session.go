// Package builtin holds the functions of the language that are not operators: those that
// read, write, score and evolve. The commands call the same functions, so both behave alike.
package builtin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/memory"
	"dorsal/internal/base/text"
	"dorsal/internal/render/terminal"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// A Session is an interpreter with every built-in, and the places that they write to.
type Session struct {
	*eval.Interpreter
	Out, Err io.Writer
	Display  terminal.Display // what Out can show
	// Columns gives the width of Err where it is a terminal, which then shows progress. It may be nil.
	Columns func() int

	Interactive bool
	score.Resources
	Args []string // of the script

	ledger   ledger
	compiled *stream.Stream
}

// NewSession returns a session that writes results to out, and notes to err.
func NewSession(out, err io.Writer) *Session {
	s := &Session{Interpreter: eval.New(), Out: out, Err: err, Resources: score.Resources{Memory: memory.Default(), Bands: stream.Bands{}}}
	s.Lends = true
	s.Add(s.Table()...)
	return s
}

// Table returns the built-ins, in the order of the manual.
func (s *Session) Table() []eval.Builtin {
	return slices.Concat(
		topic("Images", s.images()),
		topic("Attention", s.attention()),
		topic("Applications", s.applications()),
		topic("Datasets", s.datasets()),
		topic("Scores", s.scores()),
		topic("Evolution", s.evolution()),
		topic("Studies", s.studies()),
		topic("Files", s.files()),
		topic("Lists and strings", s.basics()),
	)
}

func topic(name string, builtins []eval.Builtin) []eval.Builtin {
	for i := range builtins {
		builtins[i].Topic = name
	}
	return builtins
}

type action = func(ctx context.Context, args eval.Args) (eval.Value, error)

func define(name string, result lang.Type, run action, summary, example string, params ...lang.Param) eval.Builtin {
	return eval.Builtin{Signature: lang.Signature{Name: name, Params: params, Result: result, Summary: summary, Example: example}, Run: run}
}

// parses makes of a parser the vetting of a parameter.
func parses[T any](parse func(string) (T, error)) func(string) error {
	return func(written string) error {
		_, err := parse(written)
		return err
	}
}

// Note writes a line to Err. What it quotes from the data stays text.
func (s *Session) Note(format string, args ...any) {
	fmt.Fprintln(s.Err, text.Line(fmt.Sprintf(format, args...)))
}

// RunScript checks a script and runs it, showing the value of each top-level expression.
func (s *Session) RunScript(ctx context.Context, file *lang.File) error {
	if err := cmp.Or(checkOutputs(file), checkDatasets(file)); err != nil {
		return err
	}
	return s.Run(ctx, file, s.Show)
}

// checkOutputs finds the files that a script could not save, where their names are written out.
func checkOutputs(file *lang.File) error {
	for _, form := range file.Forms {
		if form.Head() != "save" || len(form.Items) != 3 || form.Items[2].Kind != lang.StringNode {
			continue
		}
		path := eval.LocalPath(form.Items[2].Text)
		if _, err := os.Stat(filepath.Dir(path)); os.IsNotExist(err) {
			continue // save makes the folder
		}
		if err := fileio.Check(path); err != nil {
			return lang.At(form.Items[2], err)
		}
	}
	return nil
}

// checkDatasets finds the misspelt folder that would otherwise end a script after an hour's evolution.
// It looks only at what is sure to run, and only until the script could have written files.
func checkDatasets(file *lang.File) error {
	for _, form := range file.Forms {
		for n := range form.All() {
			if lang.IsDeclaration(form) || n.Head() == "if" || n.Head() == "for" {
				break
			}
			if n.Head() != "dataset" || len(n.Items) < 2 || n.Items[1].Kind != lang.StringNode || isBuiltInData(n.Items[1].Text) {
				continue
			}
			if _, err := os.Stat(eval.LocalPath(n.Items[1].Text)); err != nil {
				return lang.At(n.Items[1], fileio.Error(n.Items[1].Text, err))
			}
		}
		for n := range form.All() {
			if n.Head() == "save" || n.Head() == "import" {
				return nil
			}
		}
	}
	return nil
}

// path returns an argument that names a file or a folder.
func path(args eval.Args, name string) string { return eval.LocalPath(args.Text(name)) }
