package recipe

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"dorsal/internal/base/fileio"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
	"dorsal/ops"
)

// setGrace keeps a test's outcome from depending on the machine's speed.
func setGrace(t *testing.T, period time.Duration) {
	grace, overtime := gracePeriod, maxOvertime
	gracePeriod, maxOvertime = period, period
	t.Cleanup(func() { gracePeriod, maxOvertime = grace, overtime })
}

func withCheckpoint(t *testing.T, run Run) Run {
	run.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	return run
}

// interruptAfter carries a run out, and interrupts it after a generation.
func interruptAfter(t *testing.T, run Run, generation int) *Result {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	run.Progress = func(s Status) {
		if s.Number == generation {
			interrupt()
		}
	}
	result := must(run.Evolve(ctx))
	if !result.Interrupted || len(result.History) != generation {
		t.Fatalf("interrupted: %v, after %d generations", result.Interrupted, len(result.History))
	}
	return result
}

func expectSameRun(t *testing.T, got, want *Result) {
	t.Helper()
	if got.Program.Script() != want.Program.Script() || !reflect.DeepEqual(got.History, want.History) {
		t.Errorf("got\n%s\nwant\n%s", got.Program.Script(), want.Program.Script())
	}
}

func ended(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

func TestAResumedRunEndsAsAnUnbrokenOne(t *testing.T) {
	setGrace(t, time.Hour)
	items := scenes(6, nil)
	eachMethod(t, func(t *testing.T, method string) {
		want := must(smallRun(method, 5, items).Evolve(t.Context()))
		broken := withCheckpoint(t, smallRun(method, 5, items))
		must(broken.Evolve(ended(t)))
		if fileio.Exists(broken.Checkpoint) {
			t.Error("a first generation that was stopped went into the checkpoint")
		}
		second := interruptAfter(t, broken, 2)

		broken.Train = scorerOf(items...)
		broken.Limit = time.Nanosecond
		expectSameRun(t, must(broken.Evolve(t.Context())), second)
		broken.Limit = 0
		expectSameRun(t, must(broken.Evolve(t.Context())), want)
	})
}

func TestAStoppedRunNamesTheRecipeThatRepeatsIt(t *testing.T) {
	setGrace(t, time.Hour)
	items := scenes(4, nil)
	eachMethod(t, func(t *testing.T, method string) {
		for _, c := range []struct {
			name       string
			ctx        context.Context
			limit      time.Duration
			population int
		}{
			{"interrupted in its set-up", ended(t), 0, 100_000},
			{"out of time in its set-up", t.Context(), time.Nanosecond, 100_000},
			{"out of time in its first generation", t.Context(), 300 * time.Millisecond, 100_000},
			{"out of time later", t.Context(), 300 * time.Millisecond, 8},
		} {
			run := smallRun(method, MaxGenerations, items)
			run.Recipe.Population = c.population
			run.Limit = c.limit
			stopped := must(run.Evolve(c.ctx))
			if !stopped.IsScored() || stopped.Recipe.Population == 100_000 || stopped.Interrupted != (c.limit == 0) {
				t.Fatalf("%s, it gives\n%s", c.name, stopped.Program.Script())
			}
			again := Run{Recipe: stopped.Recipe, Seed: run.Seed, Name: run.Name, Train: scorerOf(items...)}
			expectSameRun(t, stopped, must(again.Evolve(t.Context())))
		}
	})
}

// slowPhotos returns more photos than a run can read promptly.
func slowPhotos() (items []dataset.Item) {
	mask := scenes(1, nil)[0].Mask
	for range 400 {
		items = append(items, dataset.Generated("slow", mask, func() *ops.Image {
			time.Sleep(100 * time.Millisecond)
			return ops.NewImage(mask.W, mask.H)
		}))
	}
	return items
}

func TestARunWithNoTimeToTryAProgramSaysSo(t *testing.T) {
	setGrace(t, 0)
	eachMethod(t, func(t *testing.T, method string) {
		run := smallRun(method, 3, slowPhotos())
		run.Limit = time.Nanosecond
		result := must(run.Evolve(t.Context()))
		check(t, result.Program.Check())
		if result.IsScored() || result.Interrupted || !strings.HasPrefix(result.Program.Script(), "; Not evolved") {
			t.Errorf("it gives\n%s", result.Program.Script())
		}

		run.Recipe.Start = []*lang.Program{{Name: "mine", Size: 160, Sets: lang.PaperSets(), Body: lang.Sym("CM_C"),
			Trees: []lang.Tree{{Name: "EVO_C", Body: lang.Sym("I_m")}}}}
		if result := must(run.Evolve(ended(t))); !result.Interrupted || result.Program.Tree("EVO_C") == nil {
			t.Errorf("with a program to start from, it gives\n%s", result.Program.Script())
		}
	})
}

func TestACheckpointThatCannotBeWrittenCostsNoWinner(t *testing.T) {
	items := scenes(3, nil)
	eachMethod(t, func(t *testing.T, method string) {
		want := must(smallRun(method, 3, items).Evolve(t.Context()))
		for _, recovers := range []bool{false, true} {
			run := withCheckpoint(t, smallRun(method, 3, items))
			folder := filepath.Dir(run.Checkpoint)
			run.Progress = func(s Status) {
				if s.Number == 1 {
					check(t, os.Remove(folder))
				}
				if s.Number == 3 && recovers {
					check(t, fileio.MakeFolder(folder))
				}
			}
			got := must(run.Evolve(t.Context()))
			expectSameRun(t, got, want)
			if (got.CheckpointError == nil) != recovers || fileio.Exists(run.Checkpoint) != recovers {
				t.Errorf("the folder came back: %v; the error is %v", recovers, got.CheckpointError)
			}
		}
	})
}
