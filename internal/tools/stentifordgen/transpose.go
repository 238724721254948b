package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	cellSize = 4 * lanes // a row for each channel, and a spare
	strip    = 4         // pixels in 16 bytes, and so the cells that are made together
)

// pitch returns how many cells lie between the rows of a window.
func pitch(side int) int { return (side + strip - 1) / strip * strip }

// transpose emits the kernel that turns 64 windows into cells.
func (e *emitter) transpose() {
	e.function("transpose", "func(cells, patch *byte, stride int, corners *byte, side int)", func() {
		cells, patch, stride := e.argument("cells"), e.argument("patch"), e.argument("stride")
		corners, side := e.argument("corners"), e.argument("side")
		signs, y, x := e.bytesOf(0x80), e.GP64(), e.GP64()
		e.XORQ(y, y)
		e.loop("row", y, side, 1, func() {
			e.XORQ(x, x)
			e.loop("strip", x, side, strip, func() {
				from := e.GP64()
				e.LEAQ(operand.Mem{Base: patch, Index: x, Scale: 4}, from)
				for first := 0; first < lanes; first += e.width {
					e.interleaveLanes(from, at(corners, 4*first), at(cells, first))
					e.separateChannels(at(cells, first), signs)
				}
				e.ADDQ(operand.U32(strip*cellSize), cells)
			})
			e.LEAQ(operand.Mem{Base: patch, Index: stride, Scale: 4}, patch)
		})
	})
}

// interleaveLanes loads a strip for each lane of a vector. It leaves in each row
// of the strip's cells all the channels of a quarter of those lanes.
func (e *emitter) interleaveLanes(from reg.Register, corners, cells operand.Mem) {
	stripOf := func(lane int) operand.Mem {
		corner := e.GP64()
		e.MOVL(corners.Offset(4*lane), corner.As32())
		return operand.Mem{Base: from, Index: corner, Scale: 4}
	}
	for quarter := range 4 {
		var v [4]reg.VecVirtual
		for i := range v {
			v[i] = e.fresh(e.broadcast16, stripOf(4*quarter+i))
			if !e.neon() {
				e.VINSERTI128(operand.U8(1), stripOf(16+4*quarter+i), v[i], v[i])
			}
		}
		for pair, unpack := range []instruction{e.VPUNPCKLBW, e.VPUNPCKHBW} {
			a, b := e.fresh(unpack, v[1], v[0]), e.fresh(unpack, v[3], v[2])
			to := cells.Offset(2*pair*cellSize + quarter*lanes)
			e.move(e.fresh(e.VPUNPCKLWD, b, a), to)
			e.move(e.fresh(e.VPUNPCKHWD, b, a), to.Offset(cellSize))
		}
	}
}

// separateChannels finishes the strip's cells in place, and makes their bytes signed.
func (e *emitter) separateChannels(cells operand.Mem, signs reg.VecVirtual) {
	for pixel := range strip {
		row := func(i int) operand.Mem { return cells.Offset(pixel*cellSize + i*lanes) }
		v0, v2 := e.fresh(e.move, row(0)), e.fresh(e.move, row(2))
		lowA, lowB := e.fresh(e.VPUNPCKLDQ, row(1), v0), e.fresh(e.VPUNPCKLDQ, row(3), v2)
		highA, highB := e.fresh(e.VPUNPCKHDQ, row(1), v0), e.fresh(e.VPUNPCKHDQ, row(3), v2)
		for c, v := range [channels]reg.VecVirtual{
			e.fresh(e.VPUNPCKLQDQ, lowB, lowA), e.fresh(e.VPUNPCKHQDQ, lowB, lowA),
			e.fresh(e.VPUNPCKLQDQ, highB, highA),
		} {
			e.move(e.fresh(e.xor, signs, v), row(c))
		}
	}
}
