package recipe

import (
	"context"
	"encoding/json"
	"time"

	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// A method is a way of evolving, part of the way through a run.
type method interface {
	// step runs one generation. After an error, all that was done before stands.
	step(ctx context.Context) error
	// stepShort follows a first step that was stopped, and completes a first generation of a smaller
	// population: of those that the step had tried, or else of the number given. It returns their number.
	stepShort(ctx context.Context, population int) (int, error)
	// record describes the latest generation.
	record() Generation
	// best returns the best program so far, and a few words on how good it is, at little cost.
	best() (*lang.Program, string)
	// finish fills in the result's program, and what else the method knows of it.
	// If the context ends first, the program is as it stands.
	finish(ctx context.Context, result *Result) error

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

	KeepsLastGeneration bool // in the result, even if the recipe has no file for it
}

// A Status is how far a run has come.
type Status struct {
	Generation
	Done    float64       // the share of the run, from 0 to 1
	Program *lang.Program // the best so far
	Merit   string        // how good it is, in a few words
}

// A run that must stop and has no program yet may take a little longer to get one.
var (
	gracePeriod = 2 * time.Second // after its context ends; and as long again to score the winner
	maxOvertime = 4 * time.Second // after its limit of time, when nobody is waiting at the keyboard
)

// shortPopulation is how many are tried in that time.
const shortPopulation = 8

// Evolve carries the run out. Neither the limit of time nor the end of the context is an error: both give
// the best so far. The exception is a context that ends before the best in a checkpoint has been read back.
func (run Run) Evolve(ctx context.Context) (*Result, error) {
	if err := run.Recipe.Check(); err != nil {
		return nil, err
	}
	s := search{Run: run, start: time.Now()}
	var err error
	if s.checkpointer, err = s.openCheckpoint(); err != nil {
		return nil, err
	}
	if err := s.evolve(ctx); err != nil {
		return nil, err
	}
	result := &Result{
		Recipe:      s.Recipe,
		History:     s.history,
		Interrupted: ctx.Err() != nil && !s.isComplete,
	}
	if s.checkpointer.failure != nil {
		result.CheckpointError = &CheckpointError{Cause: s.checkpointer.failure}
	}
	if len(s.history) == 0 {
		result.Program = run.untriedProgram()
		return result, nil
	}
	result.Recipe.Generations = len(s.history)
	scoring, cancel := withGrace(ctx)
	defer cancel()
	return s.finish(scoring, s.method, result)
}

// A search is a run under way.
type search struct {
	Run
	start        time.Time
	checkpointer *checkpointer
	method       method
	history      []Generation
	isComplete   bool // every generation was run
}

// evolve sets the method up and runs generations, until all are run or it is stopped.
func (s *search) evolve(ctx context.Context) error {
	resumes := s.checkpointer.found != nil
	timed, cancel := s.withLimit(ctx, 0)
	defer cancel()
	overtime, cancel := withGrace(ctx)
	defer cancel()
	// The best so far may be in the checkpoint, and then no lack of time may put a worse one in its place.
	if !resumes {
		overtime, cancel = s.withLimit(overtime, maxOvertime)
		defer cancel()
	}
	if err := s.setUp(overtime); err != nil {
		if resumes {
			return err
		}
		return unlessEnded(overtime, err)
	}
	err := s.runGenerations(timed)
	s.checkpointer.update(s.method, s.history)
	s.isComplete = err == nil
	if err := unlessEnded(timed, err); err != nil || len(s.history) > 0 {
		return err
	}
	// This generation goes into no checkpoint, since an unbroken run has no such state.
	population, err := s.method.stepShort(overtime, min(s.Recipe.Population, shortPopulation))
	if err != nil {
		return unlessEnded(overtime, err)
	}
	s.Recipe.Population = population
	s.history = []Generation{s.method.record()}
	return nil
}

// withLimit returns a context that ends so long after the run's limit of time, if it has one.
func (s *search) withLimit(ctx context.Context, after time.Duration) (context.Context, context.CancelFunc) {
	if s.Limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, s.start.Add(s.Limit).Add(after))
}

func (s *search) setUp(ctx context.Context) (err error) {
	if s.Recipe.Method == Paper {
		s.method, err = newBrain(ctx, s.Run)
	} else {
		s.method, err = newScorecards(ctx, s.Run)
	}
	if err != nil {
		return err
	}
	s.history, err = s.checkpointer.resume(ctx, s.Run, s.method)
	return err
}

func (s *search) runGenerations(ctx context.Context) error {
	for len(s.history) < s.Recipe.Generations {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if err := s.method.step(ctx); err != nil {
			return err
		}
		s.history = append(s.history, s.method.record())
		s.reportProgress()
		if s.checkpointer.isDue() {
			s.checkpointer.update(s.method, s.history)
		}
	}
	return nil
}

func (s *search) reportProgress() {
	if s.Progress == nil {
		return
	}
	done := float64(len(s.history)) / float64(s.Recipe.Generations)
	if s.Limit > 0 {
		done = max(done, min(1, float64(time.Since(s.start))/float64(s.Limit)))
	}
	program, merit := s.method.best()
	s.Progress(Status{Generation: s.history[len(s.history)-1], Done: done, Program: program.Effective(), Merit: merit})
}

// untriedProgram returns the best that a run has before its first generation.
func (run Run) untriedProgram() *lang.Program {
	p := lang.Program{Size: lang.DefaultSize, Sets: lang.PaperSets(), Body: lang.Sym("CM_Int")}
	if len(run.Recipe.Start) > 0 {
		p = *run.Recipe.Start[0]
	}
	p.Name = run.Name
	p.Header = []string{comment("Not evolved: the run on %s was stopped before it tried a program", run.Train.Set.Name)}
	return &p
}

// withGrace returns a context that ends one grace period after ctx, or after this call if ctx has ended.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	period := gracePeriod
	stop := context.AfterFunc(ctx, func() {
		time.AfterFunc(period, func() { cancel(context.Cause(ctx)) })
	})
	return later, func() {
		stop()
		cancel(nil)
	}
}

// unlessEnded returns err, unless the end of the context accounts for it.
func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}
