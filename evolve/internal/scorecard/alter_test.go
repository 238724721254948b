package scorecard

import (
	"image"
	"math/rand/v2"
	"testing"

	"dorsal/eval/stream"
	"dorsal/ops/focus"
)

func TestAnAlteredMaskLiesOnTheAlteredTarget(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i, item := range photosOf(1, 32, greenDisc) {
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
