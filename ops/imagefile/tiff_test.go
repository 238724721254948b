package imagefile

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dorsal/ops"
)

// pattern is the formula by which testdata/make.py fills its images.
func pattern(channel, x, y int) float64 { return float64(3*x + 5*y + 20*channel) }

func testFile(t testing.TB, name string) string {
	contents, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(contents)
}

func mustRead(t testing.TB, path string) *ops.Image {
	im, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return im
}

func TestTIFFChannelsBecomeBands(t *testing.T) {
	sixteenBits := ops.Range{Hi: 65535}
	for _, c := range []struct {
		name                    string
		channels                int
		gain, offset, tolerance float64
		stored                  ops.Range
	}{
		{"int8-packbits.tif", 1, 1, -100, 0, ops.Range{Lo: -128, Hi: 127}},
		{"int16-big-endian.tif", 1, 100, -9000, 0, ops.Range{Lo: -32768, Hi: 32767}},
		{"uint12.tif", 1, 27, 0, 0, ops.Range{Hi: 4095}},
		{"float16.tif", 1, 0.25, -8, 0, ops.Range{Lo: -8, Hi: 28.25}},
		{"float32-predictor.tif", 3, 0.25, -8, 0, ops.Range{Lo: -8, Hi: 38.25}},
		{"float64-bigtiff-zstd.tif", 1, 0.25, -8, 0, ops.Range{Lo: -8, Hi: 28.25}},
		{"two-samples.tif", 2, 100, 0, 0, sixteenBits},
		{"four-planes.tif", 4, 100, 0, 0, sixteenBits},
		{"imagej-channels.tif", 2, 100, 0, 0, sixteenBits},
		{"ome-channels.tif", 5, 100, 0, 0, sixteenBits},
		{"array-channels.tif", 2, 100, 0, 0, sixteenBits},
		{"turned.tif", 1, 1, 0, 0, ops.Range{Hi: 145}},
		{"thumbnail.tif", 1, 1, 0, 0, ops.Range{Hi: 255}},
		{"three-planes.tif", 3, 1, 0, 0, ops.Range{Hi: 255}},
		{"jpeg-ycbcr.tif", 3, 1, 0, 3, ops.Range{Hi: 255}},
		{"jpeg-rgb.tif", 3, 1, 0, 6, ops.Range{Hi: 255}},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join("testdata", c.name)
			im := mustRead(t, path)
			header, _ := ReadHeader(path)
			extra := max(c.channels-3, 0)
			if im.Size() != image.Pt(21, 18) || im.Range() != c.stored ||
				len(im.Extra) != extra || header.Extra != extra {
				t.Fatalf("got size %v, range %v, %d extra channels and %+v",
					im.Size(), im.Range(), len(im.Extra), header)
			}
			step := c.stored.Span() / 65535
			for p, plane := range append([][]uint16{im.R, im.G, im.B}, im.Extra...) {
				for i, level := range plane {
					want := c.offset + c.gain*pattern(min(p, c.channels-1), i%im.W, i/im.W)
					if p == 2 && c.channels == 2 {
						want = 0
					}
					if got := c.stored.Lo + step*float64(level); !(math.Abs(got-want) <= c.tolerance+0.51*step) {
						t.Fatalf("plane %d, pixel %d is %v, want %v", p, i, got, want)
					}
				}
			}
		})
	}
}

func TestSamplesAreExact(t *testing.T) {
	stored, _, err := ReadStored("testdata/int32-tiles.tif")
	s, ok := stored.(*Samples)
	if !ok {
		t.Fatalf("got %T, %v", stored, err)
	}
	row := make([]float64, s.W)
	for y := range s.H {
		s.Row(row, 0, y)
		for x, got := range row {
			if want := 1<<30 + pattern(0, x, y); got != want {
				t.Fatalf("(%d, %d) is %v, want %v", x, y, got, want)
			}
		}
	}
}

func TestAMapOfFloatsKeepsItsValues(t *testing.T) {
	if m, err := ReadMap("testdata/float16.tif"); err != nil || m.At(1, 0) != -7.25 {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestFaxIsNotInverted(t *testing.T) {
	for _, name := range []string{"group3.tif", "group4.tif", "group4-white-is-zero.tif"} {
		im := mustRead(t, filepath.Join("testdata", name))
		for i, level := range im.R {
			if isLight := int(pattern(0, i%im.W, i/im.W))%7 < 2; isLight != (level == 65535) {
				t.Fatalf("%s: pixel %d is %d", name, i, level)
			}
		}
	}
}

func TestTheHeaderRefusesByName(t *testing.T) {
	for name, want := range map[string]string{
		"imagej-slices.tif": "is a stack of 3 slices",
		"ome-times.tif":     "is a stack of 3 time points",
		"pages.tif":         "holds 3 pages",
		"lzma.tif":          "cannot be read (LZMA compression)",
		"complex.tif":       "cannot be read (complex numbers)",
		"arithmetic.jpg":    "cannot be read (arithmetic",
	} {
		if _, err := ReadHeader(filepath.Join("testdata", name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestDamageUnderAChecksumIsFound(t *testing.T) {
	file := []byte(testFile(t, "two-samples.tif"))
	file[len(file)-1]++
	if _, err := Read(save(t, "a.tif", string(file))); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}
