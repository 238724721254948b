package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
	"dorsal/lang"
)

func (a *app) explainCommand() *cobra.Command {
	var output string
	cmd := a.command("explain PROGRAM [IMAGE]", "Draw every step of a program, from band to proto-object", 1, 2, func(ctx context.Context, args []string) error {
		if output == "" && !a.Display.Pictures() {
			return usageError{errors.New("there is no terminal to draw in: name a file with -o")}
		}
		p, err := eval.LoadProgram(args[0])
		if err != nil {
			return err
		}
		if err := builtin.CheckOutput(lang.PictureType, output, args...); err != nil {
			return err
		}
		call := eval.Args{"program": {eval.Program{Program: p}}}
		for _, file := range args[1:] {
			call["image"] = eval.List{eval.String(file)}
		}
		picture, err := a.Builtin("explain").Run(ctx, call)
		switch {
		case err != nil:
			return err
		case output == "":
			return a.Show(picture)
		}
		return builtin.Save(picture, output)
	})
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the picture to `FILE`")
	cmd.ValidArgsFunction = completeProgram
	return cmd
}
