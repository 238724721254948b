// Package parallel spreads numbered jobs over the cores that GOMAXPROCS allows.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns how many jobs run at once.
func Workers() int { return runtime.GOMAXPROCS(0) }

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
	work := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			err := context.Cause(ctx)
			if err == nil {
				err = job(worker, i)
			}
			if err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < first {
					first, failure = i, err
				}
				mu.Unlock()
			}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(n, Workers()); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	return failure
}

// InOrder runs job for each i below n, several at once, and then the function that each
// returns: one at a time, in the order of i, until one fails or the context ends.
func InOrder(ctx context.Context, n int, job func(i int) (finish func() error)) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	pending := make(chan chan func() error, Workers()-1)
	go func() {
		defer close(pending)
		for i := 0; i < n && ctx.Err() == nil; i++ {
			result := make(chan func() error, 1)
			pending <- result
			go func() { result <- job(i) }()
		}
	}()
	var failure error
	for result := range pending {
		if finish := <-result; ctx.Err() == nil {
			if failure = finish(); failure != nil {
				stop()
			}
		}
	}
	return cmp.Or(failure, context.Cause(ctx))
}

// minBand is the fewest pixels that repay waking another core.
const minBand = 1 << 16

// Bands returns into how many bands of rows a picture is worth cutting.
func Bands(w, h int) int { return max(1, min(Workers(), w*h/minBand, h)) }

// Rows cuts the rows of a w × h picture into [Bands] and calls job for each, the end excluded.
func Rows(w, h int, job func(y0, y1 int)) {
	n := Bands(w, h)
	var others sync.WaitGroup
	for i := 1; i < n; i++ {
		others.Go(func() { job(h*i/n, h*(i+1)/n) })
	}
	job(0, h/n)
	others.Wait()
}
