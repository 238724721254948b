package itti

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

func resources() score.Resources { return score.Resources{Memory: memory.Default()} }

// scenes returns grey pictures with one dull red square to find, among five black ones.
func scenes(first, count uint64) *dataset.Set {
	const w, h, side = 320, 240, 20
	var items []dataset.Item
	for seed := first; seed < first+count; seed++ {
		im, mask := ops.NewImage(w, h), ops.Mask{W: w, H: h}
		for i := range im.R {
			im.R[i], im.G[i], im.B[i] = 30000, 30000, 30000
		}
		for k, slot := range rand.New(rand.NewPCG(seed, 0)).Perm(12)[:6] {
			x0, y0 := 30+80*(slot%4), 30+80*(slot/4)
			for y := y0; y < y0+side; y++ {
				var red, rest uint16
				if k == 0 {
					red, rest = 38000, 26000
					mask.Runs = append(mask.Runs, ops.Run{Y: int32(y), X0: int32(x0), X1: int32(x0 + side)})
				}
				for i := y*w + x0; i < y*w+x0+side; i++ {
					im.R[i], im.G[i], im.B[i] = red, rest, rest
				}
			}
		}
		items = append(items, dataset.Generated("scene", mask, func() *ops.Image { return im }))
	}
	return dataset.New("scenes", "generated", items)
}

func TestLead(t *testing.T) {
	target := &focus.Target{Pixels: []int32{0, 7, 0}}
	for _, c := range []struct {
		cells []float32
		want  float64
	}{
		{[]float32{1, 5, 2}, 0.75},
		{[]float32{-4, -2, 0}, -0.5},
		{[]float32{3, 3, 3}, -1},
	} {
		if got := lead(ops.Map{W: 3, H: 1, Pix: c.cells}, target); got != c.want {
			t.Errorf("lead(%v) = %v, want %v", c.cells, got, c.want)
		}
	}
}

func TestLearn(t *testing.T) {
	for _, c := range []struct{ leads, want []float64 }{
		{[]float64{0.6, 0.3, -0.2}, []float64{2, 1, 0}},
		{[]float64{-0.2, -0.9, -1}, []float64{3, 0, 0}},
		{[]float64{-1, -1, -1}, []float64{1, 1, 1}},
	} {
		got := learn(c.leads)
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 0.01 }) {
			t.Errorf("learn(%v) = %v, want %v", c.leads, got, c.want)
		}
	}
}

func TestEqualWeightsAreTheNaiveStrategy(t *testing.T) {
	naive, features := builtIn("itti-naive"), featureMaps()
	summed := *naive
	summed.Body = weightedSum(features, slices.Repeat([]float64{1}, len(features)))
	var maps []ops.Map
	for _, p := range []*lang.Program{naive, &summed} {
		s, err := stream.Compile(p)
		if err != nil {
			t.Fatal(err)
		}
		a, err := s.Attend(t.Context(), stream.PhotoOf("sample", sample.Scene(1).Paint()))
		if err != nil {
			t.Fatal(err)
		}
		maps = append(maps, a.Saliency)
	}
	if !slices.EqualFunc(maps[0].Pix, maps[1].Pix, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
		t.Error("the maps that are trained are not those that the script sums")
	}
}

func TestTrainedBeatsNaiveAndReplaysFromItsScript(t *testing.T) {
	programs, err := Strategies(t.Context(), scenes(1, 6), resources(), lang.Range{})
	if err != nil {
		t.Fatal(err)
	}
	naive, trained, file := programs[0], programs[3], filepath.Join(t.TempDir(), "trained.dorsal")
	if heaviest := trained.Body.Items[1].String(); !strings.Contains(heaviest, "I_rg") {
		t.Errorf("for a red square the heaviest term is %s", heaviest)
	}
	if err := os.WriteFile(file, []byte(trained.Script()), 0o666); err != nil {
		t.Fatal(err)
	}
	saved, err := eval.LoadProgram(file)
	if err != nil {
		t.Fatal(err)
	}
	scores, err := score.Programs(t.Context(), scenes(101, 8), resources(), naive, trained, saved)
	if err != nil {
		t.Fatal(err)
	}
	if scores[1].FalseDetections >= scores[0].FalseDetections {
		t.Errorf("trained has %v false looks, and naive %v", scores[1].FalseDetections, scores[0].FalseDetections)
	}
	if !slices.Equal(scores[1].Outcomes, scores[2].Outcomes) {
		t.Errorf("the saved script scores %v, and the program %v", scores[2].Outcomes, scores[1].Outcomes)
	}
}

func TestSameScriptOnAnyNumberOfWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var scripts []string
	for _, workers := range []int{1, 3} {
		runtime.GOMAXPROCS(workers)
		p, err := Train(t.Context(), scenes(1, 3), resources(), lang.Range{})
		if err != nil {
			t.Fatal(err)
		}
		scripts = append(scripts, p.Script())
	}
	if scripts[0] != scripts[1] {
		t.Errorf("one worker gives\n%s\nand three\n%s", scripts[0], scripts[1])
	}
}

func TestNoTarget(t *testing.T) {
	_, err := Train(t.Context(), dataset.New("empty", "generated", nil), resources(), lang.Range{})
	if err == nil || !strings.Contains(err.Error(), "no image has a target") {
		t.Errorf("got %v", err)
	}
}

func TestLeadPassesOverIgnoredCells(t *testing.T) {
	cell := func(i int32) ops.Mask {
		return ops.Mask{W: 3 * ops.Cell, H: 1, Runs: []ops.Run{{X0: i * ops.Cell, X1: (i + 1) * ops.Cell}}}
	}
	target := focus.NewTarget(cell(0), cell(2), focus.Frame{W: 3 * ops.Cell, H: 1})
	if got := lead(ops.Map{W: 3, H: 1, Pix: []float32{2, 1, 9}}, target); got != 1 {
		t.Errorf("the lead is %v", got)
	}
}
