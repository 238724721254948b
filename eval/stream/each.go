package stream

import (
	"context"
	"iter"

	"dorsal/internal/base/memory"
	"dorsal/internal/base/parallel"
)

// Resources are what work on photos may draw on.
type Resources struct {
	Memory *memory.Budget
	Bands  Bands
}

// A Job is work on one photo of many.
type Job[T any] struct {
	// Copies is how many times [Photo.DecodingBytes] the work and its result take.
	Copies int
	// Extra, if it is set, returns the further bytes that the work on a photo takes.
	Extra func(Photo) int64
	Do    func(ctx context.Context, index int, photo Photo) (T, error)
}

// Each yields the result of a job for each photo, in order. It works ahead on the other cores, as far as the
// budget allows, and counts a result as held until the loop's body has had it. The loop may go on after
// a job's error. If the context ends, the last error yielded is its cause.
func Each[T any](ctx context.Context, budget *memory.Budget, photos iter.Seq[Photo], job Job[T]) iter.Seq2[T, error] {
	return EachFrom(ctx, budget, func(context.Context) iter.Seq[Photo] { return photos }, job)
}

// A Source yields photos that it may have to wait for. It stops waiting when the context ends.
type Source func(context.Context) iter.Seq[Photo]

// EachFrom is [Each] for a source, whose context ends with the loop. No result waits for a later photo.
func EachFrom[T any](ctx context.Context, budget *memory.Budget, photos Source, job Job[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		semaphore := budget.NewSemaphore()
		defer semaphore.Close()
		type result struct {
			value T
			err   error
			bytes int64
		}
		// Room is taken in the photos' order, so that a later one never waits ahead of the one that is due.
		tasks := func(ctx context.Context) iter.Seq[func() result] {
			return func(start func(func() result) bool) {
				next := 0
				for photo := range photos(ctx) {
					index := next
					next++
					bytes := int64(job.Copies) * photo.DecodingBytes()
					if job.Extra != nil {
						bytes += job.Extra(photo)
					}
					task := func() result {
						value, err := job.Do(ctx, index, photo)
						return result{value, err, bytes}
					}
					if semaphore.Acquire(ctx, bytes) != nil || !start(task) {
						return
					}
				}
			}
		}
		for r := range parallel.InOrder(ctx, tasks) {
			if !yield(r.value, r.err) {
				return
			}
			semaphore.Release(r.bytes)
		}
		if ctx.Err() != nil {
			var none T
			yield(none, context.Cause(ctx))
		}
	}
}
