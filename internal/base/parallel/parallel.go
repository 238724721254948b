// Package parallel spreads numbered jobs over the cores that GOMAXPROCS allows.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Workers returns how many jobs run at once.
func Workers() int { return runtime.GOMAXPROCS(0) }

// busy counts the goroutines that run the jobs of [For] and [InOrder].
var busy atomic.Int32

// spare returns how many cores a job may use without taking one from another job.
func spare() int { return Workers() - max(int(busy.Load())-1, 0) }

// A group is a WaitGroup that hands a panic to the goroutine that waits, where a REPL can survive it.
type group struct {
	running sync.WaitGroup
	fault   atomic.Pointer[string]
}

func (g *group) Go(work func()) {
	g.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				g.fault.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			}
		}()
		work()
	})
}

func (g *group) Wait() {
	g.running.Wait()
	if fault := g.fault.Load(); fault != nil {
		panic(*fault)
	}
}

// together calls work for each worker below n, the first on the calling goroutine.
func together(n int, work func(worker int)) {
	if n <= 1 {
		work(0)
		return
	}
	var others group
	for worker := 1; worker < n; worker++ {
		others.Go(func() { work(worker) })
	}
	// The scheduler keeps the newest goroutine for this core, and another
	// sleeps some 60 µs before it takes it. So let the newest be one with nothing to do.
	go func() {}()
	work(0)
	others.Wait()
}

// Abandoning returns what work does, or returns as soon as the context ends and leaves the work to finish
// unheeded. It is for work that cannot be stopped, such as a library's decoder, and that changes nothing.
func Abandoning[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	var err error
	var g group
	done := make(chan struct{})
	g.Go(func() {
		defer close(done)
		result, err = work()
	})
	select {
	case <-ctx.Done():
		return none, context.Cause(ctx)
	case <-done:
		g.Wait()
		return result, err
	}
}

// For calls job for each i below n. Calls with the same worker, which is below
// [Workers], never overlap. It starts no job after a failure, and returns the
// error of the lowest i, so that the outcome does not depend on timing.
func For(ctx context.Context, n int, job func(worker, i int) error) error {
	var (
		next    atomic.Int64
		mu      sync.Mutex
		first   = n
		failure error
	)
	workers := max(min(n, Workers()), 1)
	busy.Add(int32(workers))
	together(workers, func(worker int) {
		defer busy.Add(-1)
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			err := context.Cause(ctx)
			if err == nil {
				err = job(worker, i)
			}
			if err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < first {
					first = i
					failure = err
				}
				mu.Unlock()
			}
		}
	})
	return failure
}

// minBand is the fewest pixels that repay waking another core.
const minBand = 1 << 16

// Bands returns into how many bands of rows a picture is worth cutting. While every core has a job, that is one.
func Bands(w, h int) int { return max(1, min(spare(), w*h/minBand, h)) }

// Rows cuts the rows of a w × h picture into [Bands] and calls job for each, the end excluded.
func Rows(w, h int, job func(y0, y1 int)) {
	inBands(Bands(w, h), h, func(_, y0, y1 int) { job(y0, y1) })
}

// Gather is [Rows] that returns the result of each band, from the top down.
func Gather[T any](w, h int, job func(y0, y1 int) T) []T {
	results := make([]T, Bands(w, h))
	inBands(len(results), h, func(band, y0, y1 int) { results[band] = job(y0, y1) })
	return results
}

func inBands(n, h int, job func(band, y0, y1 int)) {
	together(n, func(i int) { job(i, h*i/n, h*(i+1)/n) })
}
