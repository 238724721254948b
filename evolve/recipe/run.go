package recipe

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// A method is a way of evolving, part of the way through a run.
type method interface {
	// step runs one generation. After an error the method is as it was before.
	step(ctx context.Context) error
	// record describes the latest generation.
	record() Generation
	// best returns the best program so far, and a few words on how good it is, at little cost.
	best() (*lang.Program, string)
	// finish fills in the result's program, and what else the method knows of it.
	finish(result *Result)

	save() (json.RawMessage, error)
	restore(ctx context.Context, state json.RawMessage) error
}

// A Run is one run of a recipe.
type Run struct {
	Recipe Recipe
	Seed   uint64
	Name   string // of the program
	// Train holds the data. Runs that follow each other on one scorer share its images and maps.
	Train *score.Scorer

	Limit      time.Duration // ends the run early; 0 for none
	Checkpoint string        // the file to resume from and to keep up to date; "" for none
	Progress   func(Status)  // called after each generation, if set
}

// A Status is how far a run has come.
type Status struct {
	Generation
	Done    float64       // the share of the run, from 0 to 1
	Program *lang.Program // the best so far
	Merit   string        // how good it is, in a few words
}

var errTimeUp = errors.New("time is up")

// Evolve carries the run out. Ending the context after the first generation is no error: see [Result.Interrupted].
func (run Run) Evolve(ctx context.Context) (*Result, error) {
	if err := run.Recipe.Check(); err != nil {
		return nil, err
	}
	start := time.Now()
	m, err := run.newMethod(ctx)
	if err != nil {
		return nil, err
	}
	keeper, history, err := run.resume(ctx, m)
	if err != nil {
		return nil, err
	}
	timed, cancel := ctx, func() {}
	if run.Limit > 0 {
		timed, cancel = context.WithDeadlineCause(ctx, start.Add(run.Limit), errTimeUp)
	}
	defer cancel()
	for len(history) < run.Recipe.Generations && err == nil {
		within := timed
		if len(history) == 0 {
			within = ctx // however short the time, there must be a program
		}
		if err = context.Cause(within); err == nil {
			err = m.step(within)
		}
		if err == nil {
			history = append(history, m.record())
			run.report(m, history, start)
			err = keeper.keep(m, history, false)
		}
	}
	if err != nil && (timed.Err() == nil || len(history) == 0) {
		return nil, err
	}
	if err := keeper.keep(m, history, true); err != nil {
		return nil, err
	}
	return run.finish(context.WithoutCancel(ctx), m, &Result{History: history, Interrupted: err != nil && ctx.Err() != nil})
}

func (run Run) newMethod(ctx context.Context) (method, error) {
	if run.Recipe.Method == Paper {
		return newBrain(ctx, run)
	}
	return newWeighted(ctx, run)
}

func (run Run) report(m method, history []Generation, start time.Time) {
	if run.Progress == nil {
		return
	}
	done := float64(len(history)) / float64(run.Recipe.Generations)
	if run.Limit > 0 {
		done = max(done, min(1, float64(time.Since(start))/float64(run.Limit)))
	}
	program, merit := m.best()
	run.Progress(Status{history[len(history)-1], done, program.Effective(), merit})
}
