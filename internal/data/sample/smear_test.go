package sample

import "testing"

func TestASmearNeverVaries(t *testing.T) {
	if got, want := checksum(t, Smear(1)), uint32(0xf47fb513); got != want {
		t.Errorf("its checksum is %#08x, want %#08x", got, want)
	}
}

func TestWhiteCellsAreWholeAndApart(t *testing.T) {
	for seed := range uint64(40) {
		cells := Smear(seed).Mask.Parts()
		if len(cells) < 5 || len(cells) > 11 {
			t.Errorf("smear %d has %d white cells", seed, len(cells))
		}
		for _, cell := range cells {
			// The least and greatest areas of one cell's ellipse.
			if area := cell.Area(); area < 1090 || area > 2350 {
				t.Errorf("smear %d has a white cell of %d pixels at %v", seed, area, cell.Bounds())
			}
		}
	}
}
