package draw

import (
	"encoding/binary"
	"image"
	"slices"

	"dorsal/internal/base/parallel"
	"dorsal/ops"
)

// PhotoIn returns photo at 8 bits, within a box, and stretched if it would look black.
func PhotoIn(photo *ops.Image, box image.Point) *image.RGBA {
	return Scale(photo.ForDisplay(), shrunk(photo.W, photo.H, box))
}

func pixel(pix []uint8, i int) *[4]uint8 { return (*[4]uint8)(pix[4*i:]) }

// Map colours m from dark purple at its least to yellow at its greatest. A map
// with both signs is blue below 0, white at 0 and red above.
func Map(m ops.Map) *image.RGBA {
	lo, hi, colours := scaleOf(m)
	levels := newRamp(lo, hi)
	out, words := ops.NewRGBA(m.Size())
	parallel.Rows(m.W, m.H, func(y0, y1 int) {
		values := m.Rows(y0, y1).Pix
		words := words[y0*m.W:][:len(values)]
		for i, v := range values {
			words[i] = binary.NativeEndian.Uint32(colours[levels.level(v)][:])
		}
	})
	return out
}

// scaleOf returns the colours of a map, and the values at their ends.
func scaleOf(m ops.Map) (lo, hi float32, colours *palette) {
	lo, hi = m.Range()
	if reach := max(hi, -lo); min(hi, -lo) > rounding*reach {
		return -reach, reach, diverging()
	}
	return lo, hi, sequential()
}

// MapIn is Map within a box. The colours span what is left of the range after averaging.
func MapIn(m ops.Map, box image.Point) *image.RGBA {
	size := shrunk(m.W, m.H, box)
	return Map(m.Resize(size.X, size.Y))
}

// Grey stretches m's range to 0..255. A constant map is black.
func Grey(m ops.Map) *image.Gray {
	lo, hi := m.Range()
	return GreyBetween(m, lo, hi)
}

// GreyBetween stretches a range that holds m's values to 0..255.
func GreyBetween(m ops.Map, lo, hi float32) *image.Gray {
	levels := newRamp(lo, hi)
	out := image.NewGray(image.Rect(0, 0, m.W, m.H))
	parallel.Rows(m.W, m.H, func(y0, y1 int) {
		pix := out.Pix[y0*out.Stride:]
		for i, v := range m.Rows(y0, y1).Pix {
			pix[i] = levels.level(v)
		}
	})
	return out
}

// HeatIn shows, within a box, the values of m above threshold, from blue to red,
// over a grey copy of photo, and rings the greatest of them in magenta. m covers the
// whole photo, and may be of any size. A pixel shows the greatest value that it covers.
func HeatIn(photo *ops.Image, m ops.Map, threshold float32, box image.Point) *image.RGBA {
	out := PhotoIn(photo, box)
	size := out.Rect.Size()
	lo, hi := m.Range()
	levels := newRamp(max(lo, threshold), hi)
	colours := spectrum()
	parallel.Rows(size.X, size.Y, func(y0, y1 int) {
		row := make([]float32, size.X)
		for y := y0; y < y1; y++ {
			peaks(row, m.Rows(covered(y, size.Y, m.H)))
			for x, v := range row {
				if p := pixel(out.Pix, y*size.X+x); v > threshold {
					*p = colours[levels.level(v)]
				} else {
					dim := uint8(24 + (54*int(p[0])+107*int(p[1])+21*int(p[2]))>>8)
					*p = [4]uint8{dim, dim, dim, 0xff}
				}
			}
		}
	})
	if hi > threshold && hi > lo {
		i := slices.Index(m.Pix, hi)
		at := point{float64(i%m.W) + 0.5, float64(i/m.W) + 0.5}.scaled(ratio(size, m.Size()))
		pen := penWidth(size)
		outlined(out, circle(at, 1.5+5*pen), 1.3*pen, magenta)
	}
	return out
}

// covered returns which of n samples lie under pixel i of so many pixels: at least one.
func covered(i, pixels, n int) (first, end int) {
	first = i * n / pixels
	return first, max(first+1, (i+1)*n/pixels)
}

// peaks sets each pixel of row to the greatest value under it in strip.
func peaks(row []float32, strip ops.Map) {
	for x := range row {
		first, end := covered(x, len(row), strip.W)
		peak := strip.Pix[first]
		for y := range strip.H {
			for _, v := range strip.Row(y)[first:end] {
				if v > peak {
					peak = v
				}
			}
		}
		row[x] = peak
	}
}
