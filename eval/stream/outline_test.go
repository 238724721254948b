package stream_test

import (
	"fmt"
	"image"
	"testing"

	"dorsal/eval/stream"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/parser"
)

// spotted returns a photo with a red square of 12 pixels in each cell of 20.
func spotted(w, h int) stream.Photo {
	im := ops.NewImage(w, h)
	for i := range im.R {
		if x, y := i%w%20, i/w%20; x >= 4 && x < 16 && y >= 4 && y < 16 {
			im.R[i] = 0xffff
		}
	}
	return stream.PhotoOf("spots", im)
}

func spotOutliner(size string) *stream.Stream {
	file := must(parser.Parse("test", `(ads spots :sets extended :size `+size+`
	  (EFI_draft (ramp (standardise I_r) -0.5 1))
	  (EFI_cores (ramp (distance EFI_draft 8) 0 4))
	  (EFI_spot :class "spot" :cores EFI_cores :holes fill :least-area 20 EFI_draft))`))
	statements := must(lang.Check(file.Forms, lang.NewScope(nil, nil), nil))
	return must(stream.Compile(statements[0].Binds[0].Program))
}

func TestThousandsOfObjectsAreOutlinedExactlyAtAnyWorkingSize(t *testing.T) {
	for _, size := range []string{"own", "600"} {
		outlines := must(spotOutliner(size).Outline(t.Context(), spotted(1200, 1000)))
		if len(outlines.Objects) != 60*50 {
			t.Fatalf("at size %s there are %d objects", size, len(outlines.Objects))
		}
		for i, o := range outlines.Objects {
			if want := image.Rect(4, 4, 16, 16).Add(image.Pt(i%60, i/60).Mul(20)); o.Box != want {
				t.Fatalf("at size %s, object %d is in %v, want %v", size, i, o.Box, want)
			}
		}
	}
}

func BenchmarkOutline(b *testing.B) {
	for _, side := range []int{1000, 4000, 10_000} {
		b.Run(fmt.Sprint(side), func(b *testing.B) {
			outliner := spotOutliner("own")
			photo := spotted(side, side)
			for b.Loop() {
				must(outliner.Outline(b.Context(), photo))
			}
		})
	}
}
