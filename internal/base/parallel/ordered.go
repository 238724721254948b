package parallel

import (
	"context"
	"iter"
)

// InOrder runs tasks, several at once, and yields their results in the tasks' order until the context ends.
// The tasks are drawn on another goroutine, under a context that ends with the loop. A panic
// in one is raised again in the loop. When the loop has ended, no task is running.
func InOrder[T any](ctx context.Context, tasks func(context.Context) iter.Seq[func() T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		ctx, stop := context.WithCancel(ctx)
		pending := make(chan chan T, Workers())
		var running group
		defer running.Wait()
		defer stop()
		running.Go(func() {
			defer close(pending)
			for task := range tasks(ctx) {
				if ctx.Err() != nil {
					return
				}
				result := make(chan T, 1)
				select {
				case pending <- result:
				case <-ctx.Done():
					return
				}
				busy.Add(1)
				running.Go(func() {
					defer close(result)
					defer busy.Add(-1)
					result <- task()
				})
			}
		})
		for result := range pending {
			value, finished := <-result
			if !finished || ctx.Err() != nil || !yield(value) {
				return
			}
		}
	}
}
