package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/app/console"
	"dorsal/internal/base/text"
)

func (a *app) simplifyCommand() *cobra.Command {
	var r action.SimplifyRequest
	var data action.Data
	var asJSON bool
	c := command{
		use: "simplify PROGRAM [DATA]", least: 1, most: 2,
		short: "Make a program smaller",
		more: "With no DATA the result is the same on any photo.\n" +
			"With DATA it also prunes what changes nothing there, and gives the scores before and after.",
		examples: []string{"dorsal simplify ADS_TS22", "dorsal simplify winner.dorsal photos/train -o small.dorsal"},
	}
	builtin.DeclareDatasetOptions(&c.params, &data.Options)
	cmd := a.command(c, func(ctx context.Context, args []string) (err error) {
		if len(args) > 1 {
			data.Path = args[1]
		}
		if len(args) > 1 || data.Options.Images != "" || data.Options.Labels != "" {
			r.Data = &data
		}
		r.Program, err = eval.LoadProgram(args[0])
		if err != nil {
			return err
		}
		s, err := action.Simplify(ctx, a.Env(), r)
		switch {
		case s == nil:
			return err
		case asJSON:
			return cmp.Or(text.WriteJSON(a.Out, s), err)
		case r.Output != "" && err == nil:
			return a.Println(console.Simplification(s))
		}
		fmt.Fprintln(a.Err, console.Simplification(s))
		return cmp.Or(a.Show(eval.Program{Program: s.Program}), err)
	})
	cmd.Flags().StringVarP(&r.Output, "output", "o", "", "save the program to `FILE`, in place of printing it")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
