package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"github.com/mmcloughlin/avo/operand"

	"dorsal/internal/tools/asm"
)

// An instruction takes its operands in the assembler's order, the destination last.
type instruction func(...operand.Op)

// apply emits op once for each register of the shape. Its arguments come in Go's order.
func (c *compiler) apply(op instruction, args ...value) value {
	return c.applyTo(c.fresh(), op, args...)
}

func (c *compiler) applyTo(result value, op instruction, args ...value) value {
	for i, dst := range result {
		operands := []operand.Op{dst}
		for _, arg := range args {
			operands = append([]operand.Op{arg[i]}, operands...)
		}
		op(operands...)
	}
	return result
}

func withImmediate(n uint8, op instruction) instruction {
	return func(operands ...operand.Op) { op(append([]operand.Op{operand.U8(n)}, operands...)...) }
}

func (c *compiler) word(bits uint32) value {
	return c.broadcast(c.literal(fmt.Sprintf("x%08x", bits), bits))
}

func (c *compiler) evalAll(list []ast.Expr) (values []value) {
	for _, e := range list {
		values = append(values, c.eval(e))
	}
	return values
}

func (c *compiler) eval(e ast.Expr) value {
	if v := c.Types[e].Value; v != nil {
		if c.kind(e) == types.Float32 {
			f, _ := constant.Float32Val(v)
			return c.word(math.Float32bits(f))
		}
		n, _ := constant.Int64Val(constant.ToInt(v))
		return c.word(uint32(n))
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := c.values[c.Uses[e]]; ok {
			return v
		}
		return c.broadcast(c.parameter(e))
	case *ast.IndexExpr:
		return c.load(e)
	case *ast.CallExpr:
		return c.call(e)
	case *ast.BinaryExpr:
		if c.kind(e.X) == types.Float32 {
			return c.floatOperation(e)
		}
		return c.integerOperation(e)
	}
	c.refuse(e, "this expression cannot be vectorized")
	return nil
}

func (c *compiler) floatOperation(e *ast.BinaryExpr) value {
	if e.Op == token.ADD || e.Op == token.SUB {
		c.refuseFusing(e.X)
		c.refuseFusing(e.Y)
	}
	x, y := c.eval(e.X), c.eval(e.Y)
	arithmetic := map[token.Token]instruction{
		token.ADD: c.VADDPS, token.SUB: c.VSUBPS, token.MUL: c.VMULPS, token.QUO: c.VDIVPS,
	}
	if op, ok := arithmetic[e.Op]; ok {
		return c.apply(op, x, y)
	}
	predicates := map[token.Token]uint8{token.EQL: asm.EqualTo, token.LSS: asm.LessThan, token.GTR: asm.GreaterThan}
	predicate, ok := predicates[e.Op]
	if !ok {
		c.refuse(e, "compare with ==, < or >")
	}
	condition := c.fresh()
	if c.lanes == 16 {
		for i := range condition {
			condition[i] = c.K()
		}
	}
	return c.applyTo(condition, withImmediate(predicate, c.VCMPPS), x, y)
}

// refuseFusing rejects a bare product as the operand of a sum.
func (c *compiler) refuseFusing(e ast.Expr) {
	if product, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && product.Op == token.MUL && c.Types[e].Value == nil {
		c.refuse(e, "wrap this product in float32(), or Go may fuse it with the sum")
	}
}

func (c *compiler) integerOperation(e *ast.BinaryExpr) value {
	if c.size(e) != 4 {
		c.refuse(e, "integers must be 32 bits wide")
	}
	if shift := c.Types[e.Y].Value; shift != nil && (e.Op == token.SHL || e.Op == token.SHR) {
		op := c.VPSLLD
		if e.Op == token.SHR {
			op = map[types.BasicKind]instruction{types.Int32: c.VPSRAD, types.Uint32: c.VPSRLD}[c.kind(e)]
		}
		n, _ := constant.Int64Val(shift)
		return c.apply(withImmediate(uint8(n), op), c.eval(e.X))
	}
	arithmetic := map[token.Token]instruction{
		token.ADD: c.VPADDD, token.SUB: c.VPSUBD, token.MUL: c.VPMULLD, token.AND: c.VANDPS,
	}
	op, ok := arithmetic[e.Op]
	if !ok {
		c.refuse(e, "this operator cannot be vectorized")
	}
	return c.apply(op, c.eval(e.X), c.eval(e.Y))
}

func (c *compiler) call(e *ast.CallExpr) value {
	args := c.evalAll(e.Args)
	if c.Types[e.Fun].IsType() {
		return c.convert(args[0], c.kind(e.Args[0]), c.kind(e))
	}
	switch name := types.ExprString(e.Fun); name {
	case "math.Float32bits", "math.Float32frombits":
		return args[0]
	case "greater":
		return c.apply(c.VMAXPS, args...)
	case "lesser":
		return c.apply(c.VMINPS, args...)
	case "sqrt":
		return c.apply(c.VSQRTPS, args...)
	case "abs":
		return c.apply(c.VANDPS, args[0], c.word(math.MaxInt32))
	case "pick":
		return c.apply(c.blend, args[2], args[1], args[0])
	default:
		if c.funcs[name] == nil {
			c.refuse(e, "only the package's own functions can be inlined")
		}
		return c.inline(c.funcs[name], args)
	}
}

// blend takes a condition, the value where it holds, the value elsewhere, and the destination.
func (c *compiler) blend(op ...operand.Op) {
	if c.lanes == 16 {
		c.VBLENDMPS(op[1], op[2], op[0], op[3])
	} else {
		c.VBLENDVPS(op[0], op[1], op[2], op[3])
	}
}

// convert assumes that the value fits the new type and an int32.
func (c *compiler) convert(v value, from, to types.BasicKind) value {
	switch {
	case from != types.Float32 && to == types.Float32:
		return c.apply(c.VCVTDQ2PS, v)
	case from == types.Float32 && to != types.Float32:
		return c.apply(c.VCVTTPS2DQ, v)
	}
	return v
}

func (c *compiler) inline(f *ast.FuncDecl, args []value) value {
	for i, name := range parameters(f) {
		c.values[c.Defs[name]] = args[i]
	}
	last := len(f.Body.List) - 1
	c.block(f.Body.List[:last])
	return c.eval(f.Body.List[last].(*ast.ReturnStmt).Results[0])
}
