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
		{"around a hole", []image.Rectangle{image.Rect(0, 0, 3, 1), image.Rect(0, 2, 3, 3), image.Rect(0, 0, 1, 3), image.Rect(2, 0, 3, 3)}, 16},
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
