package detect

import (
	"image"
	"testing"

	"dorsal/ops"
)

func TestADetectionInAHoleFindsTheObject(t *testing.T) {
	o := Object{Box: image.Rect(0, 0, 5, 3), Mask: ops.Mask{W: 5, H: 3}}
	o.Mask.AppendRow(0, []byte{1, 1, 1, 1, 1})
	o.Mask.AppendRow(1, []byte{1, 0, 1, 0, 0})
	o.Mask.AppendRow(2, []byte{1, 1, 1, 1, 1})
	labels := Labels{Objects: []Object{o}}
	for at, want := range map[image.Point]int{{0, 0}: 0, {1, 1}: 0, {3, 1}: Wrong, {7, 1}: Wrong} {
		if got := labels.match(nil, at); got != want {
			t.Errorf("at %v: got %d, want %d", at, got, want)
		}
	}
	if got := labels.match([]int{0}, image.Pt(0, 0)); got != Wrong {
		t.Error("the object is found twice")
	}
}
