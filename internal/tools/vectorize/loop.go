package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A compiler emits one function.
type compiler struct {
	*source
	*build.Context
	constants map[string]operand.Mem
	shapes    []shape
	labels    int

	counters  map[string]reg.Register // of the open loops, by variable
	bases     map[string]reg.Register // addresses computed ahead of the innermost loop
	latest    map[string]pointer      // into each slice, since the last label
	innermost string                  // the variable of that loop
	lane      string                  // the variable of the vector loop
	shape                             // of the vector loop's present copy
	values    map[types.Object]value
	loaded    map[operand.Mem]reg.Register
	homes     map[types.Object]value // of the variables that a loop carries from turn to turn
	strides   map[int]bool           // that the vector loop loads with
}

func (c *compiler) function(k kernel, set instructionSet) {
	c.Function(k.name + set.name)
	c.latest = map[string]pointer{}
	c.Attributes(attr.NOSPLIT)
	c.SignatureExpr("func" + k.signature())
	for _, assign := range all[*ast.AssignStmt](k.Body) {
		if stored, ok := assign.Lhs[0].(*ast.IndexExpr); ok {
			terms := c.expand(stored.Index)
			c.lane = types.ExprString(terms[len(terms)-1].factors[0])
		}
	}
	c.block(k.Body.List)
	c.VZEROUPPER()
	c.RET()
}

func (c *compiler) block(list []ast.Stmt) {
	for _, stmt := range list {
		switch stmt := stmt.(type) {
		case *ast.DeclStmt:
			if stmt.Decl.(*ast.GenDecl).Tok != token.CONST {
				c.refuse(stmt, "declare variables with :=")
			}
		case *ast.AssignStmt:
			c.assign(stmt)
		case *ast.RangeStmt:
			c.loop(stmt)
		case *ast.ExprStmt:
			c.prefetch(stmt)
		default:
			c.refuse(stmt, "only assignments and range loops can be vectorized")
		}
	}
}

func (c *compiler) prefetch(stmt *ast.ExprStmt) {
	call, ok := stmt.X.(*ast.CallExpr)
	if !ok || types.ExprString(call.Fun) != "wantSoon" {
		c.refuse(stmt, "only wantSoon can be called for its effect")
	}
	c.PREFETCHT1(c.address(call.Args[0].(*ast.IndexExpr)))
}

func (c *compiler) loop(loop *ast.RangeStmt) {
	counter, count := c.GP64(), c.parameter(loop.X)
	c.XORQ(counter, counter)
	c.counters[variable(loop)] = counter
	if len(all[*ast.RangeStmt](loop.Body)) == 0 {
		c.hoist(loop)
	}
	if variable(loop) == c.lane {
		uniform, outside := c.values, c.shape
		for _, c.shape = range c.shapes {
			c.values = c.spread(uniform)
			c.loaded = map[operand.Mem]reg.Register{}
			c.repeat(counter, count, c.count*c.lanes, func() { c.block(loop.Body.List) })
		}
		c.values, c.shape = uniform, outside
	} else {
		c.repeat(counter, count, 1, c.carrying(loop.Body))
	}
	c.bases = nil
}

// repeat emits: for ; counter+step <= count; counter += step { body }.
func (c *compiler) repeat(counter reg.Register, count operand.Op, step int, body func()) {
	c.labels++
	top, end := fmt.Sprint("loop", c.labels), fmt.Sprint("done", c.labels)
	last := c.GP64()
	c.MOVQ(count, last)
	c.SUBQ(operand.U32(step), last)
	c.CMPQ(counter, last)
	c.JG(operand.LabelRef(end))
	c.label(top)
	body()
	c.ADDQ(operand.U32(step), counter)
	c.CMPQ(counter, last)
	c.JLE(operand.LabelRef(top))
	c.label(end)
}

func (c *compiler) label(name string) {
	c.Label(name)
	clear(c.latest)
}

// carrying gives the outer variables that body assigns registers of their own,
// and returns the emitter of a body that leaves them there for its next turn.
func (c *compiler) carrying(body *ast.BlockStmt) func() {
	var carried []types.Object
	c.homes = map[types.Object]value{}
	for _, assign := range all[*ast.AssignStmt](body) {
		for _, target := range assign.Lhs {
			if name, ok := target.(*ast.Ident); ok && c.values[c.Uses[name]] != nil {
				v := c.Uses[name]
				c.values[v] = c.move(c.fresh(), c.values[v])
				carried = append(carried, v)
				c.homes[v] = c.values[v]
			}
		}
	}
	return func() {
		c.block(body.List)
		for _, v := range carried {
			c.values[v] = c.move(c.homes[v], c.values[v])
		}
		c.homes = nil
	}
}

func (c *compiler) assign(stmt *ast.AssignStmt) {
	if stmt.Tok == token.ADD_ASSIGN && c.kind(stmt.Lhs[0]) == types.Float32 {
		c.refuseFusing(stmt.Rhs[0])
		v := c.Uses[stmt.Lhs[0].(*ast.Ident)]
		sum := c.fresh()
		if c.homes[v] != nil {
			sum = c.homes[v]
		}
		c.values[v] = c.applyTo(sum, c.VADDPS, c.values[v], c.eval(stmt.Rhs[0]))
		return
	}
	if stmt.Tok != token.ASSIGN && stmt.Tok != token.DEFINE {
		c.refuse(stmt, "only =, := and += on floats can be vectorized")
	}
	values := c.evalAll(stmt.Rhs)
	for i, target := range stmt.Lhs {
		switch target := target.(type) {
		case *ast.Ident:
			if _, isAlias := stmt.Rhs[i].(*ast.Ident); isAlias {
				c.refuse(stmt, "a second name for a value would share its register")
			}
			c.values[c.ObjectOf(target)] = values[i]
		case *ast.IndexExpr:
			c.store(target, values[i])
		}
	}
}
