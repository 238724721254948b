package asm

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// The immediates that have a translation.
const (
	EqualTo, LessThan, GreaterThan = 0x00, 0x11, 0x1e             // predicates of VCMPPS
	EvenLanes, OddLanes            = 0b10_00_10_00, 0b11_01_11_01 // choices of VSHUFPS
)

// transfer translates the instructions that move lanes.
func (t *translator) transfer(in *ir.Instruction) bool {
	op := in.Operands
	switch in.Opcode {
	case "VMOVUPS", "VMOVDQU", "VMOVSS", "VMOVQ":
		move := map[string]string{
			"VMOVUPS": "FMOVQ", "VMOVDQU": "FMOVQ", "VMOVSS": "FMOVS", "VMOVQ": "FMOVD",
		}[in.Opcode]
		switch {
		case operand.IsMem(op[0]):
			t.emit(move, t.place(op[0]), floating(op[1]))
		case operand.IsR64(op[0]):
			t.emit(move, general(op[0]), floating(op[1]))
		default:
			t.emit(move, floating(op[0]), t.place(op[1]))
		}
	case "VMOVAPS":
		t.move(number(op[0]), number(op[1]))
	case "VMOVD":
		t.emit("FMOVS", general(op[0]), floating(op[1]))
	case "VPEXTRW":
		t.emit("VMOV", lanesOf(number(op[1]), "H[0]"), spareGeneral)
		t.emit("MOVH", spareGeneral, t.place(op[2]))
	case "VPMOVZXBD":
		t.emit("FMOVS", t.place(op[0]), floating(op[1]))
		t.emit("VUXTL", lanesOf(number(op[1]), "B8"), lanesOf(number(op[1]), "H8"))
		t.emit("VUXTL", lanesOf(number(op[1]), "H4"), lanesOf(number(op[1]), "S4"))
	case "VPMOVZXWD":
		t.emit("FMOVD", t.place(op[0]), floating(op[1]))
		t.emit("VUXTL", lanesOf(number(op[1]), "H4"), lanesOf(number(op[1]), "S4"))
	case "VBROADCASTSS", "VPBROADCASTD":
		t.broadcast(in)
	case "VPBROADCASTB":
		t.emit("VDUP", lanesOf(number(op[0]), "B[0]"), lanesOf(number(op[1]), "B16"))
	default:
		return false
	}
	return true
}

func (t *translator) move(from, to int) {
	if from != to {
		t.emit("VMOV", lanesOf(from, "B16"), lanesOf(to, "B16"))
	}
}

func (t *translator) broadcast(in *ir.Instruction) {
	to := number(in.Operands[1])
	switch word, ok := t.constant(in); {
	case ok && slices.Contains(t.constants, word):
		t.move(t.firstConstant+slices.Index(t.constants, word), to)
	case ok:
		t.splat(word, to)
	default:
		t.emit("MOVD", "$"+t.place(in.Operands[0]), spareGeneral)
		t.emit("VLD1R", "("+spareGeneral+")", "["+lanesOf(to, "S4")+"]")
	}
}

// encodings are those of Arm's instructions that Go's assembler lacks.
func encodings() map[string]uint32 {
	return map[string]uint32{
		// On four lanes of 32 bits.
		"FADD": 0x4e20d400, "FSUB": 0x4ea0d400, "FMUL": 0x6e20dc00, "FDIV": 0x6e20fc00,
		"FMAX": 0x4e20f400, "FMIN": 0x4ea0f400,
		"FCMEQ": 0x4e20e400, "FCMGT": 0x6ea0e400, "FSQRT": 0x6ea1f800, "SCVTF": 0x4e21d800, "FCVTZS": 0x4ea1b800,
		"MUL": 0x4ea09c00, "SSHR": 0x4f000400, "SQXTUN": 0x2e612800,
		// On 16 bytes.
		"SABD": 0x4e207400, "CMHS": 0x6e203c00, "BIC": 0x4e601c00,
	}
}

// encode emits to = name(x, y). y is 0 for an instruction of one operand.
func (t *translator) encode(name string, to, x, y int) {
	t.emit("WORD", fmt.Sprintf("$%#08x // %s", encodings()[name]|uint32(y<<16|x<<5|to), name))
}

// A counterpart is an instruction of Go's assembler that does just what one of AVX does to two vectors.
type counterpart struct{ name, lanes string }

func counterparts() map[string]counterpart {
	return map[string]counterpart{
		"VPADDD": {"VADD", "S4"}, "VPSUBD": {"VSUB", "S4"}, "VPSUBB": {"VSUB", "B16"},
		"VPMAXUB": {"VUMAX", "B16"}, "VPCMPEQB": {"VCMEQ", "B16"},
		"VANDPS": {"VAND", "B16"}, "VPAND": {"VAND", "B16"}, "VPOR": {"VORR", "B16"}, "VPXOR": {"VEOR", "B16"},
		"VPUNPCKLBW": {"VZIP1", "B16"}, "VPUNPCKHBW": {"VZIP2", "B16"},
		"VPUNPCKLWD": {"VZIP1", "H8"}, "VPUNPCKHWD": {"VZIP2", "H8"},
		"VPUNPCKLDQ": {"VZIP1", "S4"}, "VPUNPCKHDQ": {"VZIP2", "S4"},
		"VPUNPCKLQDQ": {"VZIP1", "D2"}, "VPUNPCKHQDQ": {"VZIP2", "D2"},
	}
}

// arithmetic translates the instructions that compute. Their operands come last first.
func (t *translator) arithmetic(opcode string, op []operand.Op) bool {
	at := func(back int) int { return t.vector(op[len(op)-1-back]) }
	three := func(name, how string) { t.emit(name, lanesOf(at(2), how), lanesOf(at(1), how), lanesOf(at(0), how)) }
	if c, ok := counterparts()[opcode]; ok {
		three(c.name, c.lanes)
		return true
	}
	immediate, _ := op[0].(operand.U8)
	switch opcode {
	case "VADDPS", "VSUBPS", "VMULPS", "VDIVPS":
		t.encode("F"+opcode[1:4], at(0), at(1), at(2))
	case "VPMULLD":
		t.encode("MUL", at(0), at(1), at(2))
	case "VSQRTPS", "VCVTDQ2PS", "VCVTTPS2DQ", "VPACKUSDW":
		mnemonics := map[string]string{
			"VSQRTPS": "FSQRT", "VCVTDQ2PS": "SCVTF", "VCVTTPS2DQ": "FCVTZS", "VPACKUSDW": "SQXTUN",
		}
		t.encode(mnemonics[opcode], at(0), at(1), 0)
	case "VPANDN":
		t.encode("BIC", at(0), at(2), at(1))
	case "VSHUFPS":
		three(map[operand.U8]string{EvenLanes: "VUZP1", OddLanes: "VUZP2"}[immediate], "S4")
	case "VPSLLD", "VPSRLD":
		mnemonics := map[string]string{"VPSLLD": "VSHL", "VPSRLD": "VUSHR"}
		t.emit(mnemonics[opcode], fmt.Sprint("$", uint8(immediate)), lanesOf(at(1), "S4"), lanesOf(at(0), "S4"))
	case "VPSRAD":
		t.encode("SSHR", at(0), at(1), 64-int(immediate))
	case "VMAXPS", "VMINPS":
		t.extreme("F"+opcode[1:4], at(0), at(1), at(2))
	case "VCMPPS":
		return t.compare(immediate, at(0), at(1), at(2))
	case "VBLENDVPS":
		t.move(at(3), spareVector)
		t.choose(at(0), at(2), at(1))
	case "VPBLENDVB":
		t.emit("VBIT", lanesOf(at(3), "B16"), lanesOf(at(2), "B16"), lanesOf(at(0), "B16"))
		return at(0) == at(1) // BIT blends only in place
	default:
		return false
	}
	return true
}

func (t *translator) compare(predicate operand.U8, to, x, y int) bool {
	switch predicate {
	case EqualTo:
		t.encode("FCMEQ", to, x, y)
	case GreaterThan:
		t.encode("FCMGT", to, x, y)
	case LessThan:
		t.encode("FCMGT", to, y, x)
	default:
		return false
	}
	return true
}

// extreme takes y where the two are equal. Arm's own instruction does not, between 0 and −0.
func (t *translator) extreme(name string, to, x, y int) {
	if t.nonzero[x] || t.nonzero[y] {
		t.encode(name, to, x, y)
		return
	}
	t.compare(map[string]operand.U8{"FMAX": GreaterThan, "FMIN": LessThan}[name], spareVector, x, y)
	t.choose(to, x, y)
}

// choose takes yes in the lanes where the spare register is set.
func (t *translator) choose(to, yes, no int) {
	t.emit("VBSL", lanesOf(no, "B16"), lanesOf(yes, "B16"), lanesOf(spareVector, "B16"))
	t.move(spareVector, to)
}
