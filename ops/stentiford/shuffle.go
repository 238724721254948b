//go:build (amd64 || arm64) && !purego

package stentiford

import (
	"crypto/subtle"
	"encoding/binary"

	"dorsal/internal/base/lists"
)

// What follows is the layout that internal/tools/stentifordgen writes its kernels for.
const (
	maxShuffleEps   = 7   // a byte numbers the offsets
	maxShuffleSlack = 126 // differences saturate at 127

	sign      = 0x80                 // flipping it makes a channel a signed byte
	headSize  = 16                   // of a record
	tableSize = 16                   // the bytes that a shuffle chooses among
	layerSize = channels * tableSize // a table for each channel
	bankSize  = 8                    // the layers that a non-negative index can reach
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

// shuffleKernels are those of one instruction set.
type shuffleKernels struct {
	transpose func(cells *cell, patch *colour, stride int, corners *[lanes]int32, side int) // fills cells from windows
	trials    shuffleKernel
	xorLayers bool // they want each layer but the first of a bank as its XOR with the one before
}

// fitsShuffle reports whether the shuffle method serves the options.
func (o Options) fitsShuffle() bool { return o.Eps <= maxShuffleEps && o.slack() <= maxShuffleSlack }

// shuffle is the method for small windows. It has a byte to a lane, and a
// trial's window is a few tables in which all the lanes look at once.
type shuffle struct {
	Options
	kernels    shuffleKernels
	cells      []cell // the loaded group's windows, row after row
	neighbours []cell // m for each group
	matches    [lanes]uint8
}

// pitch returns how many cells lie between rows: they are made four at a time.
func (r *shuffle) pitch() int { return (r.side() + 3) &^ 3 }

func (r *shuffle) cell(o offset) int { return int(o.y)*r.pitch() + int(o.x) }

// number counts the offsets in row order, leaving out the centre.
func (r *shuffle) number(o offset) uint8 {
	n := int(o.y)*r.side() + int(o.x)
	if n > r.side()*r.side()/2 {
		n--
	}
	return uint8(n)
}

func (r *shuffle) layers() int { return (r.side()*r.side() - 1 + tableSize - 1) / tableSize }

func (r *shuffle) recordSize() int { return (headSize + r.layers()*layerSize + 8*r.M + 15) &^ 15 }

// records writes for each trial the channels of its centre, four times each; its window's
// layers; and for each offset of its fork the number, four times, and the place of its cell.
func (r shuffle) records(b *batch) []byte {
	size := r.recordSize()
	offsets := reach(r.Eps, 0)
	records := make([]byte, len(b.windows)*size)
	for j, window := range b.windows {
		record := records[j*size:]
		for c := range channels {
			binary.LittleEndian.PutUint32(record[4*c:], fourTimes(b.centres[j].channel(c)^sign))
		}
		layers := record[headSize:][:r.layers()*layerSize]
		fillLayers(layers, window, offsets)
		if r.kernels.xorLayers {
			xorLayers(layers)
		}
		fork := record[headSize+len(layers):]
		for i, o := range b.forks[j*r.M:][:r.M] {
			binary.LittleEndian.PutUint32(fork[8*i:], fourTimes(r.number(o)))
			binary.LittleEndian.PutUint32(fork[8*i+4:], uint32(r.cell(o)*cellSize))
		}
	}
	return records
}

func fourTimes(b uint8) uint32 { return uint32(b) * 0x01010101 }

// fillLayers writes the window's colours at the offsets.
func fillLayers(layers []byte, w window, offsets []offset) {
	for n, o := range offsets {
		colour := w.at(o)
		dst := layers[n/tableSize*layerSize+n%tableSize:]
		dst[0] = colour.channel(0) ^ sign
		dst[tableSize] = colour.channel(1) ^ sign
		dst[2*tableSize] = colour.channel(2) ^ sign
	}
}

func xorLayers(layers []byte) {
	for i := len(layers)/layerSize - 1; i > 0; i-- {
		if i != bankSize {
			layer := layers[i*layerSize:][:layerSize]
			subtle.XORBytes(layer, layer, layers[(i-1)*layerSize:])
		}
	}
}

func (r shuffle) newRunner() runner {
	r.cells = make([]cell, r.side()*r.pitch())
	return &r
}

func (r *shuffle) reserve(groups int) { lists.Resize(&r.neighbours, groups*r.M) }

func (r *shuffle) load(g *group) {
	r.kernels.transpose(&r.cells[0], &g.patch.pix[0], g.patch.stride, &g.corners, r.side())
}

func (r *shuffle) start(g *group, fork []offset) {
	for i, o := range fork {
		neighbour := &r.neighbours[g.number*r.M+i]
		numbers := fourTimes(r.number(o))
		neighbour.colours = r.cells[r.cell(o)].colours
		for l := range neighbour.numbers {
			neighbour.numbers[l] = numbers
		}
	}
}

func (r *shuffle) run(g *group, b *batch, trials []uint16) {
	clear(r.matches[:])
	neighbours := r.neighbours[g.number*r.M:][:r.M]
	r.kernels.trials(&r.matches, neighbours, &r.cells[0], &b.records[0], r.recordSize(), trials, r.Eps, r.slack())
	for l, n := range &r.matches {
		g.matches[l] += uint32(n)
	}
}
