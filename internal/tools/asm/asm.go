// Package asm holds the last steps of both generators: from functions built with avo to Go assembly.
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

// Assembly allocates registers for the functions built in ctx, and returns their source for "amd64" or "arm64".
func Assembly(ctx *build.Context, arch string) ([]byte, error) {
	file, err := ctx.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	if arch == "arm64" {
		return printNEON(file), nil
	}
	return printAVX(file)
}

// printAVX leaves out avo's own header. It refuses narrow registers that AVX2 lacks.
func printAVX(file *ir.File) ([]byte, error) {
	code, err := printer.NewGoAsm(printer.Config{}).Print(file)
	for _, f := range file.Functions() {
		if slices.ContainsFunc(f.Instructions(), isBeyondAVX2) {
			err = errors.Join(err, fmt.Errorf("%s needs more than 16 registers: unroll it less", f.Name))
		}
	}
	_, body, _ := bytes.Cut(code, []byte("\n\n"))
	return body, err
}

var upperRegister = regexp.MustCompile(`^[XY](1[6-9]|[23]\d)$`)

func isBeyondAVX2(in *ir.Instruction) bool {
	return slices.ContainsFunc(in.Operands, func(op operand.Op) bool { return upperRegister.MatchString(op.Asm()) })
}
