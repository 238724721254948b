package ops_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dorsal/internal/base/lists"
	"dorsal/ops"
)

// drawn returns the pixels of a picture, written in rows parted by spaces, that have any of the marks.
func drawn(picture, marks string) ops.Mask {
	rows := strings.Fields(picture)
	m := ops.NewMap(len(rows[0]), len(rows))
	for i, mark := range strings.Join(rows, "") {
		if strings.ContainsRune(marks, mark) {
			m.Pix[i] = 1
		}
	}
	return m.Above(0)
}

func speckled(rng *rand.Rand, share float64) ops.Map {
	m := ops.NewMap(1+rng.IntN(24), 1+rng.IntN(24))
	for i := range m.Pix {
		if rng.Float64() < share {
			m.Pix[i] = 1
		}
	}
	return m
}

func disk(size int, x, y, radius float64) ops.Mask {
	m := ops.NewMap(size, size)
	for i := range m.Pix {
		m.Pix[i] = float32(radius - math.Hypot(float64(i%size)-x, float64(i/size)-y))
	}
	return m.Above(0)
}

func TestDistanceIsExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		src := speckled(rng, 1-math.Pow(rng.Float64(), 4))
		limit := 1 + 30*rng.Float64()
		got := ops.NewMap(src.W, src.H)
		ops.Distance(got, src, 2, limit)
		for i := range src.Pix {
			want := limit
			for j, v := range src.Pix {
				if dx, dy := i%src.W-j%src.W, i/src.W-j/src.W; v == 0 {
					want = min(want, 2*math.Sqrt(float64(dx*dx+dy*dy)))
				}
			}
			if got.Pix[i] != float32(want) {
				t.Fatalf("pixel %d of %v: got %v, want %v", i, src, got.Pix[i], want)
			}
		}
	}
}

func TestDistanceIsExactInDeepRows(t *testing.T) {
	src := ops.NewMap(230, 170)
	ground := []image.Point{{3, 5}, {200, 9}, {201, 9}, {90, 160}}
	for i := range src.Pix {
		if !slices.Contains(ground, image.Pt(i%src.W, i/src.W)) {
			src.Pix[i] = 1
		}
	}
	for _, limit := range []float64{64, 64.5, 120} {
		got := ops.NewMap(src.W, src.H)
		ops.Distance(got, src, 1, limit)
		for i, v := range got.Pix {
			want := limit
			for _, g := range ground {
				d := g.Sub(image.Pt(i%src.W, i/src.W))
				want = min(want, math.Sqrt(float64(d.X*d.X+d.Y*d.Y)))
			}
			if v != float32(want) {
				t.Fatalf("pixel %d, up to %v: got %v, want %v", i, limit, v, want)
			}
		}
	}
}

func TestAHoleIsClosedByCornersAndOpenToTheBorder(t *testing.T) {
	const picture = ".#..#.# #o#.### .#..... ...###. ...#o#. ...###."
	mask := drawn(picture, "#")
	if got := ops.FillHoles(mask.Size(), []ops.Mask{mask})[0]; !slices.Equal(got.Runs, drawn(picture, "#o").Runs) {
		t.Errorf("got %v", got)
	}
}

func TestIntersectAndSubtractShareOutAMask(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		a := speckled(rng, 0.7)
		b := a.Clone()
		rng.Shuffle(len(b.Pix), func(i, j int) { b.Pix[i], b.Pix[j] = b.Pix[j], b.Pix[i] })
		both := a.Above(0).Intersect(b.Above(0)).Map()
		rest := a.Above(0).Subtract(b.Above(0)).Map()
		for i := range a.Pix {
			if both.Pix[i] != a.Pix[i]*b.Pix[i] || rest.Pix[i] != a.Pix[i]*(1-b.Pix[i]) {
				t.Fatalf("pixel %d of %v and %v", i, a, b)
			}
		}
	}
}

func TestAWatershedPartsAlongTheValley(t *testing.T) {
	const heights = "96529..3 96529..3"
	var plane []uint8
	for _, digit := range strings.ReplaceAll(heights, " ", "") {
		plane = append(plane, uint8(digit))
	}
	objects := ops.Watershed(drawn(heights, "23569"), drawn(heights, "9"), plane)
	boxes := lists.Map(objects, ops.Mask.Bounds)
	if !slices.Equal(boxes, []image.Rectangle{image.Rect(0, 0, 3, 2), image.Rect(3, 0, 5, 2)}) {
		t.Errorf("got %v", objects)
	}
}

func TestAWatershedGivesEachSeedOneConnectedObject(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 200 {
		m := speckled(rng, 0.5)
		heights := make([]uint8, len(m.Pix))
		for i := range heights {
			heights[i] = uint8(rng.IntN(256))
		}
		mask := m.Above(0)
		seeds := ops.Above(m.Size(), heights, 220).Intersect(mask)
		objects := ops.Watershed(mask, seeds, heights)
		area := 0
		for _, o := range objects {
			area += o.Area()
			if len(o.Parts()) != 1 || len(o.Intersect(seeds).Parts()) != 1 {
				t.Fatalf("the object %v of %v", o, mask)
			}
		}
		seeded := slices.DeleteFunc(mask.Parts(), func(part ops.Mask) bool { return part.Intersect(seeds).Area() == 0 })
		want := ops.Union(m.Size(), seeded...)
		if area != want.Area() || !slices.Equal(ops.Union(m.Size(), objects...).Runs, want.Runs) {
			t.Fatalf("%v is parted into %v", mask, objects)
		}
	}
}

func TestShapeOfADiskAndABar(t *testing.T) {
	s := disk(100, 40, 55, 30.3).Shape()
	for name, ratio := range map[string]float64{
		"area":      float64(s.Area) / (math.Pi * 30.3 * 30.3),
		"perimeter": s.Perimeter / (2 * math.Pi * 30.3),
		"major":     s.Major / 60.6,
		"minor":     s.Minor / 60.6,
		"x":         s.X / 40,
		"y":         s.Y / 55,
	} {
		if !(math.Abs(ratio-1) < 0.01) {
			t.Errorf("the disk's %s is %v of the true one", name, ratio)
		}
	}
	if bar := drawn("#.. .#. ..#", "#").Shape(); !(math.Abs(bar.Major-8/math.Sqrt(3)) < 1e-9 && bar.Minor < 1e-6) {
		t.Errorf("the bar is %+v", bar)
	}
}
