package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/text"
)

func (a *app) fitCommand() *cobra.Command {
	var r action.FitRequest
	var asJSON bool
	c := command{
		use: "fit PROGRAM DATA", least: 1, most: 2,
		short:    "Give an edited or hand-written program new weights and a calibration",
		examples: []string{"dorsal fit edited.dorsal photos/train --test photos/test -o fitted.dorsal"},
	}
	builtin.DeclareFit(&c.params, &r)
	cmd := a.dataCommand(c, &r.Split.Data, func(ctx context.Context, args []string) (err error) {
		r.Program, err = eval.LoadProgram(args[0])
		if err != nil {
			return err
		}
		result, err := action.Fit(ctx, a.Env(), r)
		if result == nil {
			return err
		}
		if asJSON {
			return cmp.Or(err, text.WriteJSON(a.Out, result))
		}
		a.NoteFit(result)
		return cmp.Or(err, a.Show(eval.Program{Program: result.Program}))
	})
	cmd.Flags().StringVarP(&r.Output, "output", "o", "", "save the fitted program to `FILE`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
