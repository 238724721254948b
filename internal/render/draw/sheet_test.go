package draw

import (
	"image"
	"strings"
	"testing"

	"dorsal/ops"
)

func TestOnePixelOfTargetIsRinged(t *testing.T) {
	mask := ops.Mask{W: 2048, H: 1536, Runs: []ops.Run{{Y: 803, X0: 403, X1: 404}}}
	ring := extent(Labelled(greyPhoto(2048, 1536), mask, nil), magenta)
	if ring.Dx() < 20 || middle(ring).minus(point{50.5, 100.5}).length() > 1 {
		t.Errorf("the mark covers %v", ring)
	}
}

func TestSheetShowsEveryTile(t *testing.T) {
	var tiles []Tile
	for i := range 7 {
		picture := image.NewRGBA(image.Rect(0, 0, 4, 3))
		fill(picture, picture.Rect, colour(i+1))
		tiles = append(tiles, Tile{picture, strings.Repeat("W", 30*i)})
	}
	sheet := Sheet(append(tiles, Tile{Caption: "unreadable"}))
	for i := range tiles {
		if got := extent(sheet, colour(i+1)).Size(); got != TileBox() {
			t.Errorf("tile %d is %v", i, got)
		}
	}
	if Sheet(nil).Rect.Empty() {
		t.Error("a sheet of nothing cannot be saved")
	}
}

func TestCut(t *testing.T) {
	face := newTypeface(regular(), 13)
	for name, want := range map[string]string{
		"a.png":      "a.png",
		"cafe\u0301": "café",
		"写真.jpg":     "□□.jpg",
		"a\x1bb":     `a\x1bb`,
	} {
		if got := face.cut(name, 100); got != want {
			t.Errorf("cut(%q) = %q, want %q", name, got, want)
		}
	}
	got := face.cut("start"+strings.Repeat("é", 10000)+"9.png", 100)
	if !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "9.png") || !strings.Contains(got, "…") ||
		face.width(got) > 100 {
		t.Errorf("a long name became %q", got)
	}
}
