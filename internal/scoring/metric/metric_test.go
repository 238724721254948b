package metric

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"dorsal/internal/base/lists"
	"dorsal/ops"
)

func mapOf(w, h int, value func(x, y int) float32) ops.Map {
	m := ops.NewMap(w, h)
	for i := range m.Pix {
		m.Pix[i] = value(i%w, i/w)
	}
	return m
}

func constant(v float32) ops.Map { return mapOf(8, 6, func(int, int) float32 { return v }) }

// from returns a mask of the columns from x0 on.
func from(x0, w, h int) ops.Mask {
	mask := ops.Mask{W: w, H: h}
	for y := range h {
		mask.Runs = append(mask.Runs, ops.Run{Y: int32(y), X0: int32(x0), X1: int32(w)})
	}
	return mask
}

type score struct {
	name      string
	got, want float64
}

func check(t *testing.T, scores []score) {
	t.Helper()
	for _, s := range scores {
		if !(math.Abs(s.got-s.want) < 1e-6) {
			t.Errorf("%s = %.7f, want %.7f", s.name, s.got, s.want)
		}
	}
}

// The wanted values are from the MIT benchmark's code and PySODMetrics.
func TestAgreesWithTheBenchmarks(t *testing.T) {
	k := func(x, y int) float32 { return float32(29 * (8*y + x) % 48) }
	prediction := mapOf(8, 6, func(x, y int) float32 { return k(x, y) / 47 })
	bytes := mapOf(8, 6, func(x, y int) float32 { return 2*k(x, y) + 20*float32(x) })
	density := mapOf(8, 6, func(x, y int) float32 { return float32(1 + x + 2*y) })
	fixations := []image.Point{{3, 0}, {5, 1}, {2, 2}, {6, 4}}
	untidy := append([]image.Point{{3, 0}, {-1, 2}, {8, 0}}, fixations...)
	check(t, []score{
		{"AUCJudd", AUCJudd(prediction, fixations), 0.934659},
		{"NSS", NSS(prediction, fixations), 1.321429},
		{"CC", CC(prediction, density), 0.185741},
		{"SIM", SIM(prediction, density), 0.712766},
		{"KL", KL(prediction, density), 0.366050},
		{"MaxF", MaxF(bytes, from(4, 8, 6)), 0.875887},
		{"MAE", MAE(bytes, from(4, 8, 6)), 0.323009},
		{"AUCJudd with repeats and strays", AUCJudd(prediction, untidy), 0.934659},
		{"NSS with repeats and strays", NSS(prediction, untidy), 1.321429},
	})
}

func TestConstantMapsAndEmptyTruth(t *testing.T) {
	half, empty := from(4, 8, 6), ops.Mask{W: 8, H: 6}
	step, zeros, flat := half.Map(), constant(0), constant(0.1)
	signed := mapOf(8, 6, func(x, y int) float32 { return 2*step.At(x, y) - 1 })
	fixations := []image.Point{{5, 1}, {2, 2}, {6, 4}}
	check(t, []score{
		{"AUCJudd of a constant", AUCJudd(flat, fixations), 0.5},
		{"AUCJudd with no fixation", AUCJudd(step, nil), 0.5},
		{"AUCJudd with every pixel fixated", AUCJudd(ops.NewMap(1, 1), []image.Point{{}}), 0.5},
		{"NSS of a constant", NSS(flat, fixations), 0},
		{"NSS with no fixation", NSS(step, nil), 0},
		{"CC of a constant", CC(flat, step), 0},
		{"CC with no density", CC(step, zeros), 0},
		{"SIM of zeros", SIM(zeros, step), 0.5},
		{"SIM with no density", SIM(step, zeros), 0.5},
		{"KL of zeros", KL(zeros, step), math.Ln2},
		{"KL of zeros from zeros", KL(zeros, zeros), 0},
		{"KL of a signed map", KL(signed, step), 0},
		{"MaxF of zeros", MaxF(zeros, half), 1.3 * 0.5 / (0.3*0.5 + 1)},
		{"MaxF with no target", MaxF(step, empty), 0},
		{"MaxF of the mask", MaxF(step, half), 1},
		{"MAE of a constant", MAE(flat, empty), 0.1},
		{"MAE of a large constant", MAE(constant(7), empty), 1},
		{"MAE of the mask", MAE(step, half), 0},
	})
}

func TestAUCTreatsTiesAsNoiseWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sparse := mapOf(200, 200, func(x, _ int) float32 { return float32(max(0, x/40-2)) })
	noisy := mapOf(200, 200, func(x, y int) float32 { return sparse.At(x, y) + random.Float32()/100 })
	var fixations []image.Point
	for range 1000 {
		fixations = append(fixations, image.Pt(max(random.IntN(200), random.IntN(200)), random.IntN(200)))
	}
	if got, want := AUCJudd(sparse, fixations), AUCJudd(noisy, fixations); !(math.Abs(got-want) <= 0.01) {
		t.Errorf("AUCJudd = %.4f with ties and %.4f with noise", got, want)
	}
}

func TestLadderCountsAsAPlainSearchDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, spread := range []float64{0, 1, 8} { // from three values to forty orders of magnitude
		m := mapOf(500, 300, func(int, int) float32 {
			return float32(float64(random.IntN(3)-1) * math.Exp(spread*random.NormFloat64()))
		})
		for _, n := range []int{1, 2, 300} {
			thresholds := slices.Compact(slices.Sorted(slices.Values(m.Pix[:n])))
			want := make([]count, len(thresholds))
			for _, v := range m.Pix {
				if i, found := slices.BinarySearch(thresholds, v); found {
					want[i].at++
				} else if i > 0 {
					want[i-1].above++
				}
			}
			if got := newThresholdIndex(thresholds, len(m.Pix)).tallyMap(m); !slices.Equal(got, want) {
				t.Errorf("spread %g, %d thresholds: got %v, want %v", spread, n, got, want)
			}
		}
	}
}

func TestKLAgreesWithItsFormula(t *testing.T) {
	spot := func(at int) ops.Map { // its tails run down to 0
		return mapOf(700, 200, func(x, y int) float32 { return float32(math.Exp(-float64((x-at)*(x-at)+y*y) / 2000)) })
	}
	saliency, density := spot(300), spot(400)
	totalS, totalD, want := lists.Sum(saliency.Pix), lists.Sum(density.Pix), 0.0
	for i, v := range density.Pix {
		p, q := float64(saliency.Pix[i])/totalS, float64(v)/totalD
		want += q * math.Log(0x1p-52+q/(p+0x1p-52))
	}
	check(t, []score{{"KL", KL(saliency, density), want}})
}

func TestMomentsSurviveAnOutlierInTheCorner(t *testing.T) {
	m := mapOf(1000, 1000, func(x, _ int) float32 { return float32(x % 2) })
	m.Pix[0] = 1e9
	wide := make([]float64, len(m.Pix))
	for i, v := range m.Pix {
		wide[i] = float64(v)
	}
	centre, deviation := moments(m)
	check(t, []score{{"mean", centre / stat.Mean(wide, nil), 1}, {"deviation", deviation / stat.StdDev(wide, nil), 1}})
}

func TestEachByteHasItsOwnThreshold(t *testing.T) {
	ramp := mapOf(256, 1, func(x, _ int) float32 { return float32(x) / 255 })
	for level := range 256 {
		check(t, []score{{"F at the target's first level", F(ramp, from(level, 256, 1))[level], 1}})
	}
}

func TestCurvesShareOneThreshold(t *testing.T) {
	ramp := mapOf(4, 1, func(x, _ int) float32 { return float32(x) })
	var sum FCurve
	sum.Add(F(ramp, from(1, 4, 1)))
	sum.Add(F(ramp, from(3, 4, 1)))
	check(t, []score{{"maximum of the mean", sum.Max() / 2, (1 + 1.3/(0.3*3+1)) / 2}})
}

func BenchmarkMetrics(b *testing.B) {
	for _, size := range []image.Point{{64, 64}, {640, 480}, {6000, 4000}} {
		b.Run(fmt.Sprint(size.X, "x", size.Y), func(b *testing.B) { benchmarkMetrics(b, size.X, size.Y) })
	}
}

func benchmarkMetrics(b *testing.B, w, h int) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(int, int) float32 { return random.Float32() }
	m, density, target := mapOf(w, h, noise), mapOf(w, h, noise), from(w/2, w, h)
	var fixations []image.Point
	for range 200 {
		fixations = append(fixations, image.Pt(random.IntN(w), random.IntN(h)))
	}
	for name, metric := range map[string]func(){
		"AUCJudd": func() { AUCJudd(m, fixations) },
		"NSS":     func() { NSS(m, fixations) },
		"CC":      func() { CC(m, density) },
		"SIM":     func() { SIM(m, density) },
		"KL":      func() { KL(m, density) },
		"MaxF":    func() { MaxF(m, target) },
		"MAE":     func() { MAE(m, target) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				metric()
			}
		})
	}
}
