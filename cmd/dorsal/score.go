package main

import (
	"context"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/builtin"
	"dorsal/lang"
)

func (a *app) scoreCommands() []*cobra.Command { return []*cobra.Command{a.scoreCommand()} }

func (a *app) scoreCommand() *cobra.Command {
	var asJSON bool
	params := []lang.Param{builtin.HoldoutOption()}
	cmd := a.dataCommand("score PROGRAM DATA", "Measure how well programs find the targets", 1, 2, params, func(ctx context.Context, args eval.Args, words []string) error {
		programs, err := eval.Programs(words[0])
		if err != nil {
			return err
		}
		args["program"] = programList(programs)
		if args.Value("holdout") != nil {
			if args["data"][0], err = a.Builtin("test").Run(ctx, args); err != nil {
				return err
			}
		}
		table, err := a.Builtin("score").Run(ctx, args)
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(a, table)
		}
		return a.Show(table)
	})
	cmd.Long = cmd.Short + ".\nA bare file means every program in it, in order."
	cmd.ValidArgsFunction = completeProgram
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
