package sample

import (
	"encoding/binary"
	"hash/crc32"
	"runtime"
	"slices"
	"strings"
	"testing"

	"dorsal/ops"
)

func picture(t testing.TB, kind string, seed uint64) Picture {
	t.Helper()
	switch kind {
	case "scene":
		return Scene(seed)
	case "one red":
		return OneRedScene(seed)
	}
	p, err := Popout(kind, seed)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func checksum(t *testing.T, p Picture) uint32 {
	t.Helper()
	im := p.Paint()
	sum := crc32.NewIEEE()
	for _, plane := range im.Planes() {
		if err := binary.Write(sum, binary.LittleEndian, plane); err != nil {
			t.Fatal(err)
		}
	}
	if err := binary.Write(sum, binary.LittleEndian, p.Mask.Runs); err != nil {
		t.Fatal(err)
	}
	return sum.Sum32()
}

// A program evolved on these pictures replays only if they never vary.
func TestSameBitsEverywhere(t *testing.T) {
	want := map[string]uint32{
		"colour":      0xdcbf0d81,
		"orientation": 0x1080bd8b,
		"size":        0x290b6033,
		"shape":       0x7d23175d,
		"flaw":        0x0d0d9e1f,
		"kanizsa":     0x0e1f5845,
		"text":        0x78facf17,
		"scene":       0x1c718a46,
		"one red":     0xe61f73ca,
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, workers := range []int{1, 3} {
		runtime.GOMAXPROCS(workers)
		for _, kind := range append(PopoutKinds(), "scene", "one red") {
			if got := checksum(t, picture(t, kind, 1)); got != want[kind] {
				t.Errorf("with %d workers, the checksum of %q: %#08x, want %#08x", workers, kind, got, want[kind])
			}
		}
	}
}

func TestEveryPictureHasAWholeTarget(t *testing.T) {
	for _, kind := range append(PopoutKinds(), "scene") {
		places := map[ops.Run]bool{}
		for seed := range uint64(100) {
			mask := picture(t, kind, seed).Mask
			if area := mask.Area(); mask.W != width || mask.H != height || area < 200 || area > width*height/20 {
				t.Fatalf("%s %d: %d target pixels in %d × %d", kind, seed, area, mask.W, mask.H)
			}
			for _, r := range mask.Runs {
				if r.X0 == 0 || r.X1 == width || r.Y == 0 || r.Y == height-1 {
					t.Fatalf("%s %d: the target touches the edge at %v", kind, seed, r)
				}
			}
			places[mask.Runs[0]] = true
		}
		if len(places) < 20 {
			t.Errorf("%s: the target is in only %d places", kind, len(places))
		}
	}
}

// redPixels counts those off the target, and those on it.
func redPixels(p Picture) (red [2]int) {
	im := p.Paint()
	for i, on := range p.Mask.Map().Pix {
		if im.R[i]/3 > max(im.G[i], im.B[i]) {
			red[int(on)]++
		}
	}
	return red
}

func TestWithOneRedTheSameCanIsAlone(t *testing.T) {
	for seed := range uint64(6) {
		p := OneRedScene(seed)
		if !slices.Equal(p.Mask.Runs, Scene(seed).Mask.Runs) {
			t.Errorf("scene %d: the can has moved", seed)
		}
		red := redPixels(p)
		if area := p.Mask.Area(); red[1] < area/3 || red[0] > 0 {
			t.Errorf("scene %d: %d red pixels on a can of %d, and %d elsewhere", seed, red[1], area, red[0])
		}
	}
}

func TestTheCanIsRedButNotAlone(t *testing.T) {
	for seed := range uint64(6) {
		p := Scene(seed)
		red := redPixels(p)
		if area := p.Mask.Area(); red[1] < area/3 || red[0] < red[1] {
			t.Errorf("scene %d: %d red pixels on a can of %d, and %d elsewhere", seed, red[1], area, red[0])
		}
	}
}

func TestTheOddColourIsMaskedAndNoBrighter(t *testing.T) {
	for seed := range uint64(6) {
		p := picture(t, "colour", seed)
		im := p.Paint()
		target := p.Mask.Map()
		// The commonest colours off and on the target, leaving out the grey ground.
		var commonest [2][3]uint16
		counts := [2]map[[3]uint16]int{{}, {}}
		for i, on := range target.Pix {
			c := [3]uint16{im.R[i], im.G[i], im.B[i]}
			side := int(on)
			if c[0] != c[1] {
				counts[side][c]++
				if counts[side][c] > counts[side][commonest[side]] {
					commonest[side] = c
				}
			}
		}
		sum := func(c [3]uint16) int { return int(c[0]) + int(c[1]) + int(c[2]) }
		if usual, odd := commonest[0], commonest[1]; counts[0][odd] > 0 || sum(usual) != sum(odd) {
			t.Errorf("seed %d: %v among %v, and on %d pixels outside the mask", seed, odd, usual, counts[0][odd])
		}
	}
}

func TestAnUnknownKindListsTheKinds(t *testing.T) {
	_, err := Popout("motion", 1)
	if err == nil || !strings.Contains(err.Error(), `"motion"`) || !strings.Contains(err.Error(), "kanizsa and text") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkScene(b *testing.B) {
	for b.Loop() {
		Scene(1)
	}
}

func BenchmarkPaint(b *testing.B) {
	p := Scene(1)
	for b.Loop() {
		p.Paint()
	}
}
