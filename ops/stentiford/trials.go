package stentiford

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"sync"

	"dorsal/internal/base/intmath"
)

const (
	// batchSize is how many trials are drawn at a time. It is part of what a seed means.
	batchSize = 2048
	// keptBatches bounds the memory: each block draws any later batches again.
	keptBatches = 32
)

// An offset is a place in a window, counted from its top left corner.
type offset struct{ x, y uint16 }

// A window is the square around a pixel, as a view of the picture that holds it.
type window struct {
	pix    []colour // from the top left corner on
	stride int
}

func (w window) at(o offset) colour { return w.pix[int(o.y)*w.stride+int(o.x)] }

// A batch is a run of trials.
type batch struct {
	windows   []window   // around each trial's pixel
	centres   []colour   // of those windows
	forks     []offset   // one for each trial, which a pixel takes if it matches
	slots     int        // of a fork
	mutations []mutation // one for each trial, if forks mutate
	records   []byte     // the same again, if the method wants them in a form of its own
	colourIndex
}

func (b *batch) fork(j int) []offset { return b.forks[j*b.slots:][:b.slots] }

// trials is the sequence of draws that every pixel goes through.
type trials struct {
	Options
	method    method
	sources   []Colours
	ends      []int64  // for each source, the number of windows in it and in those before
	reach     []offset // what forks are drawn from
	firstFork []offset // the fork that every pixel starts with
	kept      []func() *batch
}

func newTrials(sources []Colours, o Options, method method) *trials {
	t := &trials{Options: o, method: method, sources: sources, reach: reach(o.Eps, o.Eta)}
	var windows int64
	for _, s := range sources {
		windows += int64((s.W - 2*o.Eps) * (s.H - 2*o.Eps))
		t.ends = append(t.ends, windows)
	}
	t.firstFork = t.appendFork(nil, t.stream(0))
	for i := range min(t.batches(), keptBatches) {
		t.kept = append(t.kept, sync.OnceValue(func() *batch { return t.draw(i) }))
	}
	return t
}

// reach returns, in row order, the offsets with eta < max(|dx|, |dy|) ≤ eps.
func reach(eps, eta int) (offsets []offset) {
	for y := range 2*eps + 1 {
		for x := range 2*eps + 1 {
			if max(x-eps, eps-x, y-eps, eps-y) > eta {
				offsets = append(offsets, offset{uint16(x), uint16(y)})
			}
		}
	}
	return offsets
}

func (t *trials) batches() int { return intmath.CeilDiv(t.T, batchSize) }

func (t *trials) batch(i int) *batch {
	if i < len(t.kept) {
		return t.kept[i]()
	}
	return t.draw(i)
}

// stream returns one of the seed's independent streams of random numbers.
func (t *trials) stream(number int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], t.Seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(number))
	return rand.New(rand.NewChaCha8(key))
}

func (t *trials) draw(i int) *batch {
	n := min(batchSize, t.T-i*batchSize)
	rng := t.stream(1 + i)
	b := &batch{windows: make([]window, n), centres: make([]colour, n), slots: t.slots()}
	b.forks = make([]offset, 0, n*b.slots)
	for j := range n {
		b.windows[j] = t.drawWindow(rng)
		b.centres[j] = b.windows[j].at(t.centre())
		b.forks = t.appendFork(b.forks, rng)
	}
	if t.Mutate > 0 {
		// A stream of their own leaves a seed's pixels and forks as they are without mutation.
		rng := t.stream(-1 - i)
		for range n {
			b.mutations = append(b.mutations, t.drawMutation(rng))
		}
	}
	b.colourIndex.fill(b.centres)
	b.records = t.method.records(b)
	return b
}

func (t *trials) drawWindow(rng *rand.Rand) window {
	n := rng.Int64N(t.ends[len(t.ends)-1])
	i, _ := slices.BinarySearch(t.ends, n+1)
	source := t.sources[i]
	place := int(t.ends[i] - 1 - n)
	across := source.W - 2*t.Eps
	return window{source.pix[place/across*source.W+place%across:], source.W}
}

func (t *trials) appendFork(forks []offset, rng *rand.Rand) []offset {
	for range t.M {
		forks = append(forks, t.drawOffset(rng))
	}
	for range t.slots() - t.M {
		forks = append(forks, t.centre())
	}
	return forks
}

func (t *trials) drawOffset(rng *rand.Rand) offset { return t.reach[rng.IntN(len(t.reach))] }
