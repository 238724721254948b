package eval_test

import (
	"fmt"
	"image"
	"testing"

	"dorsal/eval"
	"dorsal/eval/dataset/sample"
	"dorsal/eval/stream"
	"dorsal/ops"
	"dorsal/parser"
)

func benchmarkSizes(b *testing.B, run func(b *testing.B, im *ops.Image)) {
	for _, size := range []image.Point{{64, 64}, {640, 480}, {6000, 4000}} {
		b.Run(fmt.Sprint(size.X, "x", size.Y), func(b *testing.B) { run(b, sample.Scene(1).Paint().Resize(size.X, size.Y)) })
	}
}

func benchmarkScript(b *testing.B, in *eval.Interpreter, script string) func() {
	file, err := parser.Parse("benchmark", script)
	if err != nil {
		b.Fatal(err)
	}
	return func() {
		if err := in.Run(b.Context(), file, func(eval.Value) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkLine times an expression as the REPL runs it: checked, planned, and into a new map.
func BenchmarkLine(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, im *ops.Image) {
		in := eval.New()
		if err := in.Use(eval.Image{Photo: stream.PhotoOf("scene", im)}); err != nil {
			b.Fatal(err)
		}
		benchmarkScript(b, in, "(def a I_r) (def b I_g)")()
		for _, expr := range []string{"(+ a b)", "(G1 a)", "(mean (G1 (+ a b)))", "(stentiford)"} {
			b.Run(expr, func(b *testing.B) {
				for run := benchmarkScript(b, in, expr); b.Loop(); {
					run()
				}
			})
		}
	})
}

// BenchmarkAttend times the Go API on a decoded image.
func BenchmarkAttend(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, im *ops.Image) {
		for _, program := range []string{"ADS_C14", "itti-iterative", "testdata/red-can.dorsal"} {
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
