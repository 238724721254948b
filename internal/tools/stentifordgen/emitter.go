package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"dorsal/internal/tools/asm"
)

// An emitter writes for one instruction set. It writes NEON as AVX on 16 bytes, which package asm translates.
// Operands come in the assembler's order, the destination last.
type emitter struct {
	*build.Context
	set    string
	width  int // of a register, in bytes
	labels int
}

func (e *emitter) wide() bool { return e.width == 64 }
func (e *emitter) neon() bool { return e.width == 16 }

// function emits a kernel. A pointer's type is of no account here, so signatures say *byte.
func (e *emitter) function(name, signature string, body func()) {
	e.Function(name + e.set)
	e.Attributes(attr.NOSPLIT)
	e.SignatureExpr(signature)
	body()
	e.VZEROUPPER()
	e.RET()
}

func (e *emitter) argument(name string) reg.Register { return e.Load(e.Param(name), e.GP64()) }

// slice returns where a slice argument starts and ends.
func (e *emitter) slice(name string, elementSize int) (start, end reg.Register) {
	start, end = e.Load(e.Param(name).Base(), e.GP64()), e.Load(e.Param(name).Len(), e.GP64())
	e.IMUL3Q(operand.U32(elementSize), end, end)
	e.ADDQ(start, end)
	return start, end
}

func (e *emitter) clone(r reg.Register) reg.Register {
	c := e.GP64()
	e.MOVQ(r, c)
	return c
}

func (e *emitter) newLabel(name string) string {
	e.labels++
	return fmt.Sprint(name, e.labels)
}

// loop emits: do { body; counter += step } while counter < end.
func (e *emitter) loop(name string, counter reg.Register, end operand.Op, step int, body func()) {
	top := e.newLabel(name)
	e.Label(top)
	body()
	e.ADDQ(operand.U32(step), counter)
	e.CMPQ(counter, end)
	e.JB(operand.LabelRef(top))
}

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

func (e *emitter) vector() reg.VecVirtual {
	switch {
	case e.wide():
		return e.ZMM()
	case e.neon():
		return e.XMM()
	}
	return e.YMM()
}

// An instruction takes its destination last.
type instruction func(...operand.Op)

// native returns an instruction that only NEON has.
func (e *emitter) native(opcode string) instruction {
	return func(op ...operand.Op) { e.Instruction(asm.Native(opcode, op...)) }
}

// fresh emits op into a new vector.
func (e *emitter) fresh(op instruction, operands ...operand.Op) reg.VecVirtual {
	v := e.vector()
	op(append(operands, v)...)
	return v
}

// either chooses between an instruction of AVX2, which avo gives a fixed number of operands, and its wide form.
func (e *emitter) either(narrow func(a, b, c operand.Op), wide instruction, op []operand.Op) {
	if e.wide() {
		wide(op...)
	} else {
		narrow(op[0], op[1], op[2])
	}
}

func (e *emitter) xor(op ...operand.Op) { e.either(e.VPXOR, e.VPXORD, op) }
func (e *emitter) or(op ...operand.Op)  { e.either(e.VPOR, e.VPORD, op) }

func (e *emitter) move(op ...operand.Op) {
	if e.wide() {
		e.VMOVDQU64(op...)
	} else {
		e.VMOVDQU(op[0], op[1])
	}
}

// broadcast16 repeats 16 bytes of memory.
func (e *emitter) broadcast16(op ...operand.Op) {
	switch {
	case e.wide():
		e.VBROADCASTI32X4(op...)
	case e.neon():
		e.move(op...)
	default:
		e.VBROADCASTI128(op[0], op[1])
	}
}

// spread repeats the low byte or double word of an integer, as broadcast chooses.
func (e *emitter) spread(broadcast instruction, r reg.Register) reg.VecVirtual {
	x := e.XMM()
	e.VMOVQ(r, x)
	return e.fresh(broadcast, x)
}

func (e *emitter) bytesOf(value uint8) reg.VecVirtual {
	r := e.GP64()
	e.MOVQ(operand.U32(value), r)
	return e.spread(e.VPBROADCASTB, r)
}

// gather loads the double words at the indexes.
func (e *emitter) gather(base reg.Register, indexes, zero reg.VecVirtual) reg.VecVirtual {
	from := operand.Mem{Base: base, Index: indexes, Scale: 4}
	v := e.fresh(e.move, zero)
	if e.wide() {
		all := e.K()
		e.KXNORW(reg.K0, reg.K0, all)
		e.VPGATHERDD(from, all, v)
	} else {
		all := e.vector()
		e.VPCMPEQD(indexes, indexes, all)
		e.VPGATHERDD(all, from, v)
	}
	return v
}

// zeros returns a bit for each double word of v that is 0.
func (e *emitter) zeros(v, zero reg.VecVirtual) reg.Register {
	set := e.GP64()
	if e.wide() {
		mask := e.K()
		e.VPCMPEQD(zero, v, mask)
		e.KMOVW(mask, set.As32())
	} else {
		e.VMOVMSKPS(e.fresh(e.VPCMPEQD, zero, v), set.As32())
	}
	return set
}
