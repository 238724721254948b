package plan

import (
	"slices"
	"testing"

	"dorsal/ops"
)

func TestEvaluateLeavesEarlierValuesAlone(t *testing.T) {
	var m Machine
	a := Input(MapValue(ops.Map{W: 3, H: 1, Pix: []float32{0, 1, 2}}))
	var results [][]float32
	for _, n := range []*Node{stretch(square(a)), add(stretch(a), a), stretch(complement(a))} {
		v, err := m.Evaluate(t.Context(), n)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, v.Pix)
	}
	if want := [][]float32{{0, 0.25, 1}, {0, 1.5, 3}, {1, 0.5, 0}}; !slices.EqualFunc(results, want, slices.Equal) {
		t.Errorf("got %v, want %v", results, want)
	}
}

func TestEvaluateKeepsLittleOfManySizes(t *testing.T) {
	var m Machine
	for w := 1000; w < 1020; w++ {
		if _, err := m.Evaluate(t.Context(), stretch(square(Input(MapValue(ops.NewMap(w, 1000)))))); err != nil {
			t.Fatal(err)
		}
		if kept := m.planes.samples(); kept > maxSpareSamples {
			t.Fatalf("it keeps %d samples", kept)
		}
	}
}
