package draw

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"dorsal/internal/base/kernel"
	"dorsal/internal/data/sample"
	"dorsal/ops"
)

func row(values ...float32) ops.Map { return ops.Map{W: len(values), H: 1, Pix: values} }

func flatMap(w, h int, v float32) ops.Map {
	return ops.Map{W: w, H: h, Pix: slices.Repeat([]float32{v}, w*h)}
}

func greyPhoto(w, h int) *ops.Image {
	plane := slices.Repeat([]uint16{128 * 257}, w*h)
	return &ops.Image{W: w, H: h, R: plane, G: plane, B: plane}
}

func colourAt(picture *image.RGBA, x, y int) colour {
	c := picture.RGBAAt(x, y)
	return colour(c.R)<<16 | colour(c.G)<<8 | colour(c.B)
}

func (p point) length() float64 { return math.Sqrt(p.x*p.x + p.y*p.y) }

// extent returns the box around the pixels of one colour.
func extent(picture *image.RGBA, c colour) (box image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if colourAt(picture, x, y) == c {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestMapChoosesItsScale(t *testing.T) {
	const least, most, zero, reddest, bluest = 0x440154, 0xfde725, 0xf7f6f5, 0x690a1c, 0x0b2f6b
	tests := []struct {
		name string
		m    ops.Map
		want []colour
	}{
		{"positive", row(2, 5), []colour{least, most}},
		{"negative", row(-5, -2), []colour{least, most}},
		{"signed", row(-3, 0, 3), []colour{bluest, zero, reddest}},
		{"lopsided", row(0, 3, -1), []colour{zero, reddest}},
		{"huge", row(-math.MaxFloat32, math.MaxFloat32), []colour{bluest, reddest}},
		{"signed only by rounding", row(-1e-8, 1), []colour{least, most}},
		{"zeros", row(0, 0), []colour{least, least}},
		{"constant with rounding", row(1, 1+1e-7), []colour{least, least}},
	}
	for _, test := range tests {
		picture := Map(test.m)
		for x, want := range test.want {
			if got := colourAt(picture, x, 0); got != want {
				t.Errorf("%s: pixel %d is %06x, want %06x", test.name, x, got, want)
			}
		}
	}
}

func TestGreyStretches(t *testing.T) {
	if got := Grey(row(-1, 0, 3)).Pix; !slices.Equal(got, []uint8{0, 64, 255}) {
		t.Errorf("got %v", got)
	}
	if got := Grey(row(7, 7)).Pix; !slices.Equal(got, []uint8{0, 0}) {
		t.Errorf("a constant gave %v", got)
	}
}

func TestShrinkingKeepsAConstantFlat(t *testing.T) {
	picture := MapIn(flatMap(3001, 1003, 0.7), image.Pt(23, 23))
	if slices.Compare(picture.Pix[4:], picture.Pix[:len(picture.Pix)-4]) != 0 {
		t.Error("rounding shows as a pattern")
	}
}

func TestScale(t *testing.T) {
	tests := []struct{ from, want []uint8 }{
		{[]uint8{0, 90, 180}, []uint8{30, 150}},
		{[]uint8{0, 200}, []uint8{0, 0, 0, 200, 200, 200}},
		{[]uint8{10, 20}, []uint8{10, 20}},
	}
	for _, test := range tests {
		grey := image.NewGray(image.Rect(5, 5, 5+len(test.from), 6))
		grey.Pix = test.from
		photo := ops.NewImage(len(test.from), 1)
		for i, v := range test.from {
			photo.R[i], photo.G[i], photo.B[i] = 257*uint16(v), 257*uint16(v), 257*uint16(v)
		}
		for _, picture := range []image.Image{grey, photo} {
			scaled := Scale(picture, image.Pt(len(test.want), 1))
			for x, v := range test.want {
				if got := scaled.RGBAAt(x, 0); got != (color.RGBA{v, v, v, 0xff}) {
					t.Errorf("%T of %v: pixel %d is %v, want %d", picture, test.from, x, got, v)
				}
			}
		}
	}
}

func TestHeatKeepsAndRingsALonePeak(t *testing.T) {
	m := ops.NewMap(1200, 800)
	m.Row(200)[900], m.Row(600)[100], m.Row(600)[400] = 1, 0.51, 0.5
	picture := HeatIn(greyPhoto(1200, 800), m, 0.5, image.Pt(300, 300))
	if got := colourAt(picture, 225, 50); got != 0xf01818 {
		t.Errorf("the peak is %06x", got)
	}
	ground := colourAt(picture, 0, 0)
	if colourAt(picture, 25, 150) == ground || colourAt(picture, 100, 150) != ground {
		t.Error("want colour above the threshold, and none at it")
	}
	if ring := extent(picture, magenta); middle(ring).minus(point{225, 50}).length() > 1 {
		t.Errorf("the ring is at %v", ring)
	}
}

func TestAnyShapeOfPicture(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {2, 3}, {1, 900}, {900, 1}, {30, 24}, {2000, 30}, {300, 200}} {
		photo, m := greyPhoto(size.X, size.Y), ops.NewMap(size.X, size.Y)
		m.Pix[0] = 1
		mask := ops.Mask{W: size.X, H: size.Y, Runs: []ops.Run{{X1: 1}}}
		last := Fixation{X: float64(size.X - 1), Y: float64(size.Y - 1), Region: []image.Rectangle{{Max: size.Mul(2)}}}
		path := []Fixation{{}, {}, last}
		for _, picture := range []*image.RGBA{
			photo.RGBA(), Map(m), HeatIn(photo, m, 0, size), HeatIn(photo, row(0, 1), 0, size), Overlay(photo, path),
		} {
			if picture.Rect.Size() != size || !picture.Opaque() {
				t.Errorf("%v gave %v, opaque: %v", size, picture.Rect, picture.Opaque())
			}
		}
		box := TileBox()
		for _, picture := range []*image.RGBA{
			PhotoIn(photo, box), MapIn(m, box), HeatIn(photo, m, 0, box), OverlayIn(photo, path, box),
			Labelled(photo, mask, []Box{{image.Rectangle{Max: size}, "thing"}}),
		} {
			if picture.Rect.Empty() || !picture.Rect.In(image.Rectangle{Max: box}) || !picture.Opaque() {
				t.Errorf("%v in a box gave %v, opaque: %v", size, picture.Rect, picture.Opaque())
			}
		}
	}
}

func BenchmarkPictures(b *testing.B) {
	for _, size := range []image.Point{{64, 64}, {640, 480}, {6000, 4000}} {
		b.Run(fmt.Sprint(size.X, "x", size.Y), func(b *testing.B) {
			benchmarkPictures(b, sample.Scene(1).Paint().Resize(size.X, size.Y))
		})
	}
}

func benchmarkPictures(b *testing.B, photo *ops.Image) {
	m, box := ops.NewMap(photo.W, photo.H), image.Pt(800, 480)
	kernel.FromLevels(m.Pix, photo.G)
	w, h := float64(photo.W), float64(photo.H)
	path := []Fixation{{X: w / 60, Y: h / 40}, {X: 0.98 * w, Y: 0.98 * h}, {X: w / 60, Y: 0.75 * h}}
	for name, picture := range map[string]func(){
		"Map":       func() { Map(m) },
		"MapIn":     func() { MapIn(m, box) },
		"HeatIn":    func() { HeatIn(photo, m, 0.5, box) },
		"Overlay":   func() { Overlay(photo, path) },
		"OverlayIn": func() { OverlayIn(photo, path, box) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				picture()
			}
		})
	}
}
