// Package asm holds the last steps of both generators.
package asm

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

// Compile allocates registers for the functions built in ctx. It refuses narrow ones that AVX2 lacks.
func Compile(ctx *build.Context) (*ir.File, error) {
	file, err := ctx.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	for _, f := range file.Functions() {
		if slices.ContainsFunc(f.Instructions(), isBeyondAVX2) {
			err = errors.Join(err, fmt.Errorf("%s needs more than 16 registers: unroll it less", f.Name))
		}
	}
	return file, err
}

var upperRegister = regexp.MustCompile(`^[XY](1[6-9]|[23]\d)$`)

func isBeyondAVX2(in *ir.Instruction) bool {
	return slices.ContainsFunc(in.Operands, func(op operand.Op) bool { return upperRegister.MatchString(op.Asm()) })
}

// Print returns compiled functions as Go assembly, without avo's own header.
func Print(file *ir.File) ([]byte, error) {
	code, err := printer.NewGoAsm(printer.Config{}).Print(file)
	_, body, _ := bytes.Cut(code, []byte("\n\n"))
	return body, err
}
