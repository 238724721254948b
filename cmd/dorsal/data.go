package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/eval/dataset"
	"dorsal/internal/builtin"
	"dorsal/lang"
)

func dataOf(args eval.Args) *dataset.Set { return args.Value("data").(eval.Dataset).Set }

// photosOf returns the files of the photos that the arguments data and test hold.
func photosOf(args eval.Args) (paths []string) {
	for _, data := range append(eval.Each[eval.Dataset](args, "data"), eval.Each[eval.Dataset](args, "test")...) {
		for _, item := range data.Items {
			paths = append(paths, item.Path)
		}
	}
	return paths
}

// dataCommand returns a command whose argument number at is DATA. do gets the flags and the data as a built-in's arguments.
func (a *app) dataCommand(use, short string, at, most int, params []lang.Param, do func(ctx context.Context, args eval.Args, words []string) error) *cobra.Command {
	var flags options
	cmd := a.command(use, short, at+1, most, func(ctx context.Context, words []string) error {
		args, err := flags.args(ctx, a)
		if err == nil {
			err = openData(ctx, words[at], args)
		}
		if err != nil {
			return err
		}
		return do(ctx, args, words)
	})
	flags = addOptions(cmd, params, builtin.DatasetOptions())
	return cmd
}

func (a *app) inspectCommand() *cobra.Command {
	var output string
	var asJSON bool
	cmd := a.dataCommand("inspect DATA", "Say what was understood of a folder of labelled photos", 0, 1, nil, func(ctx context.Context, args eval.Args, _ []string) error {
		if err := builtin.CheckOutput(lang.PictureType, output, photosOf(args)...); err != nil {
			return err
		}
		if output != "" {
			sheet, err := a.ContactSheet(ctx, dataOf(args))
			if err == nil {
				err = builtin.Save(sheet, output)
			}
			if err != nil {
				return err
			}
		}
		if asJSON {
			return printJSON(a, builtin.Inspect(dataOf(args)))
		}
		_, err := fmt.Fprintln(a.Out, builtin.Inspect(dataOf(args)))
		return err
	})
	cmd.Flags().StringVarP(&output, "output", "o", "", "draw a contact sheet with the labels, in `FILE`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
