package workbench

import (
	"context"
	"sync"
)

// changes counts the changes to what the page shows, and lets each tab wait for the next.
type changes struct {
	mu    sync.Mutex
	count int
	next  chan struct{} // closed by the next change
}

func newChanges() *changes { return &changes{count: 1, next: make(chan struct{})} }

func (c *changes) note() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count++
	close(c.next)
	c.next = make(chan struct{})
}

// await returns the count once it is not the one that was seen, or the context has ended.
func (c *changes) await(ctx context.Context, seen int) int {
	count, next := c.now()
	if count == seen {
		select {
		case <-next:
		case <-ctx.Done():
		}
		count, _ = c.now()
	}
	return count
}

func (c *changes) now() (count int, next <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.count, c.next
}
