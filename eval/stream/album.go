package stream

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"slices"
	"sync/atomic"

	"dorsal/eval/plan"
	"dorsal/internal/base/parallel"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// An Album runs expressions over many photos at one working size. Within a budget it keeps
// working images, and the cell maps that cost most to make; the rest it makes again,
// with the same bits. It is not safe for concurrent use.
type Album struct {
	photos  []Photo
	size    int
	benches []bench // by worker

	working     []plan.Value
	imageRoom   atomic.Int64
	atWork      Budget
	remembered  map[plan.Key]*memory
	maxMemories int
	runs        int
}

// mostMemories is more trees than a run keeps coming back to.
const mostMemories = 1000

// A memory is one expression's map on every photo.
type memory struct {
	maps []plan.Value
	used int // in which run
}

// NewAlbum returns an album that keeps to about budget bytes.
// If it will run only once, it keeps nothing.
func NewAlbum(photos []Photo, size int, budget int64, once bool) *Album {
	a := &Album{
		photos: photos, size: size, benches: make([]bench, parallel.Workers()),
		working: make([]plan.Value, len(photos)), remembered: map[plan.Key]*memory{},
		atWork: NewBudget(budget / 4),
	}
	if !once {
		a.imageRoom.Store(budget / 100 * 55)
		bytes := 1
		for i := range photos {
			frame := a.Frame(i)
			bytes += 4*max(frame.Columns()*frame.Rows(), 128) + 100
		}
		a.maxMemories = int(min(budget/10/int64(bytes), mostMemories))
	}
	return a
}

// Sibling returns an album of other photos, which are at their working size already.
// It shares a's buffers, so the two must not run at once.
func (a *Album) Sibling(photos []Photo, budget int64) *Album {
	sibling := NewAlbum(photos, lang.OwnSize, budget, false)
	sibling.benches = a.benches
	return sibling
}

// Frame returns the working size of photo i.
func (a *Album) Frame(i int) focus.Frame {
	return a.photos[i].Frame(a.size)
}

// Bytes returns the memory that all the working images would take.
func (a *Album) Bytes() (total int64) {
	for i := range a.photos {
		total += a.bytes(i)
	}
	return total
}

func (a *Album) bytes(photo int) int64 {
	frame := a.Frame(photo)
	bytes := ops.ImageBytes(image.Pt(frame.W, frame.H))
	if a.photos[photo].Band != nil {
		bytes *= 2 // room for its bands
	}
	return bytes
}

// Photo returns photo i, which reads from the album while that holds it. It must not be loaded during a run.
func (a *Album) Photo(i int) Photo {
	p, frame := a.photos[i], a.Frame(i)
	p.Size, p.Load = image.Pt(frame.W, frame.H), func() (im *ops.Image, err error) {
		v := a.working[i]
		if v.Image == nil {
			v, err = a.photos[i].Working(a.size)
		}
		return v.Image, err
	}
	return p
}

// A Visitor receives one root's map on one photo. The map is valid only during the call.
// Calls with the same worker, which is below [parallel.Workers], never overlap.
type Visitor func(worker, photo, root int, v plan.Value)

// Run computes each root on each photo, a photo to a core.
func (a *Album) Run(ctx context.Context, roots []*plan.Node, visit Visitor) error {
	if len(roots) == 0 || len(a.photos) == 0 {
		return nil
	}
	a.runs++
	slots, known, wanted := []*plan.Node{plan.Photo()}, []*memory{}, []*plan.Node{}
	for _, entry := range plan.Entries(roots) {
		if m := a.remembered[entry.Key()]; m != nil {
			m.used, slots, known = a.runs, append(slots, entry), append(known, m)
		} else {
			wanted = append(wanted, entry)
		}
	}
	wanted = wanted[:a.makeRoom(len(wanted))]
	learnt := make([]*memory, len(wanted))
	for k := range learnt {
		learnt[k] = &memory{make([]plan.Value, len(a.photos)), a.runs}
	}
	batches := split(slices.Concat(roots, wanted), slots, 0)
	err := parallel.For(ctx, len(a.photos), func(worker, photo int) error {
		values := make([]plan.Value, len(slots))
		for k, m := range known {
			values[1+k] = m.maps[photo]
		}
		return a.runPhoto(ctx, worker, photo, batches, values, func(root int, v plan.Value) {
			if root < len(roots) {
				visit(worker, photo, root, v)
			} else {
				learnt[root-len(roots)].maps[photo] = plan.Value{Map: v.Clone(), Grid: v.Grid}
			}
		})
	})
	for k := 0; k < len(learnt) && err == nil; k++ {
		a.remembered[wanted[k].Key()] = learnt[k]
	}
	return err
}

// makeRoom forgets the maps used longest ago, and returns how many of n new ones then fit.
func (a *Album) makeRoom(n int) int {
	if excess := len(a.remembered) + n - a.maxMemories; excess > 0 {
		oldest := slices.SortedFunc(maps.Keys(a.remembered), func(x, y plan.Key) int {
			return cmp.Compare(a.remembered[x].used, a.remembered[y].used)
		})
		for _, key := range oldest[:min(excess, len(oldest))] {
			if a.remembered[key].used < a.runs {
				delete(a.remembered, key)
			}
		}
	}
	return min(n, a.maxMemories-len(a.remembered))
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

func (a *Album) runPhoto(ctx context.Context, worker, photo int, batches []batch, slots []plan.Value, visit func(int, plan.Value)) error {
	frame := a.Frame(photo)
	slots[0].Grid = plan.Grid{Base: image.Pt(frame.W, frame.H), Level: 1}
	b := &a.benches[worker]
	b.machine.Spread = photo >= len(a.photos)/len(a.benches)*len(a.benches) // the last few leave cores idle
	run := func() (err error) {
		for i := 0; i < len(batches) && err == nil; i++ {
			err = b.machine.Run(ctx, batches[i].Plan, slots, func(root int, v plan.Value) { visit(batches[i].first+root, v) })
		}
		return err
	}
	if !slices.ContainsFunc(batches, func(b batch) bool { return b.ReadsSlot(0) }) {
		return run()
	}
	bytes := 16 * int64(frame.W) * int64(frame.H) // a few whole maps
	if a.working[photo].Image == nil {
		bytes += DecodingBytes(a.photos[photo].Size)
	}
	return a.atWork.Within(ctx, bytes, func() (err error) {
		if slots[0], err = a.image(photo, &b.resizer); err != nil {
			return err
		}
		if err := run(); err != nil && ctx.Err() == nil {
			return fmt.Errorf("%s: %w", a.photos[photo].Name, err)
		}
		return context.Cause(ctx)
	})
}

// image returns a working image, and keeps it if there is room. Every run reads all
// photos in turn, so replacing one that is kept by another would gain nothing.
func (a *Album) image(photo int, resizer *ops.Resizer) (plan.Value, error) {
	if a.working[photo].Image != nil {
		return a.working[photo], nil
	}
	if bytes := a.bytes(photo); a.imageRoom.Add(-bytes) < 0 { // claimed before the reading, in which other workers ask too
		a.imageRoom.Add(bytes)
		return a.photos[photo].working(a.size, resizer)
	}
	v, err := a.photos[photo].Working(a.size)
	a.working[photo] = v
	return v, err
}
