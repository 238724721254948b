package stentiford

import (
	"math/bits"

	"dorsal/internal/base/lists"
)

// A neighbour is one of the offsets of each lane's fork, with the colour that the lane's pixel has there.
type neighbour struct {
	offsets [lanes]offset
	colours [lanes]colour
}

// allLanes is a set with a bit for every lane.
const allLanes = 1<<lanes - 1

// A matcher returns a bit for each lane whose centre and neighbours match those of a trial's window.
type matcher func(centres *[lanes]colour, neighbours []neighbour, centre colour, pix []colour, stride, slack int) uint64

// gather is the method that serves any options: each lane reads the trial's window where its own fork points.
// Below, l%lanes is l, written so that the compiler needs no bounds check.
type gather struct {
	Options
	match      matcher
	neighbours []neighbour // a fork's slots for each group
	list       [lanes]uint8

	// These serve mutation.
	competent   []uint64     // the lanes of each group
	centreAlone [1]neighbour // an empty fork for the loaded group
}

func (r gather) records(*batch) []byte { return nil }
func (r gather) newRunner() runner     { return &r }

func (r *gather) reserve(groups int) {
	lists.Resize(&r.neighbours, groups*r.slots())
	clear(lists.Resize(&r.competent, groups))
}

func (r *gather) neighboursOf(g *group) []neighbour {
	return r.neighbours[g.number*r.slots():][:r.slots()]
}

func (r *gather) load(g *group) {
	if r.Mutate > 0 {
		r.centreAlone[0].assign(g, r.members(allLanes), r.centre())
	}
}

func (r *gather) start(g *group, fork []offset) { r.assignFork(g, r.members(allLanes), fork) }

func (r *gather) run(g *group, b *batch, trials []uint16) {
	if r.Mutate > 0 {
		r.runMutating(g, b, trials)
		return
	}
	neighbours := r.neighboursOf(g)
	slack := r.slack()
	for _, j := range trials {
		matched := r.match(&g.centres, neighbours, b.centres[j], b.windows[j].pix, b.windows[j].stride, slack)
		if matched == 0 {
			continue
		}
		list := r.members(matched)
		for _, l := range list {
			g.matches[l%lanes]++
		}
		r.assignFork(g, list, b.fork(int(j)))
	}
}

// members lists the lanes of a set. The result lasts until the next call.
func (r *gather) members(set uint64) []uint8 {
	list := r.list[:bits.OnesCount64(set)]
	for i := range list {
		list[i] = uint8(bits.TrailingZeros64(set))
		set &= set - 1
	}
	return list
}

// assignFork gives the fork to the listed lanes.
func (r *gather) assignFork(g *group, list []uint8, fork []offset) {
	neighbours := r.neighboursOf(g)
	for i, o := range fork {
		neighbours[i].assign(g, list, o)
	}
}

// assign gives the offset to the listed lanes.
func (t *neighbour) assign(g *group, list []uint8, o offset) {
	pix := g.patch.pix[int(o.y)*g.patch.stride+int(o.x):]
	for _, l := range list {
		t.offsets[l%lanes] = o
		t.colours[l%lanes] = pix[g.corners[l%lanes]]
	}
}

// matchGo is the matcher in plain Go. It lists the lanes that still match, and shortens the list without branching.
func matchGo(
	centres *[lanes]colour, neighbours []neighbour, centre colour, pix []colour, stride, slack int,
) (set uint64) {
	var list [lanes]uint8
	margin := guards + uint64(slack)*fields
	alive := matchCentres(&list, centres, centre, margin)
	for i := 0; i < len(neighbours) && len(alive) > 0; i++ {
		alive = neighbours[i].keepMatching(alive, window{pix, stride}, margin)
	}
	for _, l := range alive {
		set |= 1 << (l % lanes)
	}
	return set
}

func matchCentres(list *[lanes]uint8, centres *[lanes]colour, centre colour, margin uint64) []uint8 {
	n := uint(0)
	there := spread(centre)
	for l, here := range centres {
		list[n%lanes] = uint8(l)
		n += alike(spread(here)-there, margin)
	}
	return list[:n]
}

// keepMatching returns, in the same memory, those of the lanes that match there at this neighbour.
func (t *neighbour) keepMatching(alive []uint8, there window, margin uint64) []uint8 {
	var n uint
	for _, l := range alive {
		alive[n] = l
		n += alike(spread(t.colours[l%lanes])-spread(there.at(t.offsets[l%lanes])), margin)
	}
	return alive[:n]
}

// Plain Go compares all the channels at once, each in a 16-bit field of one word (SIMD within a register).
const (
	fields = 1 | 1<<16 | 1<<32
	guards = fields << 15
)

func spread(c colour) uint64 { return (uint64(c) | uint64(c)<<24) & (255 * fields) }

// alike takes the difference of two spread colours, and returns 1 if they match, and else 0.
// Each field of margin holds the slack under a guard bit, which a greater difference borrows.
func alike(difference, margin uint64) uint {
	if (margin+difference)&(margin-difference)&guards == guards {
		return 1
	}
	return 0
}
