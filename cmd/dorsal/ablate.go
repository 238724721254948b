package main

import (
	"context"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/text"
)

func (a *app) ablateCommand() *cobra.Command {
	var r action.AblateRequest
	var asJSON bool
	c := command{
		use: "ablate PROGRAM DATA", least: 1, most: 2,
		short:    "Score a program with each of its subtrees knocked out",
		more:     "A subtree is knocked out by putting its mean over the photo in its place.",
		examples: []string{"dorsal ablate winner.dorsal photos/test --depth 2"},
	}
	builtin.DeclareAblate(&c.params, &r)
	cmd := a.dataCommand(c, &r.Data, func(ctx context.Context, args []string) (err error) {
		r.Program, err = eval.LoadProgram(args[0])
		if err != nil {
			return err
		}
		table, err := action.Ablate(ctx, a.Env(), r)
		if err != nil {
			return err
		}
		if asJSON {
			return text.WriteJSON(a.Out, table)
		}
		return a.Show(builtin.Table{Table: table})
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
