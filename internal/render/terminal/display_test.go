package terminal

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"dorsal/internal/render/draw"
	"dorsal/ops"
)

func noise(w, h int) *image.RGBA {
	random := rand.New(rand.NewPCG(1, 2))
	picture := image.NewRGBA(image.Rect(0, 0, w, h))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(random.Uint32())
		if i%4 == 3 {
			picture.Pix[i] = 0xff
		}
	}
	return picture
}

func noisyMap(w, h int) ops.Map {
	random, m := rand.New(rand.NewPCG(1, 2)), ops.NewMap(w, h)
	for i := range m.Pix {
		m.Pix[i] = random.Float32()
	}
	return m
}

func shown(t *testing.T, d Display, picture image.Image) string {
	t.Helper()
	var out strings.Builder
	if err := d.Show(&out, picture); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func decode(t *testing.T, payload string) image.Image {
	t.Helper()
	picture, _, err := image.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(payload)))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func samePixels(got image.Image, want *image.RGBA) bool {
	pixels := image.NewRGBA(got.Bounds())
	imagedraw.Draw(pixels, pixels.Rect, got, image.Point{}, imagedraw.Src)
	return pixels.Rect == want.Rect && bytes.Equal(pixels.Pix, want.Pix)
}

func TestPlainTextShowsNothing(t *testing.T) {
	if got := shown(t, Display{}, noise(4, 4)); got != "" {
		t.Errorf("wrote %q", got)
	}
}

func TestKitty(t *testing.T) {
	cells := draw.Map(noisyMap(40, 30))
	strip := image.NewRGBA(image.Rect(0, 0, 700, 18)) // transparent below its first row
	copy(strip.Pix, noise(700, 1).Pix)
	tests := []struct {
		picture, want *image.RGBA
		size          string
	}{
		{noise(300, 200), noise(300, 200), "c=36,r=12"},
		{noise(700, 1), strip, "c=79,r=1"},
		{cells, draw.Scale(cells, image.Pt(320, 240)), "c=32,r=12"},
		{noise(640, 480), draw.Scale(noise(640, 480), image.Pt(320, 240)), "c=32,r=12"},
	}
	sequence := regexp.MustCompile("\x1b_G([^;]*);([^\x1b]*)\x1b\\\\")
	for _, test := range tests {
		out := shown(t, Display{protocol: kitty}, test.picture)
		chunks, payload := sequence.FindAllStringSubmatch(out, -1), ""
		for i, chunk := range chunks {
			want := fmt.Sprint("m=", min(len(chunks)-1-i, 1))
			if i == 0 {
				want = "a=T,f=100,q=2," + test.size + "," + want
			}
			if chunk[1] != want || len(chunk[2]) > 4096 || len(chunk[2])%4 != 0 {
				t.Errorf("chunk %d has %d bytes and %q, want %q", i, len(chunk[2]), chunk[1], want)
			}
			payload += chunk[2]
		}
		if !samePixels(decode(t, payload), test.want) || sequence.ReplaceAllString(out, "") != "\n" {
			t.Errorf("%v did not arrive as it should", test.picture.Rect)
		}
	}
}

func TestCellsKeepAPicturesShape(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		area := window{1 + random.IntN(200), 1 + random.IntN(60), image.Pt(6+random.IntN(12), 12+random.IntN(24))}
		picture := image.NewRGBA(image.Rect(0, 0, 60+random.IntN(500), 60+random.IntN(500)))
		sent, cells := fitToCells(picture, area)
		across := float64(cells.X*area.cell.X) / float64(sent.Rect.Dx())
		down := float64(cells.Y*area.cell.Y) / float64(sent.Rect.Dy())
		if math.Abs(across/down-1) > 0.011 || cells.X > area.columns || cells.Y > area.rows {
			t.Errorf("%v in %v takes %v cells, and is stretched by %.3f", picture.Rect, area, cells, across/down)
		}
	}
}

func TestITerm2(t *testing.T) {
	sequence := regexp.MustCompile("^\x1b]1337;File=size=[0-9]+;height=60;inline=1:(.*)\a\n$")
	sent := func(picture image.Image) image.Image {
		var out bytes.Buffer
		if err := writeITerm2(&out, picture, window{200, 60, image.Pt(10, 20)}); err != nil {
			t.Fatal(err)
		}
		match := sequence.FindStringSubmatch(out.String())
		if match == nil || out.Len() > 1<<20 {
			t.Fatalf("wrote %d bytes: %.60q", out.Len(), out.String())
		}
		return decode(t, match[1])
	}
	if picture := draw.Map(noisyMap(400, 300)); !samePixels(sent(picture), picture) {
		t.Error("a map's colours changed")
	}
	if picture := noise(1200, 1000); sent(picture).Bounds() != picture.Rect {
		t.Error("a large picture's size changed")
	}
}

func TestBlocks(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 2, 3))
	for x := range 2 {
		picture.Set(x, 0, color.RGBA{255, 0, 0, 255})
		picture.Set(x, 1, color.RGBA{0, 0, 255, 255})
		picture.Set(x, 2, color.Black)
	}
	for profile, want := range map[colorprofile.Profile]string{
		colorprofile.TrueColor: "<38;2;255;0;0m<48;2;0;0;255m▀▀<m\n<38;2;0;0;0m▀▀<m\n",
		colorprofile.ANSI256:   "<38;5;196m<48;5;21m▀▀<m\n<38;5;16m▀▀<m\n",
		colorprofile.ANSI:      "<91m<104m▀▀<m\n<30m▀▀<m\n",
	} {
		var out bytes.Buffer
		writeBlocks(&out, picture, window{2, 2, image.Pt(1, 2)}, profile)
		if got := strings.ReplaceAll(out.String(), "\x1b[", "<"); got != want {
			t.Errorf("%v: got %q, want %q", profile, got, want)
		}
	}
}

// BenchmarkMap colours, encodes and writes a 640 × 480 map in a large window.
func BenchmarkMap(b *testing.B) {
	m := noisyMap(640, 480)
	graphics, characters := window{200, 30, image.Pt(10, 20)}, window{200, 30, image.Pt(1, 2)}
	inBlocks := func(profile colorprofile.Profile) func(*bytes.Buffer, image.Image, window) error {
		return func(out *bytes.Buffer, picture image.Image, area window) error {
			writeBlocks(out, picture, area, profile)
			return nil
		}
	}
	for _, way := range []struct {
		name  string
		area  window
		write func(*bytes.Buffer, image.Image, window) error
	}{
		{"kitty", graphics, writeKitty},
		{"iterm2", graphics, writeITerm2},
		{"blocks", characters, inBlocks(colorprofile.TrueColor)},
		{"blocks256", characters, inBlocks(colorprofile.ANSI256)},
	} {
		b.Run(way.name, func(b *testing.B) {
			for b.Loop() {
				if err := way.write(new(bytes.Buffer), draw.MapIn(m, way.area.pixels()), way.area); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
