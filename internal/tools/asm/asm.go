// Package asm holds the last steps of both generators.
package asm

import (
	"bytes"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

// Compile allocates registers for the functions built in ctx.
func Compile(ctx *build.Context) (*ir.File, error) {
	file, err := ctx.Result()
	if err != nil {
		return nil, err
	}
	return file, pass.Compile.Execute(file)
}

// Print returns compiled functions as Go assembly, without avo's own header.
func Print(file *ir.File) ([]byte, error) {
	code, err := printer.NewGoAsm(printer.Config{}).Print(file)
	_, body, _ := bytes.Cut(code, []byte("\n\n"))
	return body, err
}
