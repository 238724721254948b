package study

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dorsal/evolve/recipe"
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
	for _, r := range s.recipes {
		for number := first; number <= last; number++ {
			if _, err := s.readRun(Task{r.Name, number}); err != nil {
				tasks = append(tasks, Task{r.Name, number})
			}
		}
	}
	return tasks
}

// A Worker carries out runs, one after another. They share decoded images and remembered maps.
type Worker struct {
	Study     *Study
	Generator Generator
	Memory    *memory.Budget
	Name      string // of each winner
	Version   string // of dorsal

	train, test *score.Scorer
}

// Do carries out a run, from its checkpoint if it has one. A failure is kept in the run's folder.
func (w *Worker) Do(ctx context.Context, t Task, progress func(recipe.Status)) (*Run, error) {
	path := func(file string) string { return w.Study.path(t.Path(file)) }
	if err := makeFolder(path("")); err != nil {
		return nil, err
	}
	run, err := w.evolve(ctx, t, progress)
	if err == nil {
		err = WriteFile(path(winnerFile), run.Script)
	}
	if err == nil {
		err = writeJSON(path(runFile), run.record())
	}
	switch {
	case err == nil:
		return run, errors.Join(remove(path(checkpointFile)), remove(path(failureFile)))
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, errors.Join(err, WriteFile(path(failureFile), err.Error()+"\n"))
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (w *Worker) evolve(ctx context.Context, t Task, progress func(recipe.Status)) (*Run, error) {
	if err := w.open(ctx); err != nil {
		return nil, err
	}
	s, start := w.Study, time.Now()
	result, err := recipe.Run{
		Recipe: s.recipes[slices.Index(s.names(), t.Recipe)], Seed: s.seedOf(t), Name: w.Name,
		Train: w.train, Checkpoint: s.path(t.Path(checkpointFile)), Progress: progress,
	}.Evolve(ctx)
	if err != nil {
		return nil, err
	}
	if result.Interrupted {
		return nil, context.Cause(ctx)
	}
	test, err := w.test.Score(ctx, score.All, result.Program)
	if err != nil {
		return nil, err
	}
	result.Program.Header = append(result.Program.Header, recipe.ScoreComment("test", test[0]))
	return &Run{t, result, result.Program.Script(), s.seedOf(t), test[0], time.Since(start).Seconds(), w.Version}, nil
}

func (s *Study) seedOf(t Task) uint64 { return s.Seed + uint64(t.Number-1) }

func (w *Worker) open(ctx context.Context) error {
	if w.test != nil {
		return nil
	}
	data, err := w.Study.OpenData(ctx, w.Generator)
	if err != nil {
		return err
	}
	// A test photo is read once a run, and a training photo once a generation.
	if w.train, err = score.NewScorer(data.Train, score.Resources{Memory: w.Memory, Bands: data.Bands}); err == nil {
		w.test, err = score.NewScorer(data.Test, score.Resources{Memory: w.Memory, Bands: data.Bands})
	}
	return err
}
