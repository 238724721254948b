package focus

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"dorsal/ops"
)

func boxMask(f Frame, box image.Rectangle) ops.Mask {
	m := ops.Mask{W: f.W, H: f.H}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		m.Runs = append(m.Runs, ops.Run{Y: int32(y), X0: int32(box.Min.X), X1: int32(box.Max.X)})
	}
	return m
}

// cellsWith returns a map of zeros with values at some cells.
func cellsWith(f Frame, values map[image.Point]float32) ops.Map {
	m := ops.NewMap(f.Columns(), f.Rows())
	for at, v := range values {
		m.Pix[at.Y*m.W+at.X] = v
	}
	return m
}

func TestFitnessIsThatOfTwentyFloods(t *testing.T) {
	f := Frame{203, 150}
	rng := rand.New(rand.NewPCG(1, 1))
	target := NewTarget(boxMask(f, image.Rect(30, 20, 140, 99)), ops.Mask{}, f)
	scanner := NewScanner(f)
	for range 200 {
		m := ops.NewMap(f.Columns(), f.Rows())
		for i := range m.Pix {
			m.Pix[i] = float32(rng.IntN(41)) // so that some lie exactly on a threshold
		}
		ops.Stretch(m, m)
		var want float64
		var wantHits int
		for k := range 20 {
			var area, overlap int
			seen := map[int]bool{}
			var flood func(x, y int)
			flood = func(x, y int) {
				cell := y*m.W + x
				isInside := x >= 0 && y >= 0 && x < m.W && y < m.H
				if isInside && !seen[cell] && m.Pix[cell] > float32(float64(k)/20) {
					seen[cell] = true
					area += f.Pixels(cell).Dx() * f.Pixels(cell).Dy()
					overlap += int(target.Pixels[cell])
					flood(x-1, y)
					flood(x+1, y)
					flood(x, y-1)
					flood(x, y+1)
				}
			}
			flood(m.Peak()%m.W, m.Peak()/m.W)
			want += 2 * float64(overlap) / float64(area+target.Area)
			wantHits += min(overlap, 1)
		}
		if got, hits := scanner.Fitness(m, target); !(math.Abs(got-want) <= 1e-12) || hits != wantHits {
			t.Fatalf("fitness %g with %d hits, want %g with %d", got, hits, want, wantHits)
		}
	}
}

func TestNearIsWithinTheRadius(t *testing.T) {
	f := Frame{640, 486}
	box := image.Rect(300, 470, 303, 480)
	for cell, got := range NewTarget(boxMask(f, box), ops.Mask{}, f).Near {
		x, y := centre(cell%40, f.W), centre(cell/40, f.H)
		want := false
		for i := range box.Dx() * box.Dy() {
			want = want || math.Hypot(float64(box.Min.X+i%3)-x, float64(box.Min.Y+i/3)-y) <= 40.5
		}
		if got != want {
			t.Errorf("cell %d: near is %v", cell, got)
		}
	}
}

func TestScanPath(t *testing.T) {
	f := Frame{640, 480}
	m := cellsWith(f, map[image.Point]float32{{5, 5}: 1, {6, 5}: 0.6, {7, 5}: 0.4, {20, 9}: 0.3, {3, 9}: 0.3})
	winners := func(kind Kind) (cells, sizes []int) {
		for step := range NewScanner(f).Path(m, kind) {
			cells = append(cells, step.Winner)
			sizes = append(sizes, len(step.Cells))
		}
		return cells, sizes
	}
	want := []int{5*40 + 5, 9*40 + 3, 9*40 + 20} // the rim at (7, 5) is not attended again, and a tie goes in row order
	if cells, sizes := winners(Proto); !slices.Equal(cells, want) || !slices.Equal(sizes, []int{2, 1, 1}) {
		t.Errorf("proto: winners %v of sizes %v", cells, sizes)
	}
	if cells, sizes := winners(Disk); !slices.Equal(cells, want) || !slices.Equal(sizes, []int{21, 21, 21}) {
		t.Errorf("disk: winners %v of sizes %v", cells, sizes)
	}
	for box, want := range map[image.Rectangle]int{
		image.Rect(80, 80, 82, 82): 0, image.Rect(322, 150, 324, 152): 2, image.Rect(600, 400, 610, 410): Attempts,
	} {
		if got := NewScanner(f).FalseLooks(m, NewTarget(boxMask(f, box), ops.Mask{}, f), Proto); got != want {
			t.Errorf("target %v: %d false looks, want %d", box, got, want)
		}
	}
}

func TestALargeProtoObjectGivesWayToTheDisk(t *testing.T) {
	f := Frame{640, 480}
	m := cellsWith(f, nil)
	for i := range 121 {
		m.Pix[i] = 1
	}
	for step := range NewScanner(f).Path(m, Proto) {
		if step.Kind != Disk {
			t.Errorf("a focus of %d cells, of 1200, was kept", len(step.Cells))
		}
		break
	}
}

func TestTheDiskHoldsItsOwnCellInAWideFrame(t *testing.T) {
	f := Frame{640, 40}
	for i := range ops.Cell * ops.Cell {
		pixel := image.Rect(0, 0, 1, 1).Add(image.Pt(32+i%ops.Cell, 16+i/ops.Cell))
		if !NewTarget(boxMask(f, pixel), ops.Mask{}, f).Near[f.Columns()+2] {
			t.Fatalf("a look at its cell misses %v", pixel.Min)
		}
	}
}

func TestALookAtIgnoredPixelsIsNeitherRightNorWrong(t *testing.T) {
	f := Frame{640, 480}
	m := cellsWith(f, map[image.Point]float32{{5, 5}: 1, {15, 5}: 0.8, {25, 5}: 0.5})
	mask := boxMask(f, image.Rect(400, 80, 416, 96))
	strokes := ops.Mask{W: f.W, H: f.H} // on the target, and a thin one of ground on the first peak
	for _, run := range mask.Runs {
		if run.Y == 88 {
			strokes.Runs = append(strokes.Runs, ops.Run{Y: 88, X0: 82, X1: 92})
		}
		strokes.Runs = append(strokes.Runs, run)
	}
	for name, c := range map[string]struct {
		ignore ops.Mask
		want   int
	}{
		"nothing":         {ops.Mask{}, 2},
		"a speck":         {boxMask(f, image.Rect(81, 81, 84, 84)), 1},
		"a crowd":         {boxMask(f, image.Rect(0, 0, 300, 480)), 0},
		"all but strokes": {strokes.Complement(), 1},
	} {
		for _, kind := range []Kind{Disk, Proto} {
			if got := NewScanner(f).FalseLooks(m, NewTarget(mask, c.ignore, f), kind); got != c.want {
				t.Errorf("ignoring %s: %d false looks, want %d", name, got, c.want)
			}
		}
	}
	target := NewTarget(mask, boxMask(f, image.Rect(0, 0, 300, 480)), f)
	target.Stretch(m, m)
	if fitness, _ := NewScanner(f).Fitness(m, target); fitness != 20 {
		t.Errorf("beside an ignored crowd, a perfect map has the fitness %g", fitness)
	}
}
