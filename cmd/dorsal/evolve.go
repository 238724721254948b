package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/fileio"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// evolvedJSON is what evolve --json prints.
type evolvedJSON struct {
	Program     string        `json:"program"`
	Seed        uint64        `json:"seed"`
	Seconds     float64       `json:"seconds"`
	Generations int           `json:"generations"`
	Train       score.Scores  `json:"train"`
	HeldOut     *score.Scores `json:"held_out,omitempty"`
	Test        *score.Scores `json:"test,omitempty"`
	Worst       []string      `json:"worst,omitempty"`
}

func (a *app) evolveCommand() *cobra.Command {
	var output string
	var asJSON bool
	params := append(builtin.RunOptions(), builtin.RecipeOptions()...)
	cmd := a.dataCommand("evolve DATA", "Breed a program that finds the targets", 0, 1, params, func(ctx context.Context, args eval.Args, _ []string) error {
		if err := builtin.CheckOutput(lang.ProgramType, output, a.inputs...); err != nil {
			return err
		}
		if output != "" && fileio.Identity(output) == fileio.Identity(args.Text("checkpoint")) {
			return usageError{errors.New("the output and the checkpoint must be two files")}
		}
		e, err := a.evolve(ctx, args)
		if err != nil {
			return err
		}
		return a.deliver(ctx, e, output, asJSON)
	})
	cmd.Long = cmd.Short + ".\nCtrl-C, SIGTERM and --time all end the run with the best so far."
	cmd.Example = "  dorsal evolve photos/train --test photos/test -o signs.dorsal\n  dorsal evolve photos --holdout 0.3 --recipe paper --seed 2"
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the winner to `FILE`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) evolve(ctx context.Context, args eval.Args) (*builtin.Evolved, error) {
	debug.SetGCPercent(30) // the heap is mostly photos, which cost the collector nothing, so it need not double
	return a.Evolve(ctx, args)
}

// deliver saves and prints a winner. It prints it even if saving fails.
func (a *app) deliver(ctx context.Context, e *builtin.Evolved, output string, asJSON bool) (err error) {
	winner := eval.Program{Program: e.Program}
	if output != "" {
		err = builtin.Save(winner, output)
	}
	if asJSON {
		err = cmp.Or(err, printJSON(a, evolvedJSON{e.Program.Script(), e.Seed, e.Seconds, len(e.History), e.Train, e.Estimate, e.Test, e.Worst}))
	} else {
		err = cmp.Or(err, a.Show(winner))
	}
	if output != "" && err == nil {
		a.Note("saved %s", output)
	}
	return cmp.Or(err, context.Cause(ctx), e.Failure)
}

func (a *app) demoCommand() *cobra.Command {
	return a.command("demo", "Evolve a program on the built-in sample, test it, show it and save it", 0, 0, func(ctx context.Context, _ []string) error {
		return a.demo(ctx)
	})
}

func (a *app) demo(ctx context.Context) error {
	stem := "demo"
	for n := 2; exists(stem+".dorsal") || exists(stem+".png"); n++ {
		stem = fmt.Sprint("demo-", n)
	}
	if err := builtin.CheckOutput(lang.ProgramType, stem+".dorsal"); err != nil {
		return err
	}
	a.Note("Evolving a program that finds the red can among other cans and other red things.")
	sample := builtin.Sample()
	args := a.Builtin("evolve").Defaults()
	args["data"], args["name"] = eval.List{eval.Dataset{Set: sample}}, eval.List{eval.String("red-can-finder")}
	args["terms"], args["generations"] = eval.List{eval.Number(4)}, eval.List{eval.Number(12)}
	e, err := a.evolve(ctx, args)
	if err == nil {
		err = a.deliver(ctx, e, stem+".dorsal", false)
	}
	if err != nil {
		return err
	}
	args = a.Builtin("attend").Defaults()
	args["program"], args["image"] = eval.List{eval.Program{Program: e.Program}}, eval.List{eval.SampleImage(uint64(len(sample.Items)))}
	path, err := a.Builtin("attend").Run(ctx, args)
	if err != nil {
		return err
	}
	if err := cmp.Or(a.ShowPicture(path), builtin.Save(path, stem+".png")); err != nil {
		return err
	}
	a.Note("saved %s.png: where it looks in a scene that it has never seen", stem)
	a.Note("next: dorsal explain %s.dorsal -o steps.png, or dorsal for the REPL", stem)
	return nil
}
