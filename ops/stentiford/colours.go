package stentiford

import (
	"fmt"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

// channels is the number of bytes in a colour.
const channels = 3

// A colour holds its channels in its low bytes. The highest of them should vary most.
type colour uint32

func (c colour) channel(i int) uint8 { return uint8(c >> (8 * i)) }

// Colours is a picture as the estimator compares it: three bytes for each pixel.
type Colours struct {
	W, H int
	pix  []colour
}

// Cone places each pixel in the HSV cone:
// 255 times (½ + ½·s·v·cos 2πh, ½ + ½·s·v·sin 2πh, v), rounded.
func Cone(im *ops.Image) Colours {
	const run = 1024 // pixels at a time, so that the floats stay in the nearest cache
	c := Colours{im.W, im.H, make([]colour, im.W*im.H)}
	parallel.Rows(im.W, im.H, func(y0, y1 int) {
		floats := ops.NewMap(run, 4)
		r, g, b := floats.Row(0), floats.Row(1), floats.Row(2)
		for at, end := y0*im.W, y1*im.W; at < end; at += run {
			n := min(run, end-at)
			kernel.FromLevels(r[:n], im.R[at:])
			kernel.FromLevels(g[:n], im.G[at:])
			kernel.FromLevels(b[:n], im.B[at:])
			row := floats.Row(3)[:n]
			dst := c.pix[at:][:n]
			kernel.Hue(row, r, g, b)
			kernel.Cone(row, row, r, g, b)
			for i, packed := range row {
				dst[i] = colour(int32(packed))
			}
		}
	})
	return c
}

// FromMaps makes colours of one to three maps of one size, each stretched to 0..255 and rounded.
func FromMaps(maps ...ops.Map) (Colours, error) {
	if len(maps) < 1 || len(maps) > channels {
		return Colours{}, fmt.Errorf("the estimator compares 1 to %d maps, not %d", channels, len(maps))
	}
	w, h := maps[0].W, maps[0].H
	c := Colours{w, h, make([]colour, w*h)}
	stretched := ops.NewMap(w, h)
	for i, m := range maps {
		if m.W != w || m.H != h {
			return Colours{}, fmt.Errorf("map %d is %d × %d, but map 1 is %d × %d", i+1, m.W, m.H, w, h)
		}
		ops.Stretch(stretched, m)
		shift := 8 * uint(channels-1-i)
		parallel.Rows(w, h, func(y0, y1 int) {
			dst := c.pix[y0*w : y1*w]
			for at, v := range stretched.Rows(y0, y1).Pix {
				dst[at] |= colour(int32(float32(255*v)+0.5)) << shift
			}
		})
	}
	return c, nil
}
