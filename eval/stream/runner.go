package stream

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"slices"

	"dorsal/eval/plan"
	"dorsal/internal/base/memory"
	"dorsal/internal/base/parallel"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// A Runner evaluates expressions over many photos at one working size. Within a budget it caches
// working images, and the cell maps that cost most to make; the rest it makes again,
// with the same bits. It is not safe for concurrent use.
type Runner struct {
	photos  []Photo
	input   Input
	scratch []scratch // by worker
	budget  *memory.Budget
	once    bool

	images     []plan.Value
	imageLease *memory.Lease

	cache      map[plan.Key]*cacheEntry
	cacheLease *memory.Lease
	entryBytes int64
	runs       int
}

// maxCacheEntries is more trees than a run keeps coming back to.
const maxCacheEntries = 1000

// A cacheEntry is one expression's map on every photo.
type cacheEntry struct {
	maps    []plan.Value
	lastRun int
}

// NewRunner returns a runner of photos in the form of an input. If it will run only once, it caches nothing.
func NewRunner(photos []Photo, input Input, budget *memory.Budget, once bool) *Runner {
	r := &Runner{
		photos:     photos,
		input:      input,
		scratch:    make([]scratch, parallel.Workers()),
		budget:     budget,
		once:       once,
		images:     make([]plan.Value, len(photos)),
		imageLease: budget.NewLease(memory.Images),
		cache:      map[plan.Key]*cacheEntry{},
		cacheLease: budget.NewLease(memory.Maps),
	}
	for i := range photos {
		const leastCells, overhead = 128, 100
		frame := r.Frame(i)
		r.entryBytes += int64(4*max(frame.Columns()*frame.Rows(), leastCells) + overhead)
	}
	return r
}

// Sibling returns a runner of other photos, which are at their working size already.
// It shares r's buffers, so the two must not run at once.
func (r *Runner) Sibling(photos []Photo) *Runner {
	sibling := NewRunner(photos, Input{Size: lang.OwnSize}, r.budget, false)
	sibling.scratch = r.scratch
	return sibling
}

// Release empties the caches, and gives their room back to the budget.
func (r *Runner) Release() {
	clear(r.images)
	clear(r.cache)
	r.imageLease.Release()
	r.cacheLease.Release()
}

// Frame returns the working size of photo i.
func (r *Runner) Frame(i int) focus.Frame {
	return r.photos[i].Frame(r.input.Size)
}

// Bytes returns the memory that all the working images would take.
func (r *Runner) Bytes() (total int64) {
	for i := range r.photos {
		total += r.bytes(i)
	}
	return total
}

func (r *Runner) bytes(photo int) int64 {
	frame := r.Frame(photo)
	bytes := ops.ImageBytes(image.Pt(frame.W, frame.H))
	if r.photos[photo].Band != nil {
		bytes *= 2 // room for its bands
	}
	const channelBytes = 6 // as levels, and as a map
	return bytes + int64(channelBytes*r.photos[photo].Header.Extra*frame.W*frame.H)
}

// Photo returns photo i at the working size, from the cache while it is there. It must not be loaded during a run.
func (r *Runner) Photo(i int) Photo {
	p := r.photos[i]
	frame := r.Frame(i)
	p.Size = image.Pt(frame.W, frame.H)
	p.Load = func() (*ops.Image, error) {
		if cached := r.images[i].Image; cached != nil {
			return cached, nil
		}
		v, err := r.photos[i].Working(r.input)
		return v.Image, err
	}
	return p
}

// A Visitor receives one root's map on one photo. The map is valid only during the call.
// Calls with the same worker, which is below [parallel.Workers], never overlap.
type Visitor func(worker, photo, root int, v plan.Value)

// Run computes each root on each photo, a photo to a core.
func (r *Runner) Run(ctx context.Context, roots []*plan.Node, visit Visitor) error {
	if len(roots) == 0 || len(r.photos) == 0 {
		return nil
	}
	r.runs++
	slots := []*plan.Node{plan.Photo()}
	var hits []*cacheEntry
	var misses []*plan.Node
	for _, node := range plan.Entries(roots) {
		entry := r.cache[node.Key()]
		if entry == nil {
			misses = append(misses, node)
			continue
		}
		entry.lastRun = r.runs
		slots = append(slots, node)
		hits = append(hits, entry)
	}
	added := r.newEntries(len(misses))
	misses = misses[:len(added)]
	batches := split(slices.Concat(roots, misses), slots, 0)
	semaphore := r.budget.NewSemaphore()
	defer semaphore.Close()
	err := parallel.For(ctx, len(r.photos), func(worker, photo int) error {
		values := make([]plan.Value, len(slots))
		for k, entry := range hits {
			values[1+k] = entry.maps[photo]
		}
		return r.runPhoto(ctx, semaphore, worker, photo, batches, values, func(root int, v plan.Value) {
			if root < len(roots) {
				visit(worker, photo, root, v)
			} else {
				added[root-len(roots)].maps[photo] = plan.Value{Map: v.Clone(), Grid: v.Grid}
			}
		})
	})
	if err != nil {
		r.cacheLease.Shrink(int64(len(added)) * r.entryBytes)
		return err
	}
	for k, entry := range added {
		r.cache[misses[k].Key()] = entry
	}
	return nil
}

// newEntries returns as many of n entries as fit, evicting the least recently used.
func (r *Runner) newEntries(n int) (entries []*cacheEntry) {
	if r.once || n == 0 {
		return nil
	}
	oldest := slices.SortedFunc(maps.Keys(r.cache), func(x, y plan.Key) int {
		return cmp.Compare(r.cache[x].lastRun, r.cache[y].lastRun)
	})
	for len(entries) < n {
		grew := len(r.cache)+len(entries) < maxCacheEntries && r.cacheLease.TryGrow(r.entryBytes)
		if !grew {
			if len(oldest) == 0 || r.cache[oldest[0]].lastRun == r.runs {
				break
			}
			delete(r.cache, oldest[0])
			oldest = oldest[1:]
		}
		entries = append(entries, &cacheEntry{make([]plan.Value, len(r.photos)), r.runs})
	}
	return entries
}

// A batch is a plan for some of the roots.
type batch struct {
	*plan.Plan
	first int // the number of its first root
}

// maxLoad bounds the memory of one plan, in maps of the working size.
const maxLoad = 24

// split plans the roots together, or in parts if that would hold too many maps at once.
func split(roots, slots []*plan.Node, first int) []batch {
	p := plan.Compile(roots, slots)
	if len(roots) == 1 || p.Load() <= maxLoad {
		return []batch{{p, first}}
	}
	half := len(roots) / 2
	return append(split(roots[:half], slots, first), split(roots[half:], slots, first+half)...)
}

func (r *Runner) runPhoto(
	ctx context.Context, semaphore *memory.Semaphore, worker, photo int,
	batches []batch, slots []plan.Value, visit func(int, plan.Value),
) error {
	frame := r.Frame(photo)
	slots[0].Grid = plan.Grid{Base: image.Pt(frame.W, frame.H), Level: 1}
	s := &r.scratch[worker]
	s.machine.Spread = true
	if slices.ContainsFunc(batches, func(b batch) bool { return b.ReadsSlot(0) }) {
		bytes := 16 * int64(frame.W) * int64(frame.H) // a few whole maps
		if r.images[photo].Image == nil {
			bytes += r.photos[photo].DecodingBytes()
		}
		if err := semaphore.Acquire(ctx, bytes); err != nil {
			return err
		}
		defer semaphore.Release(bytes)
		working, err := r.image(photo, &s.resizer)
		if err != nil {
			return err
		}
		slots[0] = working
	}
	for _, b := range batches {
		err := s.machine.Run(ctx, b.Plan, slots, func(root int, v plan.Value) { visit(b.first+root, v) })
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.photos[photo].Name, err)
		}
	}
	return nil
}

// image returns a working image, and caches it if there is room. Every run reads all
// photos in turn, so evicting one for another would gain nothing.
func (r *Runner) image(photo int, resizer *ops.Resizer) (plan.Value, error) {
	if r.images[photo].Image != nil {
		return r.images[photo], nil
	}
	if r.once || !r.imageLease.TryGrow(r.bytes(photo)) {
		return r.photos[photo].working(r.input, resizer)
	}
	v, err := r.photos[photo].Working(r.input)
	if err != nil {
		r.imageLease.Shrink(r.bytes(photo))
	}
	r.images[photo] = v
	return v, err
}
