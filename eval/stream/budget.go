package stream

import (
	"context"
	"image"

	"golang.org/x/sync/semaphore"
)

// DefaultMemory is the budget, in bytes, that work on many photos keeps to.
const DefaultMemory = 2 << 30

// A Budget holds back workers while the photos that others work on fill the memory.
type Budget struct {
	bytes int64
	free  *semaphore.Weighted
}

// NewBudget returns a budget of so many bytes.
func NewBudget(bytes int64) Budget { return Budget{bytes, semaphore.NewWeighted(bytes)} }

// Within runs work once there is room for it. Work that is over the whole budget runs alone.
func (b Budget) Within(ctx context.Context, bytes int64, work func() error) error {
	if bytes = min(bytes, b.bytes); b.free.Acquire(ctx, bytes) != nil {
		return context.Cause(ctx)
	}
	defer b.free.Release(bytes)
	return work()
}

// DecodingBytes estimates the memory that reading a photo takes: the decoder's pixels and ours.
func DecodingBytes(size image.Point) int64 { return 9 * int64(size.X) * int64(size.Y) }
