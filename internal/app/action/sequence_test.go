package action

import (
	"fmt"
	"io"
	"os"
	"testing"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/base/memory"
	"dorsal/internal/base/text"
)

// cameraBatch returns a batch for an evolved program, into whose pipe a scene is sent as so many raw frames.
func cameraBatch(b *testing.B, program string, w, h, frames int) Batch {
	p, err := eval.LoadProgram("../../export/testdata/" + program)
	if err != nil {
		b.Fatal(err)
	}
	scene, err := SamplePhoto(1).Load()
	if err != nil {
		b.Fatal(err)
	}
	frame := fmt.Appendf(nil, "P6\n%d %d\n255\n", w, h)
	for pix := scene.Resize(w, h).RGBA().Pix; len(pix) > 0; pix = pix[4:] {
		frame = append(frame, pix[:3]...)
	}
	stdin, camera, err := os.Pipe()
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { stdin.Close() })
	go func() {
		defer camera.Close()
		for range frames {
			camera.Write(frame) // the reader reports any that is lost
		}
	}()
	return Batch{Program: p, Inputs: []string{StandardInput}, Stdin: stdin}
}

func printJSON[T any](result T, err error) error {
	if err != nil {
		return err
	}
	return text.WriteJSON(io.Discard, result)
}

func timeFrames(b *testing.B, run func(Env) (*BatchResult, error)) {
	b.ResetTimer()
	result, err := run(Env{Resources: stream.Resources{Memory: memory.Default()}})
	if err != nil || result.Found+result.Empty != b.N {
		b.Fatal(result, err)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
}

func BenchmarkStreamFinder1080p(b *testing.B) {
	r := AttendRequest{Batch: cameraBatch(b, "finder.dorsal", 1920, 1080, b.N), Scan: ScanOptions{All: true}}
	timeFrames(b, func(env Env) (*BatchResult, error) { return Attend(b.Context(), env, r, printJSON) })
}

func BenchmarkStreamOutliner480p(b *testing.B) {
	r := OutlineRequest{Batch: cameraBatch(b, "outliner.dorsal", 640, 480, b.N)}
	timeFrames(b, func(env Env) (*BatchResult, error) { return Outline(b.Context(), env, r, printJSON) })
}
