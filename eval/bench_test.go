package eval_test

import (
	"fmt"
	"image"
	"testing"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/data/sample"
	"dorsal/ops"
	"dorsal/parser"
)

func benchmarkSizes(b *testing.B, run func(b *testing.B, im *ops.Image)) {
	for _, size := range []image.Point{{64, 64}, {640, 480}, {6000, 4000}} {
		b.Run(fmt.Sprint(size.X, "x", size.Y), func(b *testing.B) {
			run(b, sample.Scene(1).Paint().Resize(size.X, size.Y))
		})
	}
}

func benchmarkScript(b *testing.B, in *eval.Interpreter, script string) func() {
	return func() {
		file, err := parser.Parse("benchmark", script)
		if err == nil {
			err = in.Run(b.Context(), file, func(eval.Value) error { return nil })
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkLine times an expression as the REPL runs it: parsed, checked, planned and computed.
func BenchmarkLine(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, im *ops.Image) {
		in := eval.New(eval.Image{})
		if err := in.Use(eval.Image{Photo: stream.PhotoOf("scene", im)}); err != nil {
			b.Fatal(err)
		}
		benchmarkScript(b, in, "(def a I_r) (def b I_g)")()
		for _, expr := range []string{
			"I_m", "I_h", "(+ a b)", "(/ a b)", "(sqrt a)", "(log2 a)", "(exp a)", "(> a 0.5)",
			"(G1 a)", "(G2 a)", "(blur a 8)", "(D_x a)", "(D_xy a)",
			"(gabor a)", "(dilate a)", "(dilate a 15)", "(reduce a)", "(resize a 400)",
			"(EQ a)", "(stretch a)", "(mean a)", "(sd a)", "(highest a)",
			"(quantile a)", "(conspicuity a)", "(stentiford)",
		} {
			b.Run(expr, func(b *testing.B) {
				run := benchmarkScript(b, in, expr)
				run()
				for b.Loop() {
					run()
				}
			})
		}
	})
}

// BenchmarkAttend times the Go API on a decoded image.
func BenchmarkAttend(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, im *ops.Image) {
		for _, program := range []string{"ADS_C14", "itti-iterative", "testdata/signs.dorsal"} {
			b.Run(program, func(b *testing.B) {
				detector, err := eval.Open(program)
				for b.Loop() && err == nil {
					_, err = detector.Attend(b.Context(), im)
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	})
}
