package scorecard

import (
	"image"
	"math/rand/v2"
	"testing"

	"dorsal/eval/stream"
	"dorsal/ops/focus"
)

// greenSpots gives a target that is spread over the photo, so that no zoom can crop it away.
func greenSpots(rng *rand.Rand, k int) thing {
	spot := greenDisc(rng, k)
	if k > 0 {
		return spot
	}
	const pitch = 50
	fold := func(v int) int { return (v+10*pitch)%pitch - pitch/2 }
	return thing{func(x, y int) bool { return spot.covers(fold(x), fold(y)) }, spot.colour}
}

func TestAnAlteredMaskLiesOnTheAlteredTarget(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i, item := range photosOf(1, 32, greenSpots) {
		a := newAlteration(rng, focus.Frame{W: width, H: height}, changes(i)&allChanges)
		im := must(a.photo(stream.PhotoOf("", must(item.Image()))).Load())
		mask := a.mask(item.Mask)
		var green, marked int
		for p := range im.R {
			if im.R[p] < im.G[p]/3 {
				green++
				if mask.Contains(image.Pt(p%width, p/width)) {
					marked++
				}
			}
		}
		// The photo is resampled linearly and the mask by nearest pixel, so their rims differ.
		if marked < green*85/100 || marked < mask.Area()*6/10 {
			t.Errorf("%+v: %d green pixels, %d in the mask, and %d in both", a, green, mask.Area(), marked)
		}
	}
}

func TestOnlyReflectionsLieOutsideTheUprightPart(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range 32 {
		a := newAlteration(rng, focus.Frame{W: width, H: height}, changes(i)&allChanges)
		columns, upright := a.columns(), a.upright()
		for x := 1; x < width; x++ {
			step := 1
			if a.mirror {
				step = -1
			}
			isInside := upright.Min.X < x && x < upright.Max.X
			if (columns[x]-columns[x-1] == step) != isInside {
				t.Fatalf("%+v: column %d shows %d after %d", a, x, columns[x], columns[x-1])
			}
		}
	}
}
