package action

import (
	"context"
	"errors"
	"fmt"
	"os"

	"dorsal/evolve/recipe"
	"dorsal/internal/app/study"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
)

// A Runner is who carries out the runs of an experiment.
type Runner string

const (
	Here        Runner = ""
	Slurm       Runner = "slurm"
	SlurmDryRun Runner = "slurm-dry-run" // nobody: the scripts are returned, and nothing is written
	Workers     Runner = "workers"       // which the user starts
)

// An ExperimentRequest asks for many runs in a folder, or for those that it still lacks.
type ExperimentRequest struct {
	Split   Split
	Folder  string
	Recipes []recipe.Recipe
	Runs    int    // of each recipe
	Seed    uint64 // of run 1
	By      Runner
	Sbatch  []string // options for sbatch

	ImpliedBy string // as in an [EvolveRequest]
}

// An ExperimentResult is what came of it. Which fields are set depends on the runner.
type ExperimentResult struct {
	By      Runner
	Folder  string
	Runs    int // of each recipe
	Missing int // the runs that were still to do

	Report             *ReportResult // Here
	Scripts            []string      // SlurmDryRun
	RunsJob, ReportJob string        // Slurm; there is no job for the runs if all are finished
}

// Experiment sets the folder up, and does the runs or hands them over.
func Experiment(ctx context.Context, env Env, r ExperimentRequest) (*ExperimentResult, error) {
	cluster, err := r.cluster(env)
	if err != nil {
		return nil, err
	}
	env.noteImplied(r.ImpliedBy)
	st, err := r.prepare(ctx, env)
	if err != nil {
		return nil, err
	}
	tasks := st.Missing(1, r.Runs)
	result := &ExperimentResult{By: r.By, Folder: st.Folder, Runs: r.Runs, Missing: len(tasks)}
	if cluster != nil {
		return result, result.submit(ctx, *cluster, st, tasks)
	}
	if err := st.Save(); err != nil {
		return nil, err
	}
	if all := r.Runs * len(st.Recipes); len(tasks) < all {
		env.emit(StudyOpened{Folder: st.Folder, Finished: all - len(tasks), Runs: all})
	}
	if r.By == Workers {
		return result, nil
	}
	failures := carryOut(ctx, env, st, tasks)
	if ctx.Err() != nil {
		env.emit(StudyInterrupted{})
		return nil, context.Cause(ctx)
	}
	result.Report, err = writeReport(ctx, env, st)
	if err == nil && failures != nil {
		err = fmt.Errorf("%s failed; the report has the rest", text.Count(len(failures), "run"))
	}
	return result, err
}

func (r ExperimentRequest) prepare(ctx context.Context, env Env) (_ *study.Study, err error) {
	switch {
	case r.Folder == "":
		return nil, errors.New("an experiment needs the name of a folder")
	case len(r.Recipes) == 0:
		return nil, errors.New("an experiment needs at least one recipe")
	}
	e := study.Experiment{Recipes: r.Recipes, Seed: r.Seed, Runs: r.Runs, Version: Version()}
	e.Bands = env.Bands
	e.Train, e.Test, err = r.Split.open(ctx, env)
	if err != nil {
		return nil, err
	}
	if e.Test == nil {
		return nil, errors.New("an experiment needs photos to test on: give --test DATA, or --holdout 0.3")
	}
	for i := range e.Recipes {
		if err := suitToLabels(&e.Recipes[i], e.Train); err != nil {
			return nil, err
		}
	}
	for _, set := range []*dataset.Set{e.Train, e.Test} {
		if _, err := score.NewScorer(set, env.Resources); err != nil {
			return nil, err
		}
	}
	return study.Prepare(ctx, r.Folder, e)
}

// cluster returns how the runs are handed to Slurm, or nil if they are not.
func (r ExperimentRequest) cluster(env Env) (*study.Slurm, error) {
	if r.By != Slurm && r.By != SlurmDryRun {
		if r.Sbatch != nil {
			return nil, errors.New("options for sbatch need :by slurm")
		}
		return nil, nil
	}
	if r.By == Slurm && fileio.IsConfined() {
		return nil, errors.New("the workbench submits no jobs; run this in a terminal")
	}
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	c := &study.Slurm{Program: program, Memory: env.Memory.Size(), Options: r.Sbatch}
	return c, c.Check()
}

func (r *ExperimentResult) submit(ctx context.Context, cluster study.Slurm, st *study.Study, tasks []study.Task) error {
	scripts, err := cluster.Plan(st, tasks)
	if err != nil {
		return err
	}
	if r.By == SlurmDryRun {
		r.Scripts = []string{scripts.Runs, scripts.Report}
		return nil
	}
	if err := st.Save(); err != nil {
		return err
	}
	r.RunsJob, r.ReportJob, err = scripts.Submit(ctx)
	return err
}

// A WorkRequest asks for one run of each recipe of an experiment.
type WorkRequest struct {
	Folder string
	Number int // from 1
}

// Work carries out those of the runs that are not finished, and returns how many that were.
func Work(ctx context.Context, env Env, r WorkRequest) (int, error) {
	st, err := study.Open(r.Folder)
	if err != nil {
		return 0, err
	}
	if r.Number > st.Runs {
		return 0, fmt.Errorf("%s has %s, so there is no run %d", r.Folder, text.Count(st.Runs, "run"), r.Number)
	}
	tasks := st.Missing(r.Number, r.Number)
	failures := carryOut(ctx, env, st, tasks)
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	return len(tasks), errors.Join(failures...)
}

// carryOut goes on after a run has failed, since the others may not.
func carryOut(ctx context.Context, env Env, st *study.Study, tasks []study.Task) (failures []error) {
	if len(tasks) > 0 && st.Version != Version() {
		env.warn("%s was begun by dorsal %s, and this is %s, whose runs may differ", st.Folder, st.Version, Version())
	}
	worker := study.Worker{Study: st, Generator: regenerate, Memory: env.Memory, Name: DefaultName, Version: Version()}
	for i, task := range tasks {
		if ctx.Err() != nil {
			break
		}
		begun := false
		run, err := worker.Do(ctx, task, func(status recipe.Status) {
			if !begun && status.Number > 1 {
				env.emit(RunResumed{Task: task, Generation: status.Number})
			}
			begun = true
			done := (float64(i) + status.Done) / float64(len(tasks))
			env.emit(StudyGeneration{Task: task, Status: status, Done: done})
		})
		env.emit(EvolutionEnded{})
		if lapse, ok := errors.AsType[*recipe.CheckpointError](err); ok && ctx.Err() != nil {
			env.warn("%s: %v", task, lapse)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s failed: %w", task, err))
			continue
		}
		if run.CheckpointError != nil {
			env.warn("%s: %v", task, run.CheckpointError)
		}
		env.emit(RunFinished{Run: run})
	}
	return failures
}
