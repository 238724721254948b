package draw

import (
	"image"
	"testing"
)

func TestBorderIsOfTheUnion(t *testing.T) {
	tests := []struct {
		name       string
		rectangles []image.Rectangle
		length     float64
	}{
		{"none", nil, 0},
		{"side by side", []image.Rectangle{image.Rect(0, 0, 2, 2), image.Rect(2, 0, 4, 2)}, 12},
		{"overlapping", []image.Rectangle{image.Rect(0, 0, 3, 3), image.Rect(1, 1, 4, 4)}, 16},
		{"apart", []image.Rectangle{image.Rect(0, 0, 1, 1), image.Rect(5, 5, 6, 6)}, 8},
		{"around a hole", []image.Rectangle{
			image.Rect(0, 0, 3, 1), image.Rect(0, 2, 3, 3), image.Rect(0, 0, 1, 3), image.Rect(2, 0, 3, 3),
		}, 16},
	}
	for _, test := range tests {
		var length float64
		for _, s := range border(test.rectangles, point{1, 1}) {
			length += s.to.minus(s.from).length()
		}
		if length != test.length {
			t.Errorf("%s: the border is %g long, want %g", test.name, length, test.length)
		}
	}
}

func TestMarkersLieOnTheirFixations(t *testing.T) {
	path := []Fixation{{X: 199.5, Y: 599.5}, {X: 899.5, Y: 299.5}}
	for _, width := range []int{1200, 400, 60} {
		picture := OverlayIn(greyPhoto(1200, 800), path, image.Pt(width, width))
		for i, f := range path {
			want := point{f.X + 0.5, f.Y + 0.5}.times(float64(width) / 1200)
			if got := middle(extent(picture, rankColour(i))); got.minus(want).length() > 1 {
				t.Errorf("at width %d, marker %d is at %v, want %v", width, i+1, got, want)
			}
		}
	}
}

func TestADetectionIsNotCovered(t *testing.T) {
	box := image.Rect(300, 200, 400, 300)
	photo := greyPhoto(640, 480)
	picture := Overlay(photo, []Fixation{
		{350, 250, []image.Rectangle{box}, true},
		{500, 400, []image.Rectangle{box.Add(image.Pt(150, 150))}, true},
	})
	for _, at := range []image.Point{{350, 250}, {375, 275}} { // its middle, and the way to the next
		if got, want := picture.RGBAAt(at.X, at.Y), photo.RGBA().RGBAAt(at.X, at.Y); got != want {
			t.Errorf("pixel %v is %v, want the photo's %v", at, got, want)
		}
	}
}
