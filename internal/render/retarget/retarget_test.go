package retarget

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"dorsal/ops"
)

func blob(w, h int, r image.Rectangle) ops.Map {
	m := ops.NewMap(w, h)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			m.Row(y)[x] = 1
		}
	}
	return m
}

func noisy(w, h int) *ops.Image {
	im, rng := ops.NewImage(w, h), rand.New(rand.NewPCG(1, 2))
	for _, plane := range im.Planes() {
		for i := range plane {
			plane[i] = uint16(rng.Uint32())
		}
	}
	return im
}

func TestFrame(t *testing.T) {
	for _, c := range []struct {
		aspect, scale float64
		want          image.Point
	}{
		{1, 1, image.Pt(480, 480)},
		{16.0 / 9, 1, image.Pt(640, 360)},
		{0.5, 0.5, image.Pt(120, 240)},
		{1000, 0.001, image.Pt(1, 1)},
	} {
		if got := Frame(image.Pt(640, 480), c.aspect, c.scale); got != c.want {
			t.Errorf("aspect %v at scale %v gives %v, want %v", c.aspect, c.scale, got, c.want)
		}
	}
}

func TestNoWindowHoldsMore(t *testing.T) {
	m, rng := ops.NewMap(13, 9), rand.New(rand.NewPCG(3, 4))
	for i := range m.Pix {
		m.Pix[i] = float32(rng.IntN(2))
	}
	held := func(r image.Rectangle) (sum float32) {
		for i, v := range blob(m.W, m.H, r).Pix {
			sum += v * m.Pix[i]
		}
		return sum
	}
	for _, size := range []image.Point{{1, 1}, {4, 3}, {13, 2}, {5, 9}, {13, 9}} {
		got := Window(m, size)
		for y := range m.H - size.Y + 1 {
			for x := range m.W - size.X + 1 {
				if other := image.Rect(x, y, x+size.X, y+size.Y); got.Size() != size || held(other) > held(got) {
					t.Fatalf("%v holds %v, but %v holds %v", got, held(got), other, held(other))
				}
			}
		}
	}
}

func TestEqualWindowsCentreTheSubject(t *testing.T) {
	for subject, want := range map[image.Rectangle]image.Rectangle{
		image.Rect(28, 8, 33, 13): image.Rect(20, 0, 40, 20),
		image.Rect(0, 0, 2, 2):    image.Rect(0, 0, 20, 20),
		{}:                        image.Rect(40, 10, 60, 30),
	} {
		if got := Window(blob(100, 40, subject), image.Pt(20, 20)); got != want {
			t.Errorf("the window for %v is %v, want %v", subject, got, want)
		}
	}
}

func TestCrop(t *testing.T) {
	im := noisy(5, 4)
	want := []uint16{im.B[11], im.B[12], im.B[16], im.B[17]}
	if got := im.Crop(image.Rect(1, 2, 3, 4)); !slices.Equal(got.B, want) {
		t.Errorf("got %v, want %v", got.B, want)
	}
}

func TestSoftenKeepsWholeBlocksAndBlursTheRest(t *testing.T) {
	im := noisy(100, 70)
	out := Soften(im, blob(100, 70, image.Rect(20, 20, 40, 28)), 0.25, 2)
	changed := func(r image.Rectangle) (share float64) {
		before, after := im.Crop(r).G, out.Crop(r).G
		for i := range before {
			if before[i] != after[i] {
				share += 1 / float64(len(before))
			}
		}
		return share
	}
	if share := changed(image.Rect(16, 16, 48, 32)); share > 0 {
		t.Errorf("%.2f of the attended blocks changed", share)
	}
	if share := changed(image.Rect(56, 0, 100, 70)); share < 0.99 {
		t.Errorf("only %.2f of the rest changed", share)
	}
}

func TestSoftenKeepsAllIfAskedOrIfNothingStandsOut(t *testing.T) {
	im := noisy(50, 33)
	for share, subject := range map[float64]image.Rectangle{1: image.Rect(0, 0, 9, 9), 0.25: {}} {
		if out := Soften(im, blob(50, 33, subject), share, 2); !slices.Equal(out.R, im.R) {
			t.Errorf("keeping %v around %v changed the image", share, subject)
		}
	}
}
