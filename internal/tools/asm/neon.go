package asm

import (
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// avo knows only x86. So for arm64 a kernel is compiled to AVX on 16 bytes, and each instruction
// is then translated. Registers keep their numbers, and constants take upper ones that are left free.
const (
	spareGeneral = "R19"
	spareAddress = "R20"
	upperVectors = 16
	spareVector  = 31
)

// A translator writes the functions of a file as NEON.
type translator struct {
	strings.Builder
	words         map[string]uint32 // the file's constants, by symbol
	constants     []uint32          // those that the function keeps in registers
	firstConstant int               // the first of those registers
	nonzero       map[int]bool      // the registers that are known to hold one
	indexed       operand.Mem       // the base and index whose sum is in spareAddress
}

func printNEON(file *ir.File) []byte {
	t := &translator{words: map[string]uint32{}}
	for _, section := range file.Sections {
		if global, ok := section.(*ir.Global); ok {
			t.words[global.Symbol.Name] = uint32(global.Data[0].Value.(operand.U32))
		}
	}
	t.WriteString("//go:build !purego\n\n#include \"textflag.h\"\n")
	for _, f := range file.Functions() {
		t.function(f)
	}
	return []byte(t.String())
}

func (t *translator) emit(opcode string, operands ...string) {
	fmt.Fprintln(t, "\t"+strings.TrimSpace(opcode+" "+strings.Join(operands, ", ")))
}

func (t *translator) function(f *ir.Function) {
	fmt.Fprintf(t, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", f.Name, f.ArgumentBytes())
	t.constants = nil
	t.firstConstant = firstFreeVector(f)
	t.nonzero = map[int]bool{}
	t.indexed = operand.Mem{}
	for _, in := range f.Instructions() {
		hasRoom := t.firstConstant+len(t.constants) < spareVector
		if word, ok := t.constant(in); ok && hasRoom && !slices.Contains(t.constants, word) {
			t.splat(word, t.firstConstant+len(t.constants))
			t.constants = append(t.constants, word)
		}
	}
	for _, node := range f.Nodes {
		switch node := node.(type) {
		case ir.Label:
			fmt.Fprintf(t, "\n%s:\n", node)
			t.nonzero = map[int]bool{}
			t.indexed = operand.Mem{}
		case *ir.Instruction:
			t.instruction(node)
		}
	}
}

// firstFreeVector returns the first of the upper registers from which on f uses none.
func firstFreeVector(f *ir.Function) int {
	free := upperVectors
	for _, in := range f.Instructions() {
		for _, r := range in.Registers() {
			if r.Kind() == reg.KindVector {
				free = max(free, number(r)+1)
			}
		}
	}
	if free > spareVector {
		log.Fatalf("%s leaves no spare register: unroll it less", f.Name)
	}
	return free
}

func (t *translator) instruction(in *ir.Instruction) {
	opcode, op := in.Opcode, in.Operands
	if !t.scalar(opcode, op) && !t.transfer(in) && !t.native(opcode, op) && !t.arithmetic(opcode, op) {
		log.Fatalf("%s has no translation to NEON", opcode)
	}
	for _, output := range in.Outputs {
		switch r, _ := output.(reg.Register); {
		case r != nil && r.Kind() == reg.KindVector:
			word, _ := t.constant(in)
			t.nonzero[number(r)] = word<<1 != 0
		case r != nil:
			t.indexed = operand.Mem{}
		}
	}
}

// constant returns the word that an instruction puts in every lane, if it does that.
func (t *translator) constant(in *ir.Instruction) (word uint32, ok bool) {
	if in.Opcode == "VBROADCASTSS" {
		word, ok = t.words[in.Operands[0].(operand.Mem).Symbol.Name]
	}
	return word, ok
}

func (t *translator) splat(word uint32, v int) {
	t.emit("MOVD", fmt.Sprintf("$%#x", word), spareGeneral)
	t.emit("VDUP", spareGeneral, lanesOf(v, "S4"))
}

func number(op operand.Op) int         { return int(op.(reg.Physical).PhysicalIndex()) }
func general(op operand.Op) string     { return fmt.Sprint("R", number(op)) }
func floating(op operand.Op) string    { return fmt.Sprint("F", number(op)) }
func lanesOf(v int, how string) string { return fmt.Sprint("V", v, ".", how) }

// indexing returns a register shifted as an address scales it.
func indexing(at operand.Mem) string {
	return fmt.Sprint(general(at.Index), "<<", slices.Index([]uint8{1, 2, 4, 8}, at.Scale))
}

// place returns an address in a form that arm64 has: an offset, and no index.
func (t *translator) place(op operand.Op) string {
	at := op.(operand.Mem)
	switch sum := (operand.Mem{Base: at.Base, Index: at.Index, Scale: at.Scale}); {
	case at.Symbol.Name != "":
		return at.Asm()
	case at.Index == nil:
		return fmt.Sprintf("%d(%s)", at.Disp, general(at.Base))
	case sum != t.indexed:
		t.emit("ADD", indexing(at), general(at.Base), spareAddress)
		t.indexed = sum
	}
	return fmt.Sprintf("%d(%s)", at.Disp, spareAddress)
}

// integer returns an operand as a register or an immediate.
func (t *translator) integer(op operand.Op) string {
	switch op := op.(type) {
	case operand.Mem:
		t.emit("MOVD", t.place(op), spareGeneral)
		return spareGeneral
	case operand.U8:
		return fmt.Sprint("$", uint8(op))
	case operand.U32:
		return fmt.Sprint("$", uint32(op))
	}
	return general(op)
}

// vector returns the number of a register that holds an operand. One in memory is loaded into the spare.
func (t *translator) vector(op operand.Op) int {
	if !operand.IsMem(op) {
		return number(op)
	}
	t.emit("FMOVQ", t.place(op), fmt.Sprint("F", spareVector))
	return spareVector
}

// scalar translates the instructions that count loops and find addresses.
func (t *translator) scalar(opcode string, op []operand.Op) bool {
	switch opcode {
	case "XORQ", "ADDQ", "SUBQ", "IMULQ":
		mnemonics := map[string]string{"XORQ": "EOR", "ADDQ": "ADD", "SUBQ": "SUB", "IMULQ": "MUL"}
		t.emit(mnemonics[opcode], t.integer(op[0]), general(op[1]))
	case "IMUL3Q":
		t.emit("MOVD", t.integer(op[0]), spareGeneral)
		t.emit("MUL", spareGeneral, general(op[1]), general(op[2]))
	case "MOVQ", "MOVL", "MOVWQZX", "MOVWLZX", "MOVBLZX":
		move := map[string]string{
			"MOVQ": "MOVD", "MOVL": "MOVWU", "MOVWQZX": "MOVHU", "MOVWLZX": "MOVHU", "MOVBLZX": "MOVBU",
		}[opcode]
		if operand.IsMem(op[0]) {
			t.emit(move, t.place(op[0]), general(op[1]))
		} else {
			t.emit(move, t.integer(op[0]), general(op[1]))
		}
	case "LEAQ":
		at := op[0].(operand.Mem)
		if at.Index == nil {
			t.emit("MOVD", "$"+t.place(at), general(op[1]))
			break
		}
		t.emit("ADD", indexing(at), general(at.Base), general(op[1]))
		return at.Disp == 0
	case "PREFETCHT1":
		t.emit("PRFM", t.place(op[0]), "PLDL2KEEP")
	case "CMPQ":
		t.emit("CMP", t.integer(op[1]), general(op[0]))
	case "JG", "JLE", "JB", "JNE":
		t.emit(map[string]string{"JG": "BGT", "JLE": "BLE", "JB": "BLO", "JNE": "BNE"}[opcode], op[0].Asm())
	case "RET":
		t.emit("RET")
	default:
		return opcode == "VZEROUPPER"
	}
	return true
}
