package action

import (
	"image"
	"testing"

	"dorsal/lang"
)

func TestSamplesAreThePhotosOwnValues(t *testing.T) {
	p := &lang.Program{Name: "a", Size: lang.OwnSize}
	p.SetTrees([]lang.Tree{{Name: "EFI_a", Body: lang.Sym("I_r"), Class: &lang.Class{Name: "a"}}})
	photo := Smear.Photo(1)
	im, err := photo.Load()
	if err != nil {
		t.Fatal(err)
	}
	green, _ := im.Channel(2)
	box := image.Rect(7, 11, 600, 480)
	s, err := SampleMaps(t.Context(), SampleRequest{p, photo, []*lang.Node{lang.Sym("I_g"), lang.Num(3)}, box, 20_000})
	if err != nil || s.Step != 4 {
		t.Fatal(s, err)
	}
	for pixel, want := range map[image.Point]image.Point{{7, 11}: {7, 11}, {14, 15}: {11, 15}, {599, 479}: {599, 479}} {
		at, values := s.Near(pixel)
		if at != want || float32(values[0]) != green.At(at.X, at.Y) || values[1] != 3 {
			t.Errorf("near %v: %v at %v", pixel, values, at)
		}
	}
}
