package study

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/memory"
	"dorsal/internal/scoring/score"
)

// The files of a run's own folder.
const (
	runFile        = "run.json" // the run is finished once this is there
	winnerFile     = "winner.dorsal"
	checkpointFile = "checkpoint.json"
	failureFile    = "failure.log"
)

// A Task is one run of one recipe.
type Task struct {
	Recipe string
	Number int // from 1
}

func (t Task) String() string { return fmt.Sprintf("run %d of %s", t.Number, t.Recipe) }

// Path returns the place of a file in the run's own folder, beneath the study's.
func (t Task) Path(file string) string {
	return filepath.Join("runs", Slug(t.Recipe), fmt.Sprintf("%03d", t.Number), file)
}

// Missing returns the runs from first to last that are not finished, recipe by recipe.
func (s *Study) Missing(first, last int) (tasks []Task) {
	for _, r := range s.Recipes {
		for number := first; number <= last; number++ {
			t := Task{Recipe: r.Name, Number: number}
			if _, err := s.readRun(t); err != nil {
				tasks = append(tasks, t)
			}
		}
	}
	return tasks
}

// A Worker carries out runs, one after another. They share decoded images and cached maps.
type Worker struct {
	Study     *Study
	Generator Generator
	Memory    *memory.Budget
	Name      string // of each winner
	Version   string // of dorsal

	train, test *score.Scorer
}

// Do carries out a run, from its checkpoint if it has one. A failure is kept in the run's folder.
//
// A checkpoint that cannot be written is no failure: see the run's CheckpointError.
// If such a run is interrupted, the error has that cause too.
func (w *Worker) Do(ctx context.Context, t Task, progress func(recipe.Status)) (*Run, error) {
	path := func(file string) string { return w.Study.path(t.Path(file)) }
	if err := fileio.MakeFolder(path("")); err != nil {
		return nil, err
	}
	run, err := w.evolve(ctx, t, progress)
	if err == nil {
		err = w.Study.saveRun(run)
	}
	if err != nil && ctx.Err() != nil {
		return nil, err
	}
	if err != nil {
		return nil, errors.Join(err, replace(path(failureFile), fileio.String(err.Error()+"\n")))
	}
	// Nothing reads these once the run is finished, so it does no harm if they stay.
	_ = os.Remove(path(checkpointFile))
	_ = os.Remove(path(failureFile))
	return run, nil
}

func (s *Study) saveRun(run *Run) error {
	if err := WriteFile(s.path(run.Path(winnerFile)), run.Script); err != nil {
		return err
	}
	for _, record := range run.Result.Recipe.Records.Files() {
		if err := fileio.Write(s.path(run.Path(record.File)), record.Of(run.Result)); err != nil {
			return err
		}
	}
	return replace(s.path(run.Path(runFile)), asJSON(storeRun(run)))
}

func (w *Worker) evolve(ctx context.Context, t Task, progress func(recipe.Status)) (*Run, error) {
	if err := w.open(ctx); err != nil {
		return nil, err
	}
	start := time.Now()
	run := recipe.Run{
		Recipe:     w.Study.recipeOf(t),
		Seed:       w.Study.seedOf(t),
		Name:       w.Name,
		Train:      w.train,
		Checkpoint: w.Study.path(t.Path(checkpointFile)),
		Progress:   progress,
	}
	result, err := run.Evolve(ctx)
	if err != nil {
		return nil, err
	}
	if result.Interrupted {
		return nil, errors.Join(context.Cause(ctx), result.CheckpointError)
	}
	test, err := w.test.ScoreWith(ctx, run.Recipe.Own, score.All, result.Program)
	if err != nil {
		return nil, errors.Join(err, result.CheckpointError)
	}
	result.RecordScores("test", test[0])
	return &Run{
		Task:    t,
		Result:  result,
		Script:  result.Program.Script(),
		Seed:    run.Seed,
		Test:    test[0],
		Seconds: time.Since(start).Seconds(),
		Version: w.Version,
	}, nil
}

func (p Plan) seedOf(t Task) uint64 { return p.Seed + uint64(t.Number-1) }

func (p Plan) recipeOf(t Task) recipe.Recipe { return p.Recipes[slices.Index(p.names(), t.Recipe)] }

func (w *Worker) open(ctx context.Context) error {
	if w.test != nil {
		return nil
	}
	data, err := w.Study.OpenData(ctx, w.Generator)
	if err != nil {
		return err
	}
	resources := score.Resources{Memory: w.Memory, Bands: data.Bands}
	if w.train, err = score.NewScorer(data.Train, resources); err != nil {
		return err
	}
	w.test, err = score.NewScorer(data.Test, resources)
	return err
}
