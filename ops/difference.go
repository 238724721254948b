package ops

import (
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/parallel"
)

// Difference returns the frame difference of two images of one size: (|Δr| + |Δg| + |Δb|)/3, in 0..1.
func Difference(a, b *Image) Map {
	out := NewMap(a.W, a.H)
	parallel.Rows(a.W, a.H, func(y0, y1 int) {
		changes := NewMap(a.W, 3) // a row for each channel
		other := make([]float32, a.W)
		for y := y0; y < y1; y++ {
			for c := range 3 {
				change := changes.Row(c)
				kernel.FromLevels(change, a.Planes()[c][y*a.W:])
				kernel.FromLevels(other, b.Planes()[c][y*a.W:])
				kernel.AbsSub(change, change, other)
			}
			kernel.Intensity(out.Row(y), changes.Row(0), changes.Row(1), changes.Row(2))
		}
	})
	return out
}
