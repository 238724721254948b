//go:build (amd64 || arm64) && !purego

package stentiford

import "dorsal/internal/base/lists"

// What follows is the layout that internal/tools/stentifordgen writes its kernels for.
const (
	maxShuffleEps   = 7   // a byte numbers the offsets
	maxShuffleSlack = 126 // differences saturate at 127

	sign      = 0x80 // flipping it makes a channel a signed byte
	emptySlot = 0xff // the number of the centre
	cellSize  = (channels + 1) * lanes
)

// A cell holds each lane's colour at one offset, in signed bytes.
type cell struct {
	colours [channels][lanes]int8
	numbers [lanes / 4]uint32 // in a fork, a byte for each lane that says which offset that is
}

// A shuffleKernel runs trials, of which there must be one or more, and adds to matches.
type shuffleKernel func(
	matches *[lanes]uint8, neighbours []cell, cells *cell, records *byte, size int, trials []uint16, eps, slack int,
)

// A mutateKernel does the same for forks that mutate.
type mutateKernel func(
	matches *[lanes]uint8, neighbours []cell, cells *cell, records *byte, size int, trials []uint16, eps, slack int,
	competent *laneMask,
)

// A laneMask is a set of lanes in the kernel's own form. All zeros is the empty set.
type laneMask [lanes]byte

// shuffleKernels are those of one instruction set.
type shuffleKernels struct {
	transpose func(cells *cell, patch *colour, stride int, corners *[lanes]int32, side int) // fills cells from windows
	trials    shuffleKernel
	mutate    mutateKernel
	xorLayers bool // they want each layer but the first of a bank as its XOR with the one before
}

// fitsShuffle reports whether the shuffle method serves the options.
func (o Options) fitsShuffle() bool { return o.Eps <= maxShuffleEps && o.slack() <= maxShuffleSlack }

// shuffle is the method for small windows. It has a byte to a lane, and a
// trial's window is a few tables in which all the lanes look at once.
type shuffle struct {
	Options
	kernels    shuffleKernels
	cells      []cell     // the loaded group's windows, row after row
	neighbours []cell     // a fork's slots for each group
	competent  []laneMask // for each group
	matches    [lanes]uint8
}

// pitch returns how many cells lie between rows: they are made four at a time.
func (r *shuffle) pitch() int { return (r.side() + 3) &^ 3 }

func (r *shuffle) cell(o offset) int { return int(o.y)*r.pitch() + int(o.x) }

// number counts the offsets in row order, leaving out the centre.
func (r *shuffle) number(o offset) uint8 {
	if o == r.centre() {
		return emptySlot
	}
	n := int(o.y)*r.side() + int(o.x)
	if n > r.side()*r.side()/2 {
		n--
	}
	return uint8(n)
}

func (r shuffle) newRunner() runner {
	r.cells = make([]cell, r.side()*r.pitch())
	return &r
}

func (r *shuffle) reserve(groups int) {
	lists.Resize(&r.neighbours, groups*r.slots())
	if r.Mutate > 0 {
		clear(lists.Resize(&r.competent, groups))
	}
}

func (r *shuffle) load(g *group) {
	r.kernels.transpose(&r.cells[0], &g.patch.pix[0], g.patch.stride, &g.corners, r.side())
}

func (r *shuffle) start(g *group, fork []offset) {
	for i, o := range fork {
		neighbour := &r.neighbours[g.number*len(fork)+i]
		numbers := fourTimes(r.number(o))
		neighbour.colours = r.cells[r.cell(o)].colours
		for l := range neighbour.numbers {
			neighbour.numbers[l] = numbers
		}
	}
}

func (r *shuffle) run(g *group, b *batch, trials []uint16) {
	clear(r.matches[:])
	neighbours := r.neighbours[g.number*b.slots:][:b.slots]
	cells := &r.cells[0]
	records := &b.records[0]
	if r.Mutate > 0 {
		competent := &r.competent[g.number]
		r.kernels.mutate(&r.matches, neighbours, cells, records, r.recordSize(), trials, r.Eps, r.slack(), competent)
	} else {
		r.kernels.trials(&r.matches, neighbours, cells, records, r.recordSize(), trials, r.Eps, r.slack())
	}
	for l, n := range &r.matches {
		g.matches[l] += uint32(n)
	}
}
