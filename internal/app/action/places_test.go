package action

import (
	"image"
	"testing"

	"dorsal/ops"
)

func TestAnObjectIsExplainedOutsideItsFilledHole(t *testing.T) {
	object := ops.Mask{W: 9, H: 1, Runs: []ops.Run{{X0: 1, X1: 8}}}
	for want, chances := range map[int][]float32{
		4: {0, 1, 1, 1, 1, 1, 1, 1, 0},
		6: {0, 1, 0, 0, 0, 1, 1, 1, 0},
	} {
		if got := middlePixel(object, ops.Map{W: 9, H: 1, Pix: chances}); got != image.Pt(want, 0) {
			t.Errorf("%v is explained at %v, want column %d", chances, got, want)
		}
	}
}
