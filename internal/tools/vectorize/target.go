package main

import (
	"go/types"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"dorsal/internal/tools/asm"
)

// An architecture is a GOARCH that has assembly.
type architecture struct {
	name string
	sets []instructionSet
}

type instructionSet struct {
	name  string
	lanes int
}

func architectures() []architecture {
	return []architecture{
		{"amd64", []instructionSet{{"AVX2", 8}, {"AVX512", 16}}},
		{"arm64", []instructionSet{{"NEON", 4}}},
	}
}

// A shape says how many elements one turn of the vector loop takes: count registers of lanes each.
type shape struct{ count, lanes int }

// shapes returns ever narrower loops, which together finish a row of any length.
func (set instructionSet) shapes(unroll int) []shape {
	shapes := []shape{{unroll, set.lanes}, {min(unroll, 2), set.lanes}}
	for lanes := set.lanes; lanes >= 4; lanes /= 2 {
		shapes = append(shapes, shape{1, lanes})
	}
	return append(slices.Compact(shapes), shape{1, 1})
}

// assembly returns every kernel for each instruction set of an architecture.
func (s *source) assembly(arch architecture) ([]byte, error) {
	ctx := build.NewContext()
	constants := map[string]operand.Mem{}
	ctx.ConstraintExpr("!purego")
	for _, k := range s.kernels {
		for _, set := range arch.sets {
			c := compiler{source: s, Context: ctx, constants: constants,
				shapes: set.shapes(k.unroll), shape: shape{1, set.lanes},
				counters: map[string]reg.Register{}, values: map[types.Object]value{}, strides: map[int]bool{}}
			c.function(k, set)
		}
	}
	code, err := asm.Assembly(ctx, arch.name)
	return append([]byte(header), code...), err
}
