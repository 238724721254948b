// Package memory holds the one budget that all work on photos draws on.
// A budget changes how much is cached and how much runs at once, and never a result.
package memory

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/docker/go-units"
)

// A Use is a kind of data that is kept for later.
type Use int

const (
	Images Use = iota // photos at their working size, and the state of a search
	Maps              // cached maps of cells
	uses
)

// The shares of a budget, in per cent. Work in progress may take whatever the caches leave of the heap's.
const (
	heapShare   = 90
	imagesShare = 55
	mapsShare   = 15
)

// A Budget accounts for memory. It is safe for concurrent use.
type Budget struct {
	size int64

	mu      sync.Mutex
	changed sync.Cond
	cached  [uses]int64
	working int64
}

// NewBudget returns a budget of so many bytes.
func NewBudget(bytes int64) *Budget {
	b := &Budget{size: bytes}
	b.changed.L = &b.mu
	return b
}

// Size returns the whole budget, in bytes.
func (b *Budget) Size() int64 { return b.size }

// HeapSize returns the size that the garbage collector should keep the heap to.
func (b *Budget) HeapSize() int64 { return b.size * heapShare / 100 }

func (b *Budget) cacheSize(use Use) int64 {
	return b.size * [uses]int64{Images: imagesShare, Maps: mapsShare}[use] / 100
}

// CheckFits refuses a value that is larger than the whole budget. what names it in the error.
func (b *Budget) CheckFits(what string, bytes int64) error {
	if bytes > b.size {
		return fmt.Errorf("%s would take more than the memory budget of %s, which --memory sets", what, Format(b.size))
	}
	return nil
}

// Format returns a number of bytes as --memory takes it, such as "1.5GiB".
func Format(bytes int64) string { return units.BytesSize(float64(bytes)) }

// A Lease is the part of a budget that one cache holds. It ends
// with [Lease.Release], or else once the lease itself is garbage.
type Lease struct{ account *account }

type account struct {
	budget *Budget
	use    Use
	bytes  int64
}

// NewLease returns a lease of no bytes.
func (b *Budget) NewLease(use Use) *Lease {
	l := &Lease{&account{budget: b, use: use}}
	runtime.AddCleanup(l, (*account).release, l.account)
	return l
}

// TryGrow adds bytes to the lease if the budget has room for them, and reports whether it had.
func (l *Lease) TryGrow(bytes int64) bool {
	a := l.account
	a.budget.mu.Lock()
	defer a.budget.mu.Unlock()
	if a.budget.cached[a.use]+bytes > a.budget.cacheSize(a.use) {
		return false
	}
	a.add(bytes)
	return true
}

// Grow adds bytes that must be held whether or not there is room, and so leaves less to the caches.
func (l *Lease) Grow(bytes int64) {
	l.account.budget.mu.Lock()
	defer l.account.budget.mu.Unlock()
	l.account.add(bytes)
}

// Shrink gives some bytes back.
func (l *Lease) Shrink(bytes int64) { l.Grow(-bytes) }

// Release gives all bytes back.
func (l *Lease) Release() { l.account.release() }

func (a *account) release() {
	a.budget.mu.Lock()
	defer a.budget.mu.Unlock()
	a.add(-a.bytes)
}

func (a *account) add(bytes int64) {
	a.bytes += bytes
	a.budget.cached[a.use] += bytes
	a.budget.changed.Broadcast()
}

// A Semaphore holds back the jobs of one task while the budget is full. It always admits
// one, so a job larger than the budget runs alone, and a task within a task cannot deadlock.
type Semaphore struct {
	budget *Budget
	jobs   int
	bytes  int64
}

// NewSemaphore returns a semaphore with no job running.
func (b *Budget) NewSemaphore() *Semaphore { return &Semaphore{budget: b} }

// Acquire waits until a job of so many bytes may start, or the context ends.
func (s *Semaphore) Acquire(ctx context.Context, bytes int64) error {
	b := s.budget
	stop := context.AfterFunc(ctx, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.changed.Broadcast()
	})
	defer stop()
	b.mu.Lock()
	defer b.mu.Unlock()
	for ctx.Err() == nil && s.jobs > 0 && b.cached[Images]+b.cached[Maps]+b.working+bytes > b.HeapSize() {
		b.changed.Wait()
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	s.add(1, bytes)
	return nil
}

// Release ends a job of so many bytes.
func (s *Semaphore) Release(bytes int64) {
	s.budget.mu.Lock()
	defer s.budget.mu.Unlock()
	s.add(-1, -bytes)
}

// Close ends every job that has not been released.
func (s *Semaphore) Close() {
	s.budget.mu.Lock()
	defer s.budget.mu.Unlock()
	s.add(-s.jobs, -s.bytes)
}

func (s *Semaphore) add(jobs int, bytes int64) {
	s.jobs += jobs
	s.bytes += bytes
	s.budget.working += bytes
	s.budget.changed.Broadcast()
}
