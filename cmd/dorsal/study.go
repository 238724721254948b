package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
)

func (a *app) studyCommands() []*cobra.Command {
	return []*cobra.Command{a.experimentCommand(), a.reportCommand(), a.workerCommand()}
}

func (a *app) experimentCommand() *cobra.Command {
	var folder string
	var slurm, dryRun, prepare bool
	var sbatch []string
	cmd := a.dataCommand("experiment DATA -o FOLDER", "Carry out many runs, here or on Slurm, and write their report", 0, 1, builtin.ExperimentOptions(), func(ctx context.Context, args eval.Args, _ []string) error {
		args["folder"] = eval.List{eval.String(folder)}
		for _, option := range sbatch {
			args["sbatch"] = append(args["sbatch"], eval.String(option))
		}
		switch {
		case dryRun:
			args["by"] = eval.List{eval.String(builtin.BySlurmDryRun)}
		case slurm:
			args["by"] = eval.List{eval.String(builtin.BySlurm)}
		case prepare:
			args["by"] = eval.List{eval.String(builtin.ByWorkers)}
		}
		return a.showStudy(ctx, "experiment", args)
	})
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if folder == "" {
			return errors.New("experiment needs a folder: give -o FOLDER")
		}
		if !slurm && (dryRun || sbatch != nil) {
			return errors.New("--dry-run and --sbatch go with --slurm")
		}
		return nil
	}
	cmd.Long = cmd.Short + ".\nThe same command again does only what is missing. Give --recipe several times to compare recipes."
	cmd.Example = `  dorsal experiment photos/train --test photos/test --recipe paper --recipe terms -o study
  dorsal experiment photos --holdout 0.3 -o study --slurm --sbatch="--time=30 --cpus-per-task=4"`
	cmd.Flags().StringVarP(&folder, "output", "o", "", "keep the experiment in `FOLDER`")
	cmd.Flags().BoolVar(&slurm, "slurm", false, "submit the missing runs as a job array, and the report after them")
	cmd.Flags().StringArrayVar(&sbatch, "sbatch", nil, "pass `OPTIONS` to sbatch")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the job scripts, and write and submit nothing")
	cmd.Flags().BoolVar(&prepare, "prepare", false, "only set the folder up, for dorsal worker")
	cmd.MarkFlagsMutuallyExclusive("slurm", "prepare")
	return cmd
}

func (a *app) reportCommand() *cobra.Command {
	return a.command("report FOLDER", "Write an experiment's report from the runs that it holds", 1, 1, func(ctx context.Context, words []string) error {
		return a.showStudy(ctx, "report", eval.Args{"folder": eval.List{eval.String(words[0])}})
	})
}

func (a *app) showStudy(ctx context.Context, name string, args eval.Args) error {
	summary, err := a.Builtin(name).Run(ctx, args)
	if err != nil {
		return err
	}
	return a.Show(summary)
}

func (a *app) workerCommand() *cobra.Command {
	cmd := a.command("worker FOLDER K", "Do run K of an experiment, for a scheduler to call", 2, 2, func(ctx context.Context, words []string) error {
		number, err := strconv.Atoi(words[1])
		if err != nil || number < 1 {
			return usageError{fmt.Errorf("runs are numbered from 1, so K cannot be %q", words[1])}
		}
		return a.Work(ctx, words[0], number)
	})
	cmd.Long = cmd.Short + ".\nIt does that run of each recipe, from its checkpoint if it has one. Any number of workers may share a folder."
	cmd.Example = "  dorsal experiment photos --holdout 0.3 -o study --prepare\n  seq 30 | parallel dorsal worker study {} --workers 1\n  dorsal report study"
	return cmd
}
