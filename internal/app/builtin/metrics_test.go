package builtin

import (
	"io"
	"math"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/ops"
	"dorsal/parser"
)

// onBenchmarkMaps evaluates an expression over the maps that the benchmarks' own code was run on.
func onBenchmarkMaps(t *testing.T, expr string) (last eval.Value, err error) {
	t.Helper()
	s := NewSession(io.Discard, io.Discard)
	k := func(x, y int) int { return 29 * (8*y + x) % 48 }
	for name, value := range map[string]func(x, y int) int{
		"k":       k,
		"bytes":   func(x, y int) int { return 2*k(x, y) + 20*x },
		"density": func(x, y int) int { return 1 + x + 2*y },
		"x":       func(x, _ int) int { return x },
	} {
		m := ops.NewMap(8, 6)
		for i := range m.Pix {
			m.Pix[i] = float32(value(i%8, i/8))
		}
		s.Define(name, eval.NewMap(plan.MapValue(m)))
	}
	file, err := parser.Parse("test", "(def looks (list (list 3 0) (list 5 1) (list 2 2) (list 6 4)))"+expr)
	if err != nil {
		t.Fatal(err)
	}
	err = s.Run(t.Context(), file, func(v eval.Value) error { last = v; return nil })
	return last, err
}

func TestMetricBuiltins(t *testing.T) {
	for expr, want := range map[string]float64{
		"(auc-judd (/ k 47) looks)":             0.934659,
		"(nss (/ k 47) looks)":                  1.321429,
		"(nss k (= k 47))":                      23.5 / 14,
		"(cc (/ k 47) density)":                 0.185741,
		"(sim (/ k 47) density)":                0.712766,
		"(kl (/ k 47) density)":                 0.366050,
		"(max-f bytes (>= x 4))":                0.875887,
		"(max-f bytes (/ (>= x 4) 255))":        0.875887,
		"(mae bytes (>= x 4))":                  0.323009,
		"(mae (resize (>= x 4) 16 12) (< x 4))": 1 - 0.125/4,
		"(damage x :above 5)":                   0.25,
	} {
		got, err := onBenchmarkMaps(t, expr)
		if err != nil || !(math.Abs(float64(got.(eval.Number))-want) <= 1e-6) {
			t.Errorf("%s gives %v, %v; want %v", expr, got, err, want)
		}
	}
}

func TestBadFixations(t *testing.T) {
	for expr, want := range map[string]string{
		"(nss k (list (list 8 0)))": "outside the map",
		"(nss k (list (list 1)))":   "needs an x and a y",
		"(nss k (* k 0))":           "no fixation",
		"(nss (level k 2) looks)":   "use (attention MAP)",
	} {
		if _, err := onBenchmarkMaps(t, expr); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", expr, err, want)
		}
	}
}
