// Package repl is the session at the terminal.
package repl

import (
	"context"
	"errors"
	"fmt"

	"github.com/chzyer/readline"

	"dorsal/internal/builtin"
	"dorsal/parser"
)

// Run reads, evaluates and shows, until the input ends.
func Run(ctx context.Context, session *builtin.Session, version string) error {
	editor, err := readline.New("> ")
	if err != nil {
		return err
	}
	defer editor.Close()
	fmt.Fprintln(session.Out, "dorsal", version)
	for line, err := editor.Readline(); err == nil; line, err = editor.Readline() {
		file, err := parser.Parse("input", line)
		if err == nil {
			err = session.RunScript(ctx, file)
		}
		if err != nil && !errors.Is(err, context.Canceled) {
			fmt.Fprintln(session.Err, err)
		}
	}
	return nil
}
