// Package asm holds the last steps of both generators.
package asm

import (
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

// Print returns compiled functions as Go assembly.
func Print(file *ir.File) ([]byte, error) { return printer.NewGoAsm(printer.Config{}).Print(file) }
