package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A term is a coefficient times integer variables. An index is a sum of them.
type term struct {
	coefficient int
	factors     []ast.Expr
}

func (t term) mentions(name string) bool {
	return slices.ContainsFunc(t.factors, func(f ast.Expr) bool {
		return slices.ContainsFunc(all[*ast.Ident](f), func(id *ast.Ident) bool { return id.Name == name })
	})
}

// expand multiplies an index out.
func (c *compiler) expand(e ast.Expr) (sum []term) {
	if v := c.Types[e].Value; v != nil {
		n, _ := constant.Int64Val(v)
		return []term{{coefficient: int(n)}}
	}
	binary, ok := ast.Unparen(e).(*ast.BinaryExpr)
	switch {
	case !ok:
		return []term{{1, []ast.Expr{ast.Unparen(e)}}}
	case binary.Op == token.ADD:
		return append(c.expand(binary.X), c.expand(binary.Y)...)
	case binary.Op != token.MUL:
		c.refuse(e, "an index may only add and multiply")
	}
	for _, x := range c.expand(binary.X) {
		for _, y := range c.expand(binary.Y) {
			sum = append(sum, term{x.coefficient * y.coefficient, slices.Concat(x.factors, y.factors)})
		}
	}
	return sum
}

// parameter returns where a parameter is passed; for a slice, where its length is.
func (c *compiler) parameter(e ast.Expr) operand.Op {
	component := c.Param(types.ExprString(e))
	if _, isSlice := c.TypeOf(e).(*types.Slice); isSlice {
		component = component.Len()
	}
	resolved, err := component.Resolve()
	if err != nil {
		c.refuse(e, err.Error())
	}
	return resolved.Addr
}

func (c *compiler) factor(e ast.Expr) operand.Op {
	if access, ok := e.(*ast.IndexExpr); ok {
		return c.address(access)
	}
	if counter, ok := c.counters[types.ExprString(e)]; ok {
		return counter
	}
	return c.parameter(e)
}

// product returns a register that holds t. It may be a loop's counter, and must not be changed.
func (c *compiler) product(t term) reg.Register {
	first := c.factor(t.factors[0])
	if counter, ok := first.(reg.Register); ok && len(t.factors) == 1 && t.coefficient == 1 {
		return counter
	}
	r := c.GP64()
	c.MOVQ(first, r)
	for _, f := range t.factors[1:] {
		c.IMULQ(c.factor(f), r)
	}
	if t.coefficient != 1 {
		c.IMUL3Q(operand.U32(t.coefficient), r, r)
	}
	return r
}

func (c *compiler) size(e ast.Expr) int {
	return int(types.SizesFor("gc", "amd64").Sizeof(c.TypeOf(e)))
}

func (t term) unknowns() (names string) {
	for _, f := range t.factors {
		names += " " + types.ExprString(f)
	}
	return names
}

// A pointer is a register that points to a slice's element at the sum of some terms.
type pointer struct {
	reg.Register
	terms []term
}

// toward returns what must be added to p to reach the sum of other terms, unless something must be taken away.
func (p pointer) toward(terms []term) (rest []term, ok bool) {
	rest = slices.Clone(terms)
	for _, t := range p.terms {
		i := slices.IndexFunc(rest, func(u term) bool {
			return u.unknowns() == t.unknowns() && u.coefficient >= t.coefficient
		})
		if i < 0 {
			return nil, false
		}
		rest[i].coefficient -= t.coefficient
	}
	return slices.DeleteFunc(rest, func(t term) bool { return t.coefficient == 0 }), p.Register != nil
}

// base returns a register that points to the slice's element at the sum of the terms.
// Where it can, it goes on from the slice's last such register, as from one row to the next.
func (c *compiler) base(access *ast.IndexExpr, terms []term) reg.Register {
	slice := types.ExprString(access.X)
	key := slice
	for _, t := range terms {
		key += fmt.Sprint(" + ", t.coefficient, t.unknowns())
	}
	if r, ok := c.bases[key]; ok {
		return r
	}
	r := c.latest[slice].Register
	rest, ok := c.latest[slice].toward(terms)
	if !ok {
		r = c.Load(c.Param(slice).Base(), c.GP64())
		rest = terms
	}
	for _, t := range rest {
		from := r
		r = c.GP64()
		c.LEAQ(operand.Mem{Base: from, Index: c.product(t), Scale: uint8(c.size(access))}, r)
	}
	c.latest[slice] = (pointer{r, terms})
	if c.bases != nil {
		c.bases[key] = r
	}
	return r
}

// split sorts an index into the terms that stand still in the innermost loop,
// those that move, and a constant.
func (c *compiler) split(access *ast.IndexExpr) (still, moving []term, offset int) {
	for _, t := range c.expand(access.Index) {
		switch {
		case len(t.factors) == 0:
			offset += t.coefficient
		case c.bases != nil && t.mentions(c.innermost):
			moving = append(moving, t)
		default:
			still = append(still, t)
		}
	}
	return still, moving, offset
}

// hoist computes ahead of an innermost loop the part of each address that it does not change.
func (c *compiler) hoist(loop *ast.RangeStmt) {
	c.bases = map[string]reg.Register{}
	c.innermost = variable(loop)
	for _, access := range all[*ast.IndexExpr](loop.Body) {
		still, _, _ := c.split(access)
		c.base(access, still)
	}
}

// address returns the place of an element in the first lane.
func (c *compiler) address(access *ast.IndexExpr) operand.Mem {
	still, moving, offset := c.split(access)
	at := operand.Mem{Base: c.base(access, still), Disp: offset * c.size(access)}
	if len(moving) > 1 {
		c.refuse(access, "an index may use the innermost loop's variable once")
	}
	for _, t := range moving {
		at.Index = c.product(term{1, t.factors})
		at.Scale = uint8(t.coefficient * c.size(access))
	}
	return at
}

// stride returns how many elements lie between neighbouring lanes of an access.
func (c *compiler) stride(access *ast.IndexExpr) int {
	for _, t := range c.expand(access.Index) {
		if t.mentions(c.lane) {
			if len(t.factors) > 1 || t.coefficient > 2 {
				c.refuse(access, "lanes must be one or two elements apart")
			}
			return t.coefficient
		}
	}
	return 0
}

// literal returns the place of constant data.
func (c *compiler) literal(name string, words ...uint32) operand.Mem {
	if _, ok := c.constants[name]; !ok {
		c.constants[name] = c.StaticGlobal(name)
		c.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, w := range words {
			c.AppendDatum(operand.U32(w))
		}
	}
	return c.constants[name]
}
