// Package asm holds the last step of both generators.
package asm

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

// Compile allocates registers for the functions built in ctx, and returns them as Go assembly.
func Compile(ctx *build.Context) ([]byte, error) {
	file, err := ctx.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	return printer.NewGoAsm(printer.Config{}).Print(file)
}
