package stentiford

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/limit"
	"dorsal/internal/base/lists"
	"dorsal/ops"
)

// paths returns the paths that this CPU can run, plain Go first.
func paths() []string {
	if kernel.Path() == "AVX-512" {
		return []string{"plain Go", "AVX2", "AVX-512"}
	}
	return slices.Compact([]string{"plain Go", kernel.Path()})
}

// scene returns patches of a few colours, black and white among them, under noise about as strong as the default delta.
func scene(seed uint64, w, h int) Colours {
	rng := rand.New(rand.NewPCG(seed, 0))
	palette := [][channels]int{
		{128, 128, 90}, {128, 128, 90}, {120, 135, 105}, {0, 255, 0}, {255, 0, 255}, {128, 128, 250},
	}
	c := Colours{w, h, make([]colour, w*h)}
	for i := range c.pix {
		x, y := i%w, i/w
		for ch, v := range palette[(x/11+y/9*2)%len(palette)] {
			c.pix[i] |= colour(min(max(v+rng.IntN(25)-12, 0), 255)) << (8 * ch)
		}
	}
	return c
}

// typical returns the paper's typical t, m and eps, with every pixel scored.
func typical() Options {
	return Options{T: 100, M: 3, Eps: 3, Eta: 0, Delta: 0.08, Seed: 1, Grid: 1, Trigger: 0.95}
}

func with(change func(*Options)) Options {
	o := typical()
	change(&o)
	return o
}

func mustEstimate(t testing.TB, subject Colours, normals []Colours, o Options, path string) ops.Map {
	t.Helper()
	scores, err := estimate(t.Context(), subject, normals, o, path)
	if err != nil {
		t.Fatal(err)
	}
	return scores
}

func (c Colours) at(x, y int) colour {
	return c.pix[min(max(y, 0), c.H-1)*c.W+min(max(x, 0), c.W-1)]
}

func literalMatch(a, b colour, delta float64) bool {
	for ch := range channels {
		if math.Abs(float64(a.channel(ch))-float64(b.channel(ch))) >= math.Round(255*delta) {
			return false
		}
	}
	return true
}

// literal is the paper's loop for one pixel, with draws of its own.
func literal(rng *rand.Rand, subject Colours, sources []Colours, o Options, x, y int) float64 {
	fork := make([][2]int, 1+o.M) // the centre comes first
	redraw := func() {
		for i := 1; i <= o.M; {
			dx, dy := rng.IntN(2*o.Eps+1)-o.Eps, rng.IntN(2*o.Eps+1)-o.Eps
			if max(dx, -dx, dy, -dy) > o.Eta {
				fork[i] = [2]int{dx, dy}
				i++
			}
		}
	}
	redraw()
	mismatches := 0
	for trial := 0; trial < o.T; {
		s := sources[rng.IntN(len(sources))]
		u := rng.IntN(32)
		v := rng.IntN(32)
		if min(u, v, s.W-1-u, s.H-1-v) < o.Eps {
			continue
		}
		trial++
		if slices.ContainsFunc(fork, func(d [2]int) bool {
			return !literalMatch(subject.at(x+d[0], y+d[1]), s.at(u+d[0], v+d[1]), o.Delta)
		}) {
			mismatches++
		} else {
			redraw()
		}
	}
	return float64(mismatches) / float64(o.T)
}

// distance is Kolmogorov and Smirnov's, between two samples of one size.
func distance(a, b []float64) (most float64) {
	slices.Sort(a)
	slices.Sort(b)
	for _, v := range slices.Concat(a, b) {
		i, _ := slices.BinarySearch(a, v+1e-6)
		j, _ := slices.BinarySearch(b, v+1e-6)
		most = max(most, math.Abs(float64(i-j))/float64(len(a)))
	}
	return most
}

func TestScoresAreDistributedAsInThePapersLoop(t *testing.T) {
	const runs = 1000
	bound := 2.3 * math.Sqrt(2.0/runs) // which chance exceeds once in 20,000 times
	subject := scene(1, 24, 15)
	pixels := [][2]int{{0, 0}, {23, 14}, {5, 4}, {10, 8}, {11, 9}, {17, 2}, {22, 5}, {1, 13}}
	for name, c := range map[string]struct {
		Options
		normals []Colours
	}{
		"defaults":   {Options: typical()},
		"a ring":     {Options: with(func(o *Options) { o.M, o.Eps, o.Eta, o.Delta = 5, 6, 2, 0.12 })},
		"two trials": {Options: with(func(o *Options) { o.T, o.M = 2, 1 })},
		"normals":    {typical(), []Colours{scene(2, 11, 9), scene(3, 32, 14), scene(4, 7, 7)}},
	} {
		sources := c.normals
		if sources == nil {
			sources = []Colours{subject}
		}
		rng := rand.New(rand.NewPCG(1, 2))
		got := make([][]float64, len(pixels))
		want := make([][]float64, len(pixels))
		for c.Seed = range uint64(runs) {
			scores := mustEstimate(t, subject, c.normals, c.Options, kernel.Path())
			for i, p := range pixels {
				got[i] = append(got[i], float64(scores.At(p[0], p[1])))
				want[i] = append(want[i], literal(rng, subject, sources, c.Options, p[0], p[1]))
			}
		}
		for i, p := range pixels {
			if d := distance(got[i], want[i]); d > bound {
				t.Errorf("%s: at %v the distributions are %.3f apart, over %.3f", name, p, d, bound)
			}
		}
	}
}

// A pixel that scores as it would alone cannot lie on a seam.
func TestEveryPathScoresEachPixelAsIfAlone(t *testing.T) {
	t.Log("paths:", paths())
	type test struct {
		subject Colours
		normals []Colours
		Options
	}
	tests := []test{
		{scene(1, 150, 70), nil, typical()},
		{scene(2, 7, 7), nil, typical()},
		{scene(3, 40, 30), []Colours{scene(4, 90, 8), scene(5, 20, 50)}, typical()},
		{scene(3, 40, 30), []Colours{scene(4, 90, 20), scene(5, 20, 50)}, with(func(o *Options) { o.Eps, o.M = 9, 1 })},
		{scene(6, 40, 12), nil, with(func(o *Options) { o.T = 2*batchSize + 1 })},
		{scene(6, 20, 17), nil, with(func(o *Options) {
			o.T = batchSize + 70
			o.Eps = 8
		})},
		{scene(7, 9, 8), nil, with(func(o *Options) { o.T = (keptBatches+1)*batchSize + 5 })},
		{scene(8, 30, 30), nil, with(func(o *Options) { o.T = 1 })},
		{scene(9, 30, 20), nil, with(func(o *Options) {
			o.M = limit.Fork
			o.Delta = 0.3
		})},
		{scene(9, 30, 20), nil, with(func(o *Options) {
			o.M = limit.Fork
			o.Delta = 0.7
		})},
		{scene(10, 270, 265), nil, with(func(o *Options) { o.T, o.M, o.Eps, o.Eta = 5, 1, 130, 100 })},
	}
	for eps := 1; eps <= 9; eps++ {
		for _, eta := range []int{0, eps - 1} {
			tests = append(tests, test{scene(11, 47, 29), nil, with(func(o *Options) {
				o.M = 1 + eps%4
				o.Eps = eps
				o.Eta = eta
			})})
		}
	}
	for _, limit := range []float64{1, 2, 126, 127, 128, 129, 254, 255} {
		tests = append(tests, test{scene(12, 60, 25), nil, with(func(o *Options) {
			o.M = 1
			o.Delta = limit / 255
		})})
	}
	for _, c := range tests {
		sources := c.normals
		if sources == nil {
			sources = []Colours{c.subject}
		}
		for _, c.Mutate = range []float64{0, 0.8} {
			want := lists.Map(replay(c.subject, sources, c.Options, 1), replayer.score)
			for _, path := range paths() {
				if got := mustEstimate(t, c.subject, c.normals, c.Options, path); !slices.Equal(got.Pix, want) {
					t.Errorf("%s differs on %d × %d with %+v", path, c.subject.W, c.subject.H, c.Options)
				}
			}
		}
	}
}

func TestWorkersChangeNoBits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	subject := scene(1, 400, 300)
	for _, o := range []Options{
		typical(), with(func(o *Options) { o.Grid = 7 }), with(func(o *Options) { o.Mutate = 1 }),
	} {
		runtime.GOMAXPROCS(1)
		want := mustEstimate(t, subject, nil, o, kernel.Path())
		for _, workers := range []int{2, 16} {
			runtime.GOMAXPROCS(workers)
			if got := mustEstimate(t, subject, nil, o, kernel.Path()); !slices.Equal(got.Pix, want.Pix) {
				t.Errorf("%d workers differ from one with %+v", workers, o)
			}
		}
	}
}

func TestCountersHoldEveryMatch(t *testing.T) {
	flat := Colours{8, 8, make([]colour, 64)}
	for _, path := range paths() {
		scores := mustEstimate(t, flat, nil, with(func(o *Options) { o.T = 70_000 }), path)
		if _, hi := scores.Range(); hi != 0 {
			t.Errorf("%s: a flat image scores %g", path, hi)
		}
	}
}

func TestGridScoresOnlyTheTriggeredSquares(t *testing.T) {
	subject := scene(1, 150, 141)
	full := mustEstimate(t, subject, nil, typical(), kernel.Path())
	for _, grid := range []int{2, 5, 8, 50, limit.Grid} {
		o := with(func(o *Options) { o.Grid, o.Trigger = grid, 0.9 })
		middle := func(i, n int) int { return (i/grid*grid + min(i/grid*grid+grid, n)) / 2 }
		for i, got := range mustEstimate(t, subject, nil, o, kernel.Path()).Pix {
			want := full.At(middle(i%full.W, full.W), middle(i/full.W, full.H))
			if want > 0.9 {
				want = full.Pix[i]
			}
			if got != want {
				t.Fatalf("grid %d: pixel %d scores %g, want %g", grid, i, got, want)
			}
		}
	}
}

func TestCancellingStopsARunWithinABlock(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	endless := with(func(o *Options) { o.T = limit.Trials })
	_, err := Estimate(&countdown{Context: ctx, left: 50, cancel: cancel}, scene(1, 20, 20), nil, endless)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// A countdown cancels itself when it has been asked often enough.
type countdown struct {
	context.Context
	left   int
	cancel func()
}

func (c *countdown) Err() error {
	c.left--
	if c.left == 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func TestRefusals(t *testing.T) {
	for want, o := range map[string]Options{
		"t is 0, but must be from 1 to 1000000000": with(func(o *Options) { o.T = 0 }),
		"m is 101": with(func(o *Options) { o.M = limit.Fork + 1 }),
		"m is 0":   with(func(o *Options) { o.M = 0 }),
		"eps is 0": with(func(o *Options) { o.Eps = 0 }),
		"eta is 3, but must be at least 0 and less than eps, which is 3": with(func(o *Options) { o.Eta = 3 }),
		"eta is -1":    with(func(o *Options) { o.Eta = -1 }),
		"delta is 0,":  with(func(o *Options) { o.Delta = 0 }),
		"delta is 20":  with(func(o *Options) { o.Delta = 20 }),
		"delta is NaN": with(func(o *Options) { o.Delta = math.NaN() }),
		"mutate is 2":  with(func(o *Options) { o.Mutate = 2 }),
		"grid is 0":    with(func(o *Options) { o.Grid = 0 }),
		"trigger is 2": with(func(o *Options) { o.Trigger = 2 }),
		"the image is 20 × 8, but eps 4 needs at least 9 × 9": with(func(o *Options) { o.Eps = 4 }),
		"known-good image 2 is 9 × 30":                        with(func(o *Options) { o.Eps = 5 }),
	} {
		_, err := Estimate(t.Context(), scene(1, 20, 8), []Colours{scene(1, 20, 20), scene(1, 9, 30)}, o)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkEstimate(b *testing.B) {
	subject := scene(1, 640, 480)
	for _, path := range paths() {
		for _, o := range []Options{
			typical(),
			with(func(o *Options) { o.T = 2000 }),
			with(func(o *Options) { o.Eps = 7 }),
			with(func(o *Options) { o.Eps = 20 }),
			with(func(o *Options) { o.Mutate = 1 }),
		} {
			b.Run(fmt.Sprintf("%s/t=%d/eps=%d/mutate=%g", path, o.T, o.Eps, o.Mutate), func(b *testing.B) {
				for b.Loop() {
					mustEstimate(b, subject, nil, o, path)
				}
			})
		}
	}
}
