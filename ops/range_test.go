package ops

import (
	"image"
	"math"
	"slices"
	"testing"
)

func TestWithRangeGivesTheSameLevelsForAnyStoredType(t *testing.T) {
	size := image.Pt(4, 1)
	r := Range{Lo: 100, Hi: 200}
	want := []uint16{0, 16384, 65535, 65535}
	for name, im := range map[string]*Image{
		"8 bits":  ImageOfChannels(size, [][]uint16{{0, 125 * 257, 200 * 257, 65535}}, Range{Hi: 255}),
		"16 bits": ImageOfChannels(size, [][]uint16{{0, 125, 200, 65535}}, Range{Hi: 65535}),
		"floats":  ImageOfValues(size, [][]float32{{float32(math.NaN()), 125, 200, 3e38}}),
	} {
		if got := im.WithRange(r); !slices.Equal(got.B, want) || got.Range() != r || got.NeedsRange() {
			t.Errorf("%s: got %v in %v", name, got.B, got.Range())
		}
	}
}

func TestFloatsTakeTheirOwnRangeUnlessItIsWithinZeroToOne(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for want, values := range map[Range][]float32{
		{Hi: 1}:         {0.25, 0.5, nan},
		{Lo: -2, Hi: 7}: {-2, inf, 7},
		{Hi: 5}:         {5, 5, 5},
	} {
		if im := ImageOfValues(image.Pt(3, 1), [][]float32{values}); im.Range() != want || !im.NeedsRange() {
			t.Errorf("%v: got %v, want %v", values, im.Range(), want)
		}
	}
}

func TestBlueStaysZeroInAnImageOfTwoChannels(t *testing.T) {
	im := ImageOfChannels(image.Pt(1, 1), [][]uint16{{1}, {2}}, Range{Hi: 65535})
	if got := im.Resize(2, 2).WithRange(Range{Lo: -2, Hi: 2}); got.G[0] != 65535 || got.B[0] != 0 {
		t.Errorf("got %v", got)
	}
}

func TestResizingKeepsExtraChannels(t *testing.T) {
	im := ImageOfChannels(image.Pt(2, 1), [][]uint16{{0, 0}, {0, 0}, {0, 0}, {100, 300}}, Range{Hi: 65535})
	if got := im.Resize(1, 1); len(got.Extra) != 1 || got.Extra[0][0] != 200 || got.Range() != im.Range() {
		t.Errorf("got %v", got)
	}
}

func TestDisplayStretchesPastAHotPixel(t *testing.T) {
	levels := []uint16{
		100, 100, 900, 900, 100, 100,
		100, 100, 900, 900, 100, 65535,
	}
	deep := ImageOfChannels(image.Pt(6, 2), [][]uint16{levels}, Range{Hi: 65535})
	if got := deep.ForDisplay().R; got[0] != 0 || got[2] != 65535 {
		t.Errorf("got %v", got)
	}
	shallow := ImageOfChannels(deep.Size(), [][]uint16{levels}, Range{Hi: 255})
	for _, im := range []*Image{shallow, deep.WithRange(Range{Hi: 65535})} {
		if im.ForDisplay() != im {
			t.Errorf("an image in %v was stretched", im.Range())
		}
	}
}
