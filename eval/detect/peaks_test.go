package detect

import (
	"image"
	"slices"
	"testing"

	"dorsal/ops"
	"dorsal/ops/focus"
)

// mapWith returns the map of an image of 320 by 160 pixels, which is 0 but at some cells.
func mapWith(values map[image.Point]float32) Map {
	m := Map{ops.NewMap(20, 10), focus.Frame{W: 320, H: 160}, image.Pt(320, 160)}
	for at, v := range values {
		m.Cells.Row(at.Y)[at.X] = v
	}
	return m
}

func TestPeaksAndBoxes(t *testing.T) {
	m := mapWith(map[image.Point]float32{{4, 4}: 8, {5, 4}: 4, {6, 4}: 5, {15, 2}: 2})
	peaks := m.peaks(0)[:3]
	prominences := []float32{peaks[1].prominence, peaks[2].prominence}
	if !slices.Equal(prominences, []float32{1, 2}) || peaks[0].x != 72+8./3 || peaks[0].y != 72 {
		t.Fatalf("peaks: %+v", peaks)
	}
	for _, c := range []struct {
		spacing, valley float64
		want            int
	}{{0, 0, 3}, {0, 1.5, 2}, {40, 0, 2}, {0, 3, 1}} {
		if got := distinct(peaks, c.spacing, c.valley); len(got) != c.want {
			t.Errorf("spacing %g, valley %g: %d peaks, want %d", c.spacing, c.valley, len(got), c.want)
		}
	}
	if b := m.boxes(peaks[:1], 2, 0)[0]; b != (box{68, 68, 80, 76}) {
		t.Errorf("box: %+v", b)
	}
}
