//go:build unix

package terminal

import (
	"image"
	"testing"

	"github.com/creack/pty"
)

func TestBoxFollowsTheWindow(t *testing.T) {
	outside, inside, err := pty.Open()
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	defer outside.Close()
	defer inside.Close()
	tests := []struct {
		pictures    string
		window      pty.Winsize
		half, large image.Point
	}{
		{"blocks", pty.Winsize{Cols: 101, Rows: 40}, image.Pt(100, 40), image.Pt(100, 76)},
		{"blocks", pty.Winsize{Cols: 1, Rows: 1}, image.Pt(1, 2), image.Pt(1, 2)},
		{"blocks", pty.Winsize{}, image.Pt(79, 24), image.Pt(79, 44)},
		{"kitty", pty.Winsize{Cols: 101, Rows: 40, X: 808, Y: 640}, image.Pt(800, 320), image.Pt(800, 608)},
		{"kitty", pty.Winsize{Cols: 101, Rows: 40}, image.Pt(1000, 400), image.Pt(1000, 760)},
	}
	for _, test := range tests {
		t.Setenv("DORSAL_PICTURES", test.pictures)
		d := Detect(inside, inside)
		if err := pty.Setsize(outside, &test.window); err != nil {
			t.Fatal(err)
		}
		if d.Box() != test.half || d.Large().Box() != test.large {
			t.Errorf("%s in %+v: %v, or large %v", test.pictures, test.window, d.Box(), d.Large().Box())
		}
	}
}
