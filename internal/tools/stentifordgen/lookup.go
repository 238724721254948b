package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"dorsal/internal/tools/asm"
)

// indexStep returns how far the indexes fall from one look-up to the next.
func (e *emitter) indexStep() uint8 {
	if e.neon() {
		return uint8(len(asm.TableRegisters()) * tableSize)
	}
	return tableSize
}

// lookUp yields each channel of the trial's window at the offsets that a neighbour numbers.
func (s shuffler) lookUp(indexes row, neighbour reg.Register, yield func(channel int, there row)) {
	if s.neon() {
		for c := range channels {
			yield(c, s.lookUpChannel(indexes, c))
		}
		return
	}
	for c, there := range s.shuffleLayers(indexes, neighbour) {
		yield(c, there)
	}
}

// lookUpChannel serves NEON, which chooses among four layers at once.
// An index beyond them leaves its lane to an earlier or a later look-up.
func (s shuffler) lookUpChannel(indexes row, channel int) (there row) {
	registers := asm.TableRegisters()
	for first := 0; first < s.layers(); first += len(registers) {
		table := registers[:min(len(registers), s.layers()-first)]
		for i, r := range table {
			s.move(s.table(first+i, channel), r)
		}
		if first > 0 {
			indexes = s.row(func(i, _ int) reg.VecVirtual { return s.fresh(s.VPSUBB, s.step, indexes[i]) })
		}
		for i, index := range indexes {
			operands := slices.Concat([]operand.Op{index}, table)
			if first == 0 {
				there = append(there, s.fresh(s.native("TBL"), operands...))
			} else {
				s.native("TBX")(append(operands, there[i])...)
			}
		}
	}
	return there
}

// shuffleLayers looks up all the channels on x86, whose shuffles choose among 16 bytes.
//
// A shuffle gives 0 for a negative index. So as the indexes step down, each lane
// takes a byte from every layer of its bank up to its own, and those XOR to its colour.
func (s shuffler) shuffleLayers(indexes row, neighbour reg.Register) (colours [channels]row) {
	for layer := range s.layers() {
		indexes = s.row(func(i, offset int) reg.VecVirtual {
			switch {
			case layer == 0:
				return indexes[i]
			case layer == bankSize:
				return s.fresh(s.xor, at(neighbour, numbers+offset), s.bytesOf(bankSize*tableSize))
			case s.layers() > bankSize: // the other bank's indexes must stay negative
				return s.fresh(s.VPSUBSB, s.step, indexes[i])
			}
			return s.fresh(s.VPSUBB, s.step, indexes[i])
		})
		for c := range colours {
			table := s.fresh(s.broadcast16, s.table(layer, c))
			for i, index := range indexes {
				found := s.fresh(s.VPSHUFB, index, table)
				if layer == 0 {
					colours[c] = append(colours[c], found)
				} else {
					s.xor(found, colours[c][i], colours[c][i])
				}
			}
		}
	}
	return colours
}
