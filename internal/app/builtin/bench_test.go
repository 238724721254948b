package builtin_test

import (
	"fmt"
	"image"
	"io"
	"testing"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/app/builtin"
	"dorsal/internal/data/sample"
	"dorsal/parser"
)

// benchmarkScripts times each script in a session that has run the setup, in a folder of its own.
func benchmarkScripts(b *testing.B, s *builtin.Session, setup string, scripts ...string) {
	b.Chdir(b.TempDir())
	run := func(b *testing.B, script string) {
		file, err := parser.Parse("benchmark", script)
		if err == nil {
			err = s.Run(b.Context(), file, func(eval.Value) error { return nil })
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	run(b, setup)
	for _, script := range scripts {
		b.Run(script, func(b *testing.B) {
			for b.Loop() {
				run(b, script)
			}
		})
	}
}

// BenchmarkPhoto times what is done with one photo, from reading it to saving the result.
func BenchmarkPhoto(b *testing.B) {
	for _, size := range []image.Point{{64, 64}, {640, 480}, {6000, 4000}} {
		b.Run(fmt.Sprint(size.X, "x", size.Y), func(b *testing.B) {
			s := builtin.NewSession(io.Discard, io.Discard)
			photo := stream.PhotoOf("scene", sample.Scene(1).Paint().Resize(size.X, size.Y))
			if err := s.Use(eval.Image{Photo: photo}); err != nil {
				b.Fatal(err)
			}
			benchmarkScripts(b, s, `(save (image) "in.jpg") (save (image) "in.png")`,
				`(use "in.jpg")`, `(use "in.png")`, `(save (image) "out.png")`, `(save (image) "out.jpg")`,
				`(attend ADS_C14 :n 20)`, `(save (attend ADS_C14) "out.png")`, `(save (explain ADS_C14) "out.png")`)
		})
	}
}

// BenchmarkEvolution times whole runs. Painting the scenes stands in for decoding photos.
func BenchmarkEvolution(b *testing.B) {
	for _, photos := range []int{5, 45} {
		b.Run(fmt.Sprint(photos), func(b *testing.B) {
			benchmarkScripts(b, builtin.NewSession(io.Discard, io.Discard),
				fmt.Sprintf("(def data (scenes %d))", photos),
				"(score ADS_C14 data)", "(evolve data :recipe paper)", "(evolve data)")
		})
	}
}

func BenchmarkReport(b *testing.B) {
	benchmarkScripts(b, builtin.NewSession(io.Discard, io.Discard),
		`(experiment (scenes 3) "study" :test (scenes 3 :seed 101) :recipe paper :runs 30 :generations 2)`,
		`(report "study")`)
}
