package eval_test

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"testing"

	"dorsal/ops"
	"dorsal/ops/imagefile"
)

func TestDetectorReadsInTheProgramsRangeUnlessTheImageHasOne(t *testing.T) {
	script := filepath.Join(t.TempDir(), "m.dorsal")
	if err := os.WriteFile(script, []byte(`(model m :size own :range "0:4000" I_r)`), 0o666); err != nil {
		t.Fatal(err)
	}
	frame := image.NewGray16(image.Rect(0, 0, 1, 1))
	frame.SetGray16(0, 0, color.Gray16{800})
	for want, picture := range map[float32]image.Image{
		0.2: frame,
		0.8: imagefile.FromImage(frame).WithRange(ops.Range{Hi: 1000}),
	} {
		attention, err := open(t, script).Attend(t.Context(), picture)
		if err != nil {
			t.Fatal(err)
		}
		if got := attention.Raw.Pix[0]; !(want-1e-6 < got && got < want+1e-6) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
