package region

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"dorsal/ops"
	"dorsal/ops/imagefile"
)

func TestFill(t *testing.T) {
	for _, c := range []struct {
		name    string
		outline Outline
		area    int
		bounds  image.Rectangle
	}{
		{"box", Box(2, 3, 6, 8), 20, image.Rect(2, 3, 6, 8)},
		{"halves go up, despite rounding", Box(1.5-1e-9, 0, 3.5, 1), 2, image.Rect(2, 0, 4, 1)},
		{"clipped", Box(-1e9, -5, 1e9, 2), 200, image.Rect(0, 0, 100, 2)},
		{"outside", Box(101, 0, 105, 5), 0, image.Rectangle{}},
		{"sliver", Box(4.1, 2, 4.3, 5.9), 4, image.Rect(4, 2, 5, 6)},
		{"notched", Outline{{{0, 0}, {2, 0}, {2, 2}, {4, 2}, {4, 0}, {6, 0}, {6, 3}, {0, 3}}}, 14,
			image.Rect(0, 0, 6, 3)},
		{"overlapping rings", append(Box(0, 0, 4, 1), Box(2, 0, 6, 1)...), 6, image.Rect(0, 0, 6, 1)},
		{"dot", Stroke(Point{50, 50}), 80, image.Rect(45, 45, 55, 55)},
		{"line", Stroke(Point{20, 50}, Point{40, 50}), 280, image.Rect(15, 45, 45, 55)},
		{"turned ellipse", Ellipse(Point{50, 50}, 2, 1, math.Pi/2), 8, image.Rect(49, 48, 51, 52)},
	} {
		if mask := c.outline.Fill(image.Pt(100, 100)); mask.Area() != c.area || mask.Bounds() != c.bounds {
			t.Errorf("%s: %d pixels in %v, want %d in %v", c.name, mask.Area(), mask.Bounds(), c.area, c.bounds)
		}
	}
}

func TestUnit(t *testing.T) {
	for angle := -20.0; angle < 20; angle += 0.37 {
		if p := unit(angle); Distance(p, Point{math.Cos(angle), math.Sin(angle)}) > 1e-12 {
			t.Errorf("unit(%v) = %v", angle, p)
		}
	}
}

func TestParts(t *testing.T) {
	mask := ops.Mask{W: 7, H: 3}
	for y, row := range [][]byte{{1, 0, 1, 0, 0, 1, 0}, {1, 0, 1, 0, 0, 0, 0}, {0, 1, 0, 0, 1, 1, 1}} {
		mask.AppendRow(y, row)
	}
	var areas []int
	for _, part := range mask.Parts() {
		areas = append(areas, part.Area())
	}
	if !slices.Equal(areas, []int{5, 1, 3}) {
		t.Errorf("the parts have %v pixels", areas)
	}
}

func TestTurnMovesEveryPixel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	size := image.Pt(90, 20)
	var runs []ops.Run
	for range 60 {
		x := 3 + random.Int32N(75)
		runs = append(runs, ops.Run{Y: 2 + random.Int32N(12), X0: x, X1: x + 1 + random.Int32N(4)})
	}
	mask := ops.Merge(size, runs)
	for o := imagefile.Upright; o <= 8; o++ {
		turned := Turn(mask, o).Map()
		for i, want := range mask.Map().Pix {
			if p := o.Place(image.Pt(i%size.X, i/size.X), size); turned.At(p.X, p.Y) != want {
				t.Fatalf("orientation %d: wrong at %v", o, p)
			}
		}
	}
}

func TestSubtract(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func() ops.Mask {
		m := ops.NewMap(9, 4)
		for i := range m.Pix {
			m.Pix[i] = rng.Float32()
		}
		return m.Above(rng.Float32())
	}
	for range 200 {
		a, b := random(), random()
		want := ops.Union(image.Pt(9, 4), a.Complement(), b).Complement()
		if got := a.Subtract(b); !slices.Equal(got.Runs, want.Runs) {
			t.Fatalf("%v less %v is %v, want %v", a, b, got, want)
		}
	}
}
