// Package action holds what dorsal can do. Each action takes a typed request and gives a typed
// result, and tells of its progress by events. Commands and built-ins are adapters over it, and it prints nothing.
package action

import (
	"fmt"

	"dorsal/eval/stream"
	"dorsal/evolve/recipe"
	"dorsal/internal/app/study"
	"dorsal/internal/data/dataset"
)

// An Env is what an action may draw on, and where its events go.
type Env struct {
	stream.Resources
	// Observe receives each event, on the goroutine that called the action. It may be nil.
	Observe func(Event)
}

func (env Env) emit(e Event) {
	if env.Observe != nil {
		env.Observe(e)
	}
}

func (env Env) warn(format string, args ...any) { env.emit(Warning{fmt.Sprintf(format, args...)}) }

// An Event is one of the types below.
type Event interface{ isEvent() }

type event struct{}

func (event) isEvent() {}

type (
	// A Warning tells of something that may not be what the user meant.
	Warning struct{ Text string }

	// DataOpened comes before work on a dataset begins.
	DataOpened struct {
		event
		Set *dataset.Set
	}

	// ScoringEveryPart comes when the training part of a split is about to be scored too.
	ScoringEveryPart struct{ event }

	// PaperImplied comes before runs that were given no recipe, and take the paper's since an option needs it.
	PaperImplied struct {
		event
		By string
	}

	// Generation comes after each generation of a single run.
	Generation struct {
		event
		recipe.Status
	}

	// StudyOpened comes before the runs of an experiment whose folder holds some already.
	StudyOpened struct {
		event
		Folder         string
		Finished, Runs int
	}

	// StudyGeneration comes after each generation of a run of an experiment.
	StudyGeneration struct {
		event
		Task   study.Task
		Status recipe.Status
		Done   float64 // the share of all the runs, from 0 to 1
	}

	// RunResumed comes when a run of an experiment goes on from its checkpoint.
	RunResumed struct {
		event
		Task       study.Task
		Generation int
	}

	// RunFinished comes after each run of an experiment.
	RunFinished struct {
		event
		Run *study.Run
	}

	// StudyInterrupted comes when the context has ended the runs of an experiment.
	StudyInterrupted struct{ event }

	// RunsMissing says why each unfinished run is left out of a report.
	RunsMissing struct {
		event
		Reasons []string
	}

	// EvolutionEnded comes when a run's last generation is over, however it ended.
	EvolutionEnded struct{ event }
)

func (Warning) isEvent() {}
