package main

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/app/console"
)

func (a *app) experimentCommand() *cobra.Command {
	var r action.ExperimentRequest
	var slurm, dryRun, prepare bool
	c := command{
		use: "experiment DATA -o FOLDER", most: 1,
		short: "Carry out many runs, here or on Slurm, and write their report",
		more:  "The same command again does only what is missing. Give --recipe several times to compare recipes.",
		examples: []string{
			"dorsal experiment photos/train --test photos/test --recipe paper --recipe terms -o study",
			`dorsal experiment photos --holdout 0.3 -o study --slurm --sbatch="--time=30 --cpus-per-task=4"`,
		},
	}
	resolve := builtin.DeclareExperiment(&c.params, &r)
	cmd := a.dataCommand(c, &r.Split.Data, func(ctx context.Context, _ []string) error {
		switch {
		case r.Folder == "":
			return usageErrorf("experiment needs a folder: give -o FOLDER")
		case !slurm && (dryRun || r.Sbatch != nil):
			return usageErrorf("--dry-run and --sbatch go with --slurm")
		case dryRun:
			r.By = action.SlurmDryRun
		case slurm:
			r.By = action.Slurm
		case prepare:
			r.By = action.Workers
		}
		if err := resolve(a.Scope); err != nil {
			return err
		}
		result, err := action.Experiment(ctx, a.Env(), r)
		if err != nil {
			return err
		}
		return a.Println(console.Experiment(result))
	})
	flags := cmd.Flags()
	flags.StringVarP(&r.Folder, "output", "o", "", "keep the experiment in `FOLDER`")
	flags.BoolVar(&slurm, "slurm", false, "submit the missing runs as a job array, and the report after them")
	flags.StringArrayVar(&r.Sbatch, "sbatch", nil, "pass `OPTIONS` to sbatch")
	flags.BoolVar(&dryRun, "dry-run", false, "print the job scripts, and write and submit nothing")
	flags.BoolVar(&prepare, "prepare", false, "only set the folder up, for dorsal worker")
	cmd.MarkFlagsMutuallyExclusive("slurm", "prepare")
	return cmd
}

func (a *app) reportCommand() *cobra.Command {
	c := command{
		use: "report FOLDER", least: 1, most: 1,
		short: "Write an experiment's report from the runs that it holds",
	}
	return a.command(c, func(ctx context.Context, args []string) error {
		result, err := action.Report(ctx, a.Env(), args[0])
		if err != nil {
			return err
		}
		return a.Println(console.Report(result))
	})
}

func (a *app) workerCommand() *cobra.Command {
	c := command{
		use: "worker FOLDER K", least: 2, most: 2,
		short: "Do run K of an experiment, for a scheduler to call",
		more: "It does that run of each recipe, from its checkpoint if it has one. " +
			"Any number of workers may share a folder.",
		examples: []string{
			"dorsal experiment photos --holdout 0.3 -o study --prepare",
			"seq 30 | parallel dorsal worker study {} --workers 1",
			"dorsal report study",
		},
	}
	return a.command(c, func(ctx context.Context, args []string) error {
		number, err := strconv.Atoi(args[1])
		if err != nil || number < 1 {
			return usageErrorf("runs are numbered from 1, so K cannot be %q", args[1])
		}
		done, err := action.Work(ctx, a.Env(), action.WorkRequest{Folder: args[0], Number: number})
		if err == nil && done == 0 {
			a.Note("run %d is finished already", number)
		}
		return err
	})
}
