package scorecard

import (
	"math"
	"math/rand/v2"
	"testing"

	"dorsal/eval/plan"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/portable"
	"dorsal/lang"
	"dorsal/ops"
)

// planted returns a trainer whose points have the log-odds −3 + 6·ramp(a, 0.4, 0.6)·ramp(b, 0.5, 0.2),
// with a, b and a measurement that tells nothing.
func planted() (*trainer, []*measurement) {
	const photos, points = 10, 2000
	rng := rand.New(rand.NewPCG(1, 1))
	var all []*measurement
	for _, name := range []string{"I_r", "I_g", "I_b"} {
		m := newMeasurement(newView(lang.Sym(name), 1))
		for range photos * points {
			m.values = append(m.values, rng.Float32())
		}
		m.hi, m.spread = 1, 0.29
		all = append(all, m)
	}
	t := &trainer{limits: limits{maxRules: 1, maxNodes: 100, products: true}}
	t.Problem = new(fit.Problem)
	t.Settings = fit.Settings{Ridge: 0.01, OffsetRidge: 1e9, Background: 1, Negligible: -10}
	t.Cells = photos * points
	product := t.column(rule{{measurement: all[0], from: 0.4, to: 0.6}, {measurement: all[1], from: 0.5, to: 0.2}})
	t.Cells = 0
	for i := range photos {
		photo := fit.Photo{Background: make([]float32, points), Target: make([]float32, points)}
		for c := range points {
			if rng.Float64() < 1/(1+portable.Exp(3-6*float64(product[i*points+c]))) {
				photo.Target[c] = 1
			} else {
				photo.Background[c] = 1
			}
		}
		t.Append(photo)
		t.Train = append(t.Train, i)
	}
	return t, all
}

func TestLocalSearchRecoversAPlantedRule(t *testing.T) {
	trainer, all := planted()
	l := &learner{trainer: *trainer}
	l.Model = l.Empty()
	for round := range uint64(4) {
		l.progress = l.improved(rand.New(rand.NewPCG(round, 1)), all, 8, 20_000)
	}
	if len(l.rules) != 1 || len(l.rules[0]) != 2 || !(math.Abs(l.Weights[1]-6) < 0.6) {
		t.Fatalf("it found %s", l.sum().Node())
	}
	for _, f := range l.rules[0] {
		want := map[*measurement][2]float64{all[0]: {0.4, 0.6}, all[1]: {0.5, 0.2}}[f.measurement]
		if !(math.Abs(f.from-want[0]) < 0.03 && math.Abs(f.to-want[1]) < 0.03) {
			t.Errorf("it found %s", l.sum().Node())
		}
	}
}

func TestTheHistogramGivesTheGainOfThePlainSums(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	bins := make([]uint16, 500)
	var w weighting
	for c := range bins {
		bins[c] = uint16(rng.IntN(knots))
		slope := float32(rng.NormFloat64()) + float32(min(max(bins[c], 8), 14))/4
		w.points = append(w.points, int32(c))
		w.sums = append(w.sums, derivative{slope, rng.Float32()})
	}
	from, to, got := w.bestRamp(bins, limits{}.rampWidths(), 1)
	ramp := func(c int) float64 { return min(max(float64(int(bins[c])-from)/float64(to-from), 0), 1) }
	var weight, mean, slope, variance float64
	for c, d := range w.sums {
		weight += float64(d.curvature)
		mean += float64(d.curvature) * ramp(c)
	}
	for c, d := range w.sums {
		centred := ramp(c) - mean/weight
		slope += float64(d.slope) * centred
		variance += float64(d.curvature) * centred * centred
	}
	if want := slope * slope / (variance + 1) / 2; !(math.Abs(got/want-1) < 1e-4) {
		t.Errorf("the ramp from %d to %d gains %g, and plain sums give %g", from, to, got, want)
	}
}

func TestAPointOfACoarseMapIsWhatEnlargingGives(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	m := ops.NewMap(37, 22)
	for i := range m.Pix {
		m.Pix[i] = rng.Float32()
	}
	for level := 1; level <= 5; level++ {
		at := func(a *plan.Node, level int) *plan.Node {
			call := newView(lang.Sym("a"), level)
			args := must(lang.FindOperator("level").Bind(call))
			return must(plan.Apply(call, args, []*plan.Node{a, plan.Number(float64(level))}, nil))
		}
		coarse := at(plan.Input(plan.MapValue(m)), level)
		v, got := must(new(plan.Machine).Evaluate(t.Context(), coarse)), []float32{0}
		for i, want := range must(new(plan.Machine).Evaluate(t.Context(), at(coarse, 1))).Pix {
			read(got, v, []pixel{{int32(i % m.W), int32(i / m.W)}})
			if !(math.Abs(float64(got[0]-want)) < 1e-6) {
				t.Fatalf("level %d, pixel %d: got %g, want %g", level, i, got, want)
			}
		}
	}
}
