package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
)

func dataOf(args eval.Args) *dataset.Set { return args.Value("data").(eval.Dataset).Set }

// dataCommand returns a command whose argument number at is DATA. do gets the flags and the data as a built-in's arguments.
func (a *app) dataCommand(use, short string, at, most int, params []lang.Param, do func(ctx context.Context, args eval.Args, words []string) error) *cobra.Command {
	var flags options
	cmd := a.command(use, short, at, most, func(ctx context.Context, words []string) error {
		args, err := flags.args(ctx, a)
		if err == nil && len(words) == at {
			if words = append(words, ""); args.Text("images") == "" || args.Text("labels") == "" {
				return usageError{errors.New("DATA is missing: name its folder, or give both --images and --labels")}
			}
		}
		if err == nil {
			err = a.openData(ctx, words[at], args)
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
		if err := builtin.CheckOutput(lang.PictureType, output, a.inputs...); err != nil {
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

// openData reads DATA, and --test DATA if there is one, into the arguments data and test.
func (a *app) openData(ctx context.Context, where string, args eval.Args) error {
	open := func(name, where string, options eval.Args) error {
		set, err := builtin.OpenData(ctx, where, options)
		if err == nil {
			args[name], a.inputs = eval.List{eval.Dataset{Set: set}}, append(a.inputs, set.Files...)
		}
		return err
	}
	if err := open("data", where, args); err != nil || args.Text("test") == "" {
		return err
	}
	// Where the training labels lie says nothing of the test's, but their kind does.
	return open("test", args.Text("test"), eval.Args{"layout": args["layout"], "class": args["class"]})
}
