package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/examples"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/text"
)

// unlimited as the most arguments of a command sets no bound.
const unlimited = -1

// A command describes one, for help and for the checking of its arguments.
type command struct {
	use, short  string
	more        string // lines that follow short in the command's own help
	examples    []string
	least, most int         // arguments
	params      eval.Params // which become its first flags
}

// command returns the command that calls do once the flags of its params have been stored.
func (a *app) command(c command, do func(ctx context.Context, args []string) error) *cobra.Command {
	cmd := &cobra.Command{Use: c.use, Short: c.short, Args: c.checkArgs}
	if c.more != "" {
		cmd.Long = c.short + ".\n" + c.more
	}
	if c.examples != nil {
		cmd.Example = "  " + strings.Join(c.examples, "\n  ")
	}
	if words := strings.Fields(c.use); len(words) > 1 && words[1] == "PROGRAM" {
		cmd.ValidArgsFunction = completeProgram
	}
	options := addOptions(cmd, c.params)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a.started = true
		ctx := interruptible(cmd.Context())
		for _, o := range options {
			if err := o.store(ctx, a); err != nil {
				return err
			}
		}
		return do(ctx, args)
	}
	return cmd
}

func (c command) checkArgs(cmd *cobra.Command, args []string) error {
	if len(args) < c.least {
		return fmt.Errorf("%s needs %s, and has %d", cmd.Name(), text.Count(c.least, "argument"), len(args))
	}
	if c.most != unlimited && len(args) > c.most {
		return fmt.Errorf("%s does not expect the argument %q", cmd.Name(), args[c.most])
	}
	return nil
}

// dataCommand is [app.command] where DATA follows the arguments that must be
// given. It stores DATA and the flags of a dataset in data, and do gets the other arguments.
func (a *app) dataCommand(
	c command, data *action.Data, do func(ctx context.Context, args []string) error,
) *cobra.Command {
	builtin.DeclareDatasetOptions(&c.params, &data.Options)
	return a.command(c, func(ctx context.Context, args []string) error {
		if len(args) > c.least {
			data.Path = args[c.least]
			return do(ctx, slices.Delete(args, c.least, c.least+1))
		}
		if data.Options.Images == "" || data.Options.Labels == "" {
			return usageErrorf("DATA is missing: name its folder, or give both --images and --labels")
		}
		return do(ctx, args)
	})
}

// completeProgram offers the built-in programs for a first argument. The shell falls back on files.
func completeProgram(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return append(examples.In("published"), examples.In("models")...), cobra.ShellCompDirectiveDefault
}
