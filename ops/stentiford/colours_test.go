package stentiford

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"dorsal/ops"
)

// exactCone returns a colour's three coordinates before rounding.
func exactCone(r, g, b float64) [channels]float64 {
	v := max(r, g, b)
	chroma := v - min(r, g, b)
	sixths := 0.0
	switch {
	case chroma == 0:
	case v == r:
		sixths = (g - b) / chroma
	case v == g:
		sixths = 2 + (b-r)/chroma
	default:
		sixths = 4 + (r-g)/chroma
	}
	sin, cos := math.Sincos(sixths * math.Pi / 3)
	return [channels]float64{127.5 * (1 + chroma*cos), 127.5 * (1 + chroma*sin), 255 * v}
}

func TestConeRoundsTheFormulaWithHalvesUp(t *testing.T) {
	rng, im := rand.New(rand.NewPCG(1, 2)), ops.NewImage(301, 200)
	for _, plane := range im.Planes() {
		for i := range plane {
			plane[i] = uint16(rng.Uint32())
			if i%2 == 0 {
				plane[i] = uint16(rng.IntN(16) * 17 * 257) // greys, pure hues and exact halves are common among these
			}
		}
	}
	for i, got := range Cone(im).pix {
		for ch, exact := range exactCone(float64(im.R[i])/65535, float64(im.G[i])/65535, float64(im.B[i])/65535) {
			if off := float64(got.channel(ch)) - exact; off < -0.5+1e-9 || off > 0.5002 {
				t.Fatalf("%v: channel %d is %d for %g", im.RGBA64At(i%im.W, i/im.W), ch, got.channel(ch), exact)
			}
		}
	}
}

func TestFromMapsStretchesEachMap(t *testing.T) {
	row := func(values ...float32) ops.Map { return ops.Map{W: len(values), H: 1, Pix: values} }
	got, err := FromMaps(row(-4, 0, 4), row(7, 7, 7), row(1000, 200, 0))
	if want := []colour{0x0000ff, 0x800033, 0xff0000}; err != nil || !slices.Equal(got.pix, want) {
		t.Errorf("got %x, %v; want %x", got.pix, err, want)
	}
	for _, maps := range [][]ops.Map{nil, {row(1), row(1), row(1), row(1)}, {row(1), row(1, 2)}} {
		if _, err := FromMaps(maps...); err == nil {
			t.Errorf("%v was accepted", maps)
		}
	}
}

func BenchmarkCone(b *testing.B) {
	im := ops.NewImage(640, 480)
	for b.Loop() {
		Cone(im)
	}
}
