package asm

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Native returns one of NEON's instructions on bytes that AVX lacks, for a function that is built for arm64 alone.
// The destination comes last.
//
//	SABD a, b, to           to = |b − a|, of signed bytes
//	CMHS a, b, to           to = b ≥ a, of unsigned bytes
//	TBL  index, table…, to  to = table[index], or 0 beyond the table
//	TBX  index, table…, to  the same, but to keeps its byte beyond the table
//
// A table is the first one to four of [TableRegisters].
func Native(opcode string, operands ...operand.Op) *ir.Instruction {
	last := len(operands) - 1
	in := &ir.Instruction{Opcode: opcode, Operands: operands}
	in.Inputs = append(in.Inputs, operands[:last]...)
	in.Outputs = append(in.Outputs, operands[last])
	if opcode == "TBX" {
		in.Inputs = append(in.Inputs, operands[last])
	}
	return in
}

// TableRegisters returns those that hold a table. They must be consecutive, which the allocator cannot promise.
func TableRegisters() []operand.Op { return []operand.Op{reg.X27, reg.X28, reg.X29, reg.X30} }

// native prints the instructions that [Native] makes.
func (t *translator) native(opcode string, op []operand.Op) bool {
	switch opcode {
	case "SABD", "CMHS":
		t.encode(opcode, number(op[2]), t.vector(op[1]), t.vector(op[0]))
	case "TBL", "TBX":
		var all []string
		for _, r := range op {
			all = append(all, lanesOf(number(r), "B16"))
		}
		last := len(all) - 1
		t.emit("V"+opcode, all[0], fmt.Sprintf("[%s]", strings.Join(all[1:last], ", ")), all[last])
	default:
		return false
	}
	return true
}
