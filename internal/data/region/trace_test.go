package region

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"dorsal/ops"
)

func TestATracedPolygonFillsToItsMask(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		m := ops.NewMap(1+rng.IntN(16), 1+rng.IntN(16))
		for i := range m.Pix {
			m.Pix[i] = rng.Float32()
		}
		for _, part := range m.Above(rng.Float32()).Parts() {
			var ring []Point
			for _, p := range Trace(part) {
				ring = append(ring, Point{float64(p.X), float64(p.Y)})
			}
			if got := (Outline{ring}).Fill(m.Size()); !slices.Equal(got.Runs, part.Runs) {
				t.Fatalf("%v is traced as %v", part, ring)
			}
		}
	}
}

func TestARectangleHasFourCorners(t *testing.T) {
	if corners := Trace(Box(2, 3, 7, 9).Fill(image.Pt(10, 10))); len(corners) != 4 {
		t.Errorf("got %v", corners)
	}
}
