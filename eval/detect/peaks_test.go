package detect

import (
	"image"
	"slices"
	"testing"

	"dorsal/lang"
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

// discs returns a map that is about 5 on some discs, with ripples, and −5 elsewhere.
func discs(radius int, centres ...image.Point) Map {
	m := Map{ops.NewMap(40, 30), focus.Frame{W: 640, H: 480}, image.Pt(640, 480)}
	for cell := range m.Cells.Pix {
		at := image.Pt(cell%40, cell/40)
		m.Cells.Pix[cell] = -5
		for _, centre := range centres {
			d := at.Sub(centre)
			if d.X*d.X+d.Y*d.Y <= radius*radius {
				m.Cells.Pix[cell] = 4
			}
			if d.Y == 0 && (d.X == radius/2 || d.X == -radius/2) {
				m.Cells.Pix[cell] = 6
			}
		}
	}
	return m
}

func TestEachObjectIsDetectedOnceWhateverItsSize(t *testing.T) {
	for name, c := range map[string]struct {
		Map
		threshold float64
		want      int
	}{
		"a large one":             {discs(10, image.Pt(20, 15)), 0.4, 1},
		"one cut by the edge":     {discs(10, image.Pt(20, 1)), 0.4, 1},
		"two that touch":          {discs(6, image.Pt(20, 8), image.Pt(20, 20)), 0.4, 2},
		"two, at a low threshold": {discs(4, image.Pt(10, 8), image.Pt(30, 20)), 1e-6, 2},
	} {
		found := c.Detect(&lang.Calibration{Gain: 1, Threshold: c.threshold, Spacing: 40, Valley: 1, Extent: 4})
		if len(found) != c.want {
			t.Errorf("%s: %d detections, want %d", name, len(found), c.want)
		}
	}
}
