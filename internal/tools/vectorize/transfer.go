package main

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"dorsal/internal/tools/asm"
)

// A value is a 32-bit quantity in every lane of each register of the present shape.
type value []reg.Register

func (c *compiler) vector() reg.VecVirtual {
	switch c.lanes {
	case 16:
		return c.ZMM()
	case 8:
		return c.YMM()
	}
	return c.XMM()
}

func (c *compiler) fresh() value {
	v := make(value, c.count)
	for i := range v {
		v[i] = c.vector()
	}
	return v
}

func (c *compiler) move(dst, src value) value {
	for i := range dst {
		if dst[i] != src[i] {
			c.VMOVAPS(src[i], dst[i])
		}
	}
	return dst
}

// broadcast returns the word at a place in every lane. One register serves the whole shape.
func (c *compiler) broadcast(at operand.Op) value {
	v := make(value, c.count)
	r := c.vector()
	c.VBROADCASTSS(at, r)
	for i := range v {
		v[i] = r
	}
	return v
}

// spread brings variables that were set outside the vector loop to its present shape.
func (c *compiler) spread(uniform map[types.Object]value) map[types.Object]value {
	values := map[types.Object]value{}
	for name, v := range uniform {
		r := v[0].(reg.VecVirtual)
		byLanes := map[int]reg.Register{16: r, 8: r.AsY(), 4: r.AsX(), 1: r.AsX()}
		values[name] = slices.Repeat(value{byLanes[c.lanes]}, c.count)
	}
	return values
}

func (c *compiler) load(access *ast.IndexExpr) value {
	at, stride, v := c.address(access), c.stride(access), c.fresh()
	if stride == 0 {
		return c.broadcast(at)
	}
	for i, r := range v {
		from := at.Offset(i * c.lanes * stride * c.size(access))
		switch {
		case c.size(access) < 4:
			c.loadUnsigned(r, from, c.size(access))
		case c.lanes == 1:
			c.VMOVSS(from, r)
		case stride == 1:
			c.VMOVUPS(from, r)
		default:
			c.loadAlternate(r, from)
		}
	}
	if c.lanes > 1 {
		c.strides[stride] = true
	}
	return v
}

func (c *compiler) loadUnsigned(r reg.Register, from operand.Mem, size int) {
	widenOne, widenMany := c.MOVWLZX, c.VPMOVZXWD
	if size == 1 {
		widenOne, widenMany = c.MOVBLZX, c.VPMOVZXBD
	}
	if c.lanes > 1 {
		widenMany(from, r)
		return
	}
	word := c.GP32()
	widenOne(from, word)
	c.VMOVD(word, r)
}

// loadAlternate takes every second float. It shuffles only within 128-bit
// groups, which is cheaper, and leaves it to the store to restore the order.
func (c *compiler) loadAlternate(r reg.Register, from operand.Mem) {
	choice := operand.U8(asm.EvenLanes)
	if from.Disp%8 != 0 {
		from = from.Offset(-4)
		choice = asm.OddLanes
	}
	c.VSHUFPS(choice, c.loadOnce(from.Offset(4*c.lanes)), c.loadOnce(from), r)
}

// loadOnce lets the even and the odd elements of a turn come from the same loads.
func (c *compiler) loadOnce(from operand.Mem) reg.Register {
	if c.loaded[from] == nil {
		c.loaded[from] = c.vector()
		c.VMOVUPS(from, c.loaded[from])
	}
	return c.loaded[from]
}

func (c *compiler) restoreOrder(r reg.Register) reg.Register {
	ordered := c.vector()
	switch c.lanes {
	case 8:
		c.VPERMPD(operand.U8(0b11_01_10_00), r, ordered)
	case 16:
		c.VMOVUPS(c.literal("pairOrder", 0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15), ordered)
		c.VPERMPS(r, ordered, ordered)
	default:
		return r
	}
	return ordered
}

func (c *compiler) store(access *ast.IndexExpr, v value) {
	if c.stride(access) != 1 || len(c.strides) > 1 {
		c.refuse(access, "a kernel stores to neighbours, and loads with one stride")
	}
	at := c.address(access)
	for i, r := range v {
		if c.strides[2] {
			r = c.restoreOrder(r)
		}
		to := at.Offset(i * c.lanes * c.size(access))
		switch {
		case c.kind(access) == types.Uint16:
			c.storeUint16(to, r.(reg.VecVirtual))
		case c.size(access) != 4:
			c.refuse(access, "only 32-bit values and uint16 can be stored")
		case c.lanes == 1:
			c.VMOVSS(r, to)
		default:
			c.VMOVUPS(r, to)
		}
	}
}

func (c *compiler) storeUint16(to operand.Mem, r reg.VecVirtual) {
	packed := c.XMM()
	switch c.lanes {
	case 16:
		c.VPMOVDW(r, to)
	case 8:
		c.VEXTRACTI128(operand.U8(1), r, packed)
		c.VPACKUSDW(packed, r.AsX(), packed)
		c.VMOVDQU(packed, to)
	case 4:
		c.VPACKUSDW(r, r, packed)
		c.VMOVQ(packed, to)
	default:
		c.VPEXTRW(operand.U8(0), r, to)
	}
}
