package main

import (
	"cmp"
	"context"
	"runtime/debug"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/text"
	"dorsal/lang"
)

func (a *app) evolveCommand() *cobra.Command {
	var r action.EvolveRequest
	var asJSON bool
	c := command{
		use: "evolve DATA", most: 1,
		short: "Breed a program that finds the targets",
		more:  "Ctrl-C, SIGTERM and --time all end the run with the best so far.",
		examples: []string{
			"dorsal evolve photos/train --test photos/test -o signs.dorsal",
			"dorsal evolve photos --holdout 0.3 --recipe paper --seed 2",
		},
	}
	resolve := builtin.DeclareEvolve(&c.params, &r)
	cmd := a.dataCommand(c, &r.Split.Data, func(ctx context.Context, _ []string) error {
		if err := resolve(a.Scope); err != nil {
			return err
		}
		_, err := a.evolve(ctx, r, asJSON)
		return err
	})
	cmd.Flags().StringVarP(&r.Output, "output", "o", "", "save the winner to `FILE`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// evolve makes a run, and prints its winner even if something has failed since.
func (a *app) evolve(ctx context.Context, r action.EvolveRequest, asJSON bool) (*lang.Program, error) {
	debug.SetGCPercent(30) // the heap is mostly photos, which cost the collector nothing, so it need not double
	e, err := action.Evolve(ctx, a.Env(), r)
	if err != nil {
		return nil, err
	}
	a.NoteRun(e)
	if asJSON {
		err = text.WriteJSON(a.Out, e)
	} else {
		err = a.Show(eval.Program{Program: e.Program})
	}
	if e.Saved != "" {
		a.Note("saved %s", e.Saved)
	}
	if e.Failure != nil {
		a.complain(e.Failure)
		err = cmp.Or(err, errReported)
	}
	return e.Program, cmp.Or(context.Cause(ctx), err)
}
