package plan

import (
	"errors"
	"sync/atomic"
)

// For each of its results, a run may hold 768 MB of samples at once, or 64 of its largest map if that is more.
const (
	quotaSamples = 768 << 20 / 4
	quotaMaps    = 64
)

var errOverQuota = errors.New("computing this needs more than the limit of 768 MB, and of 64 maps, at once")

// A quota counts the samples that a run holds, so that a huge expression is refused before it fills the memory.
type quota struct {
	results int
	largest int          // map, in samples
	held    atomic.Int64 // workers add to it at once
}

func (q *quota) take(samples int)    { q.held.Add(int64(samples)) }
func (q *quota) release(samples int) { q.take(-samples) }

func (q *quota) takeMap(samples int) {
	q.largest = max(q.largest, samples)
	q.take(samples)
}

func (q *quota) check() error {
	if q.held.Load()/int64(q.results) > max(quotaSamples, quotaMaps*int64(q.largest)) {
		return errOverQuota
	}
	return nil
}
