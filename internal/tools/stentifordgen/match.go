package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// neighbourSize is that of a double word of offset, and then one of colour, for each lane.
const neighbourSize = 8 * lanes

// match emits the kernel that runs one trial by gathering, with a double word to a lane.
// It leaves each vector of lanes as soon as all of them have mismatched.
func (e *emitter) match() {
	const signature = "func(centres *byte, neighbours []byte, centre uint32, pix []uint32, stride, slack int) uint64"
	e.function("match", signature, func() {
		centres, pix := e.argument("centres"), e.Load(e.Param("pix").Base(), e.GP64())
		firstNeighbour, end := e.slice("neighbours", neighbourSize)
		centre := e.GP64()
		e.Load(e.Param("centre"), centre.As32())
		there, stride := e.spread(e.VPBROADCASTD, centre), e.spread(e.VPBROADCASTD, e.argument("stride"))
		slack, zero, matched := e.spread(e.VPBROADCASTB, e.argument("slack")), e.bytesOf(0), e.GP64()
		e.XORQ(matched, matched)
		for offset := 0; offset < 4*lanes; offset += e.width {
			alive := e.alike(there, at(centres, offset), slack, zero)
			neighbour := e.clone(firstNeighbour)
			done := e.newLabel("done")
			e.loop("neighbour", neighbour, end, neighbourSize, func() {
				e.TESTQ(alive, alive)
				e.JZ(operand.LabelRef(done))
				colours := e.gather(pix, e.indexes(at(neighbour, offset), stride), zero)
				e.ANDQ(e.alike(colours, at(neighbour, 4*lanes+offset), slack, zero), alive)
			})
			e.SHLQ(operand.U8(offset/4), alive)
			e.ORQ(alive, matched)
			e.Label(done)
		}
		e.Store(matched, e.ReturnIndex(0))
	})
}

// indexes returns y·stride + x for offsets that hold x in their low half and y in their high.
func (e *emitter) indexes(offsets operand.Mem, stride reg.VecVirtual) reg.VecVirtual {
	half, both := operand.U8(16), e.fresh(e.move, offsets)
	x, y := e.fresh(e.VPSRLD, half, e.fresh(e.VPSLLD, half, both)), e.fresh(e.VPSRLD, half, both)
	return e.fresh(e.VPADDD, x, e.fresh(e.VPMULLD, stride, y))
}

// alike returns a bit for each lane in which no byte of the two colours differs by more than slack.
func (e *emitter) alike(a reg.VecVirtual, colours operand.Mem, slack, zero reg.VecVirtual) reg.Register {
	b := e.fresh(e.move, colours)
	distance := e.fresh(e.or, e.fresh(e.VPSUBUSB, a, b), e.fresh(e.VPSUBUSB, b, a))
	return e.zeros(e.fresh(e.VPSUBUSB, slack, distance), zero)
}
