//go:build (amd64 || arm64) && !purego

package stentiford

import (
	"crypto/subtle"
	"encoding/binary"
	"math"

	"dorsal/internal/base/intmath"
)

// A record is a trial as the shuffle method's kernels read it: its pixel's colour, its window's layers, its mutation
// if forks mutate, and an entry for each slot of its fork. internal/tools/stentifordgen writes them for this layout.
const (
	headSize     = 16                   // before the layers
	tableSize    = 16                   // the bytes that a shuffle chooses among
	layerSize    = channels * tableSize // a table for each channel
	bankSize     = 8                    // the layers that a non-negative index can reach
	entrySize    = 8
	flagSize     = 8
	mutationSize = entrySize + flagSize + 4*channels + 4
)

func (r *shuffle) layers() int { return intmath.CeilDiv(r.side()*r.side()-1, tableSize) }

func (r *shuffle) recordSize() int {
	size := headSize + r.layers()*layerSize + r.slots()*entrySize
	if r.Mutate > 0 {
		size += mutationSize + r.slots()*flagSize
	}
	return (size + 15) &^ 15
}

func (r shuffle) records(b *batch) []byte {
	size := r.recordSize()
	offsets := reach(r.Eps, 0)
	records := make([]byte, len(b.windows)*size)
	for j, window := range b.windows {
		record := records[j*size:][:size:size]
		appendColour(record[:0], b.centres[j])
		layers := record[headSize:][:r.layers()*layerSize]
		fillLayers(layers, window, offsets)
		if r.kernels.xorLayers {
			xorLayers(layers)
		}
		record = record[:headSize+len(layers)]
		if r.Mutate > 0 {
			record = r.appendMutation(record, b.mutations[j], window)
		}
		for slot, o := range b.fork(j) {
			record = r.appendEntry(record, o)
			if r.Mutate > 0 {
				record = appendFlag(record, slot == b.mutations[j].slot)
			}
		}
	}
	return records
}

// appendColour writes each channel four times.
func appendColour(record []byte, c colour) []byte {
	for i := range channels {
		record = binary.LittleEndian.AppendUint32(record, fourTimes(c.channel(i)^sign))
	}
	return record
}

// appendEntry writes an offset's number, four times, and the place of its cell.
func (r *shuffle) appendEntry(record []byte, o offset) []byte {
	record = binary.LittleEndian.AppendUint32(record, fourTimes(r.number(o)))
	return binary.LittleEndian.AppendUint32(record, uint32(r.cell(o)*cellSize))
}

func appendFlag(record []byte, set bool) []byte {
	var flag uint64
	if set {
		flag = math.MaxUint64
	}
	return binary.LittleEndian.AppendUint64(record, flag)
}

// appendMutation writes an entry for the new offset, whether that is a drop, the window's colour there, and the
// place of the slot. Where there is no mutation no slot is flagged, so the mutant is its parent and is never kept.
func (r *shuffle) appendMutation(record []byte, m mutation, w window) []byte {
	record = r.appendEntry(record, m.to)
	record = appendFlag(record, r.drops(m))
	record = appendColour(record, w.at(m.to))
	return binary.LittleEndian.AppendUint32(record, uint32(max(m.slot, 0)*cellSize))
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
