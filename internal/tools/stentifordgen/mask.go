package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// mask returns a register for a set of byte lanes: a bit for each on AVX-512, and elsewhere a byte of all ones.
func (e *emitter) mask() reg.Register {
	if e.wide() {
		return e.K()
	}
	return e.vector()
}

// loadMask reads what storeMask wrote.
func (e *emitter) loadMask(from operand.Mem) reg.Register {
	if !e.wide() {
		return e.fresh(e.move, from)
	}
	mask := e.K()
	e.KMOVQ(from, mask)
	return mask
}

func (e *emitter) storeMask(mask reg.Register, to operand.Mem) {
	if e.wide() {
		e.KMOVQ(mask, to)
	} else {
		e.move(mask, to)
	}
}

// flag returns all the lanes or none, from 8 bytes that are all ones or all zeros.
func (e *emitter) flag(from operand.Mem) reg.Register {
	if e.wide() {
		return e.loadMask(from)
	}
	return e.fresh(e.VPBROADCASTD, from)
}

// A logic is an operation on two masks, with its destination last.
type logic func(a, b, to operand.Op)

func (e *emitter) logic(narrow, wide logic) logic {
	if e.wide() {
		return wide
	}
	return narrow
}

// maskAndNot gives the lanes of a that are not in b.
func (e *emitter) maskAndNot(a, b, to operand.Op) { e.logic(e.VPANDN, e.KANDNQ)(a, b, to) }

func (e *emitter) maskAnd(a, b, to operand.Op) { e.logic(e.VPAND, e.KANDQ)(a, b, to) }
func (e *emitter) maskOr(a, b, to operand.Op)  { e.logic(e.VPOR, e.KORQ)(a, b, to) }
func (e *emitter) maskXor(a, b, to operand.Op) { e.logic(e.VPXOR, e.KXORQ)(a, b, to) }

// maskOf emits op into a new mask.
func (e *emitter) maskOf(op logic, a, b reg.Register) reg.Register {
	mask := e.mask()
	op(a, b, mask)
	return mask
}

// equal returns the mask of the bytes that a and b share.
func (e *emitter) equal(a, b reg.Register) reg.Register {
	mask := e.mask()
	e.VPCMPEQB(a, b, mask)
	return mask
}

// emptyMask returns a new mask of bytes.
func (e *emitter) emptyMask() reg.Register {
	if !e.wide() {
		return e.bytesOf(0)
	}
	mask := e.K()
	e.KXORQ(reg.K0, reg.K0, mask)
	return mask
}

// atMost sets mask to the unsigned bytes of v that do not exceed limit's.
func (e *emitter) atMost(v, limit, mask reg.Register) {
	switch {
	case e.wide():
		const lessOrEqual = 2
		e.VPCMPUB(operand.U8(lessOrEqual), limit, v, mask)
	case e.neon():
		e.native("CMHS")(v, limit, mask)
	default:
		e.VPCMPEQB(limit, e.fresh(e.VPMAXUB, limit, v), mask)
	}
}

// count adds 1 to the bytes under the mask.
func (e *emitter) count(mask reg.Register, counts operand.Mem) {
	if e.wide() {
		bytes := e.vector()
		e.VPMOVM2B(mask, bytes)
		mask = bytes
	}
	e.move(e.fresh(e.VPSUBB, mask, e.fresh(e.move, counts)), counts)
}

// replace writes src over the bytes of dst under the mask, and returns the result.
// It stores the whole vector, as a load soon after a masked store would stall.
func (e *emitter) replace(mask reg.Register, src operand.Op, dst operand.Mem) reg.VecVirtual {
	v := e.fresh(e.move, dst)
	if e.wide() {
		e.VPBLENDMB(src, v, mask, v)
	} else {
		e.VPBLENDVB(mask, src, v, v)
	}
	e.move(v, dst)
	return v
}
