package workbench

import (
	"context"
	"slices"
	"sync"

	"dorsal/internal/base/memory"
)

// A turn lets one goroutine in at a time. Unlike a mutex, it can be waited for with a context.
type turn chan struct{}

func newTurn() turn { return make(turn, 1) }

func (t turn) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (t turn) give() { <-t }

// A cache keeps the values that were used last, as far as the memory budget allows, and always the latest.
// It makes one value at a time, so requests for the same one share the work.
type cache[K comparable, V any] struct {
	most   int
	bytes  func(V) int64
	making turn

	mu      sync.Mutex
	lease   *memory.Lease
	entries []cacheEntry[K, V] // the last was used last
}

type cacheEntry[K comparable, V any] struct {
	key   K
	value V
}

func newCache[K comparable, V any](budget *memory.Budget, most int, bytes func(V) int64) *cache[K, V] {
	return &cache[K, V]{most: most, bytes: bytes, making: newTurn(), lease: budget.NewLease(memory.Images)}
}

func (c *cache[K, V]) get(ctx context.Context, key K, build func() (V, error)) (V, error) {
	value, found := c.find(key)
	if found {
		return value, nil
	}
	if err := c.making.take(ctx); err != nil {
		return value, err
	}
	defer c.making.give()
	if value, found := c.find(key); found {
		return value, nil
	}
	value, err := build()
	if err == nil {
		c.keep(key, value)
	}
	return value, err
}

func (c *cache[K, V]) find(key K) (value V, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.entries, func(e cacheEntry[K, V]) bool { return e.key == key })
	if i < 0 {
		return value, false
	}
	entry := c.entries[i]
	c.entries = append(slices.Delete(c.entries, i, i+1), entry)
	return entry.value, true
}

func (c *cache[K, V]) keep(key K, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	bytes := c.bytes(value)
	for len(c.entries) == c.most || !c.lease.TryGrow(bytes) {
		if len(c.entries) == 0 {
			c.lease.Grow(bytes)
			break
		}
		c.lease.Shrink(c.bytes(c.entries[0].value))
		c.entries = slices.Delete(c.entries, 0, 1)
	}
	c.entries = append(c.entries, cacheEntry[K, V]{key, value})
}
