package maskfile

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"dorsal/ops"
	"dorsal/ops/imagefile"
)

func canvas() image.Rectangle { return image.Rect(0, 0, 64, 48) }

// paint fills dst with the first colour, and gives each of the others a square of 8 × 8.
func paint(dst draw.Image, colours ...color.Color) draw.Image {
	area := dst.Bounds()
	for i, c := range colours {
		draw.Draw(dst, area, image.NewUniform(c), image.Point{}, draw.Src)
		area = image.Rect(4, 4, 12, 12).Add(image.Pt(20*i, 0))
	}
	return dst
}

// soften rings the first square with dim shades, no two alike.
func soften(dst draw.Image, shade func(uint8) color.Color) draw.Image {
	for i := range 8 {
		dst.Set(3, 4+i, shade(uint8(20+i)))
		dst.Set(12, 4+i, shade(uint8(100+i)))
	}
	return dst
}

func grey(v uint8) color.Color { return color.Gray{v} }
func red(v uint8) color.Color  { return color.RGBA{v, 0, 0, 255} }

func save(t *testing.T, name string, picture image.Image) string {
	path := filepath.Join(t.TempDir(), name)
	if err := imagefile.Write(path, picture); err != nil {
		t.Fatal(err)
	}
	return path
}

func describe(mask Mask) string {
	var words []string
	for _, layer := range mask.Layers {
		if !layer.Ground {
			words = append(words, fmt.Sprint(layer.Value, "=", layer.Mask.Area()))
		}
	}
	return strings.Join(words, ", ")
}

func TestRead(t *testing.T) {
	black := grey(0)
	green := color.RGBA{0, 255, 0, 255}
	navy := color.RGBA{0, 0, 128, 255}
	voc := make(color.Palette, 256)
	for i := range voc {
		voc[i] = color.RGBA{uint8(i), 0, 64, 255}
	}
	fenced := paint(image.NewGray(canvas()), black, color.White)
	draw.Draw(fenced, image.Rect(5, 5, 11, 11), image.NewUniform(grey(3)), image.Point{}, draw.Src)
	for _, c := range []struct {
		name    string
		picture image.Image
		want    string
	}{
		{"0 and 255.png", paint(image.NewGray(canvas()), black, grey(255)), "255=64"},
		{"empty.png", image.NewGray(canvas()), ""},
		{"0 and 1.png", paint(image.NewGray(canvas()), black, grey(1)), "1=64"},
		{"numbered RGB.png", paint(image.NewRGBA(canvas()), black, grey(2), grey(127)), "2=64, 127=64"},
		{"around 127.png", paint(image.NewGray(canvas()), black, grey(127), grey(128)), "127=64, 128=64"},
		{"numbered 16-bit.png", paint(image.NewGray16(canvas()), black, color.Gray16{1}, color.Gray16{300}),
			"1=64, 300=64"},
		{"white 16-bit.png", paint(image.NewGray16(canvas()), black, color.White), "65535=64"},
		{"soft.png", soften(paint(image.NewGray(canvas()), black, grey(255)), grey), "=64"},
		{"coloured.png", paint(image.NewRGBA(canvas()), black, red(1), navy), "#010000=64, #000080=64"},
		{"coloured on white.png", paint(image.NewRGBA(canvas()), color.White, green, black), "#00ff00=64, #000000=64"},
		{"coloured on navy.png", paint(image.NewRGBA(canvas()), navy, green), "#000080=3008, #00ff00=64"},
		{"soft colours.png", soften(paint(image.NewRGBA(canvas()), black, red(255), red(100)), red), "=128"},
		{"black on clear.png", paint(image.NewNRGBA(canvas()), color.Transparent, black), "=64"},
		{"white on clear.png", paint(image.NewNRGBA(canvas()), color.Transparent, color.White), "255=64"},
		{"palette.png", paint(image.NewPaletted(canvas(), voc), voc[0], voc[1], voc[255], voc[200]),
			"1=64, 255=64, 200=64"},
		{"white first.png", paint(image.NewPaletted(canvas(), color.Palette{color.White, black}), black, color.White),
			"0=64"},
		{"white ground.png", paint(image.NewPaletted(canvas(), color.Palette{color.White, black}), color.White, black),
			"1=64"},
		{"reordered.png", paint(image.NewPaletted(canvas(), color.Palette{green, navy, black}), black, green, navy),
			"0=64, 1=64"},
		{"borders.png", fenced, "255=28, 3=36"},
		{"grey.jpg", paint(image.NewGray(canvas()), black, grey(255)), "=64"},
		{"dark.jpg", paint(image.NewGray(canvas()), black, grey(100)), "=64"},
		{"coloured.jpg", paint(image.NewRGBA(canvas()), black, green, red(128)), "=128"},
	} {
		if mask, err := Read(save(t, c.name, c.picture), Options{}); describe(mask) != c.want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", c.name, describe(mask), err, c.want)
		}
	}
}

func TestObjectsNumberedPast127(t *testing.T) {
	cells := image.NewGray(canvas())
	for i := range cells.Pix {
		cells.Pix[i] = uint8(i/64/4*16 + i%64/4)
	}
	mask, err := Read(save(t, "cells.png", cells), Options{})
	if err != nil || len(mask.Layers) != 192 {
		t.Errorf("got %s (%v)", describe(mask), err)
	}
}

func TestPhotoIsRefused(t *testing.T) {
	photo := image.NewGray(canvas())
	rand.NewChaCha8([32]byte{}).Read(photo.Pix)
	if _, err := Read(save(t, "a.png", photo), Options{}); err == nil ||
		!strings.Contains(err.Error(), "looks like a photo") {
		t.Errorf("got %v", err)
	}
}

func TestArrays(t *testing.T) {
	for want, values := range map[string][]float32{
		"2=1, 500=2":       {0, 2, 500, 500},
		"70000=1, 80000=1": {-1, 0, 70000, 80000},
		"=2":               {0.1, 0.4, 0.6, 0.9},
	} {
		path := filepath.Join(t.TempDir(), "a.npy")
		if err := imagefile.WriteNPY(path, ops.Map{W: 4, H: 1, Pix: values}); err != nil {
			t.Fatal(err)
		}
		if mask, err := Read(path, Options{}); describe(mask) != want || err != nil {
			t.Errorf("%v: got %q (%v), want %q", values, describe(mask), err, want)
		}
	}
}

func TestReadFixations(t *testing.T) {
	dots := image.NewGray(canvas())
	dots.Set(5, 6, color.White)
	dots.Set(40, 30, color.White)
	for _, c := range []struct {
		name    string
		picture image.Image
		dots    bool
		bounds  image.Rectangle
	}{
		{"dots.png", dots, true, image.Rect(5, 6, 41, 31)},
		{"dots.jpg", dots, true, image.Rect(5, 6, 41, 31)},
		{"density.png", soften(paint(image.NewGray(canvas()), grey(0), grey(250)), grey), false,
			image.Rect(4, 4, 12, 12)},
	} {
		mask, dots, err := ReadFixations(save(t, c.name, c.picture))
		if err != nil || dots != c.dots || mask.Bounds() != c.bounds {
			t.Errorf("%s: got %v, dots %v (%v)", c.name, mask.Bounds(), dots, err)
		}
	}
}

func TestDarkTargets(t *testing.T) {
	for _, c := range []struct {
		name    string
		picture image.Image
		want    string
	}{
		{"flat.png", paint(image.NewGray(canvas()), grey(255), grey(0)), "0=64"},
		{"0 and 1.png", paint(image.NewGray(canvas()), grey(1), grey(0)), "0=64"},
		{"blank.png", paint(image.NewGray(canvas()), grey(255)), ""},
		{"black on clear.png", paint(image.NewNRGBA(canvas()), color.Transparent, grey(0)), "0=64"},
		{"lossy.jpg", paint(image.NewGray(canvas()), grey(255), grey(0)), "=64"},
	} {
		mask, err := Read(save(t, c.name, c.picture), Options{Dark: true})
		if describe(mask) != c.want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", c.name, describe(mask), err, c.want)
		}
	}
}

func TestDarkPhotoIsRefused(t *testing.T) {
	photo := ops.NewMap(64, 48)
	for i := range photo.Pix {
		photo.Pix[i] = float32(200 + i*i%97)
	}
	path := filepath.Join(t.TempDir(), "a.npy")
	if err := imagefile.WriteNPY(path, photo); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path, Options{}); !errors.Is(err, ErrPhoto) {
		t.Errorf("got %v", err)
	}
}
