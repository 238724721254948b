package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"dorsal/internal/base/parallel"
)

func withWorkers(t *testing.T, test func(t *testing.T)) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, workers := range []int{1, 5} {
		runtime.GOMAXPROCS(workers)
		t.Run(fmt.Sprint(workers), test)
	}
}

func eachOnce(visits []int) bool {
	return !slices.ContainsFunc(visits, func(n int) bool { return n != 1 })
}

func TestForDoesEachJobOnce(t *testing.T) {
	withWorkers(t, func(t *testing.T) {
		for _, n := range []int{0, 1, 300} {
			visits, busy := make([]int, n), make([]atomic.Bool, parallel.Workers())
			err := parallel.For(t.Context(), n, func(worker, i int) error {
				if busy[worker].Swap(true) {
					return errors.New("one worker has two jobs at once")
				}
				defer busy[worker].Store(false)
				runtime.Gosched()
				visits[i]++
				return nil
			})
			if err != nil || !eachOnce(visits) {
				t.Errorf("visits %v, error %v", visits, err)
			}
		}
	})
}

func TestForReportsTheFirstFailure(t *testing.T) {
	withWorkers(t, func(t *testing.T) {
		err := parallel.For(t.Context(), 1000, func(_, i int) error {
			if runtime.Gosched(); i >= 7 {
				return fmt.Errorf("job %d", i)
			}
			return nil
		})
		if err == nil || err.Error() != "job 7" {
			t.Errorf("got %v", err)
		}
	})
}

func TestAnEndedContextStartsNothing(t *testing.T) {
	cause := errors.New("interrupted")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	started := func() int {
		t.Error("a job ran")
		return 0
	}
	err := parallel.For(ctx, 9, func(int, int) error {
		started()
		return nil
	})
	if err != cause {
		t.Errorf("got %v", err)
	}
	for range parallel.InOrder(ctx, tasks(9, func(int) int { return started() })) {
		t.Error("a result came")
	}
}

func tasks(n int, job func(i int) int) func(context.Context) iter.Seq[func() int] {
	return func(context.Context) iter.Seq[func() int] {
		return func(start func(func() int) bool) {
			for i := range n {
				if !start(func() int { return job(i) }) {
					return
				}
			}
		}
	}
}

func TestInOrderKeepsTheOrderAndLeavesNothingRunning(t *testing.T) {
	withWorkers(t, func(t *testing.T) {
		var running atomic.Int32
		job := func(i int) int {
			running.Add(1)
			defer running.Add(-1)
			for range 100 - i { // so that later jobs end sooner
				runtime.Gosched()
			}
			return i
		}
		var results []int
		for i := range parallel.InOrder(t.Context(), tasks(100, job)) {
			results = append(results, i)
			if i == 4 {
				break
			}
		}
		if !slices.Equal(results, []int{0, 1, 2, 3, 4}) || running.Load() != 0 {
			t.Errorf("results %v, with %d running", results, running.Load())
		}
	})
}

func TestAPanicInOrderReachesTheLoop(t *testing.T) {
	defer func() {
		if cause, _ := recover().(string); !strings.HasPrefix(cause, "broken") {
			t.Errorf("recovered %q", cause)
		}
	}()
	for range parallel.InOrder(t.Context(), tasks(9, func(int) int { panic("broken") })) {
		t.Error("a result came")
	}
}

func TestRowsCoverThePicture(t *testing.T) {
	withWorkers(t, func(t *testing.T) {
		for _, size := range [][2]int{{1, 1}, {1 << 20, 3}, {1000, 997}} {
			visits := make([]int, size[1])
			parallel.Rows(size[0], size[1], func(y0, y1 int) {
				for y := y0; y < y1; y++ {
					visits[y]++
				}
			})
			if !eachOnce(visits) {
				t.Errorf("%v: visits %v", size, visits)
			}
		}
	})
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause, _ := recover().(string); !strings.HasPrefix(cause, "broken") {
			t.Errorf("recovered %q", cause)
		}
	}()
	_, _ = parallel.Abandoning(t.Context(), func() (int, error) { panic("broken") })
}

func TestAbandoningDoesNotWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := parallel.Abandoning(ctx, func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 1, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRowsAreCutOnlyForIdleCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for jobs, want := range map[int]int{1: 4, 3: 2, 4: 1} {
		var counted sync.WaitGroup
		counted.Add(jobs)
		_ = parallel.For(t.Context(), jobs, func(int, int) error {
			if got := parallel.Bands(1000, 1000); got != want {
				t.Errorf("%d bands beside %d jobs, want %d", got, jobs, want)
			}
			counted.Done()
			counted.Wait()
			return nil
		})
	}
}
