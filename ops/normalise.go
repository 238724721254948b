package ops

import (
	"math"

	"dorsal/internal/base/kernel"
)

// Stretch is min-max normalisation: it maps the range of src onto 0..1. A constant map becomes all zeros,
// and so does one whose range is mere rounding noise beside its magnitude.
// dst may be src.
func Stretch(dst, src Map) {
	lo, hi := src.Range()
	if isNoise(lo, hi, 0) {
		clear(dst.Pix)
		return
	}
	if len(dst.Pix) <= piece {
		kernel.Rescale(dst.Pix, src.Pix, lo, hi-lo) // maps of cells come by the million, and spare the closure
		return
	}
	eachPiece(len(dst.Pix), func(from, to int) { kernel.Rescale(dst.Pix[from:to], src.Pix[from:], lo, hi-lo) })
}

// IsConstant reports whether [Stretch] would give all zeros.
func (m Map) IsConstant() bool {
	lo, hi := m.Range()
	return isNoise(lo, hi, 0)
}

// isNoise counts scale as one of the map's own magnitudes.
func isNoise(lo, hi, scale float32) bool {
	span := float64(hi) - float64(lo)
	return span < 1e-30 || span <= 1e-5*float64(max(-lo, hi, scale))
}

// Equalise is histogram equalisation. It sorts src into 256 bins over its range, and gives each pixel
// the share of pixels in its bin or below.
func Equalise(dst, src Map) {
	Stretch(dst, src)
	bin := func(v float32) uint8 { return uint8(min(int32(256*v), 255)) }
	var counts [256]int32
	for _, v := range dst.Pix {
		counts[bin(v)]++
	}
	var shares [256]float32
	below := 0.0
	for i, n := range counts {
		below += float64(n)
		shares[i] = float32(below / float64(len(dst.Pix)))
	}
	for i, v := range dst.Pix {
		dst.Pix[i] = shares[bin(v)]
	}
}

// Fade sets dst to weights that fall from 1 towards the border, over a twentieth of the longer side.
func Fade(dst Map) {
	border := math.Floor(float64(max(dst.W, dst.H))/20 + 0.5)
	ramp := func(i, n int) float64 { return min(float64(min(i, n-1-i)+1)/(border+1), 1) }
	for y := range dst.H {
		for x := range dst.W {
			dst.Pix[y*dst.W+x] = float32(ramp(y, dst.H) * ramp(x, dst.W))
		}
	}
}

// Promote is Itti and Koch's N(.): it stretches src, and multiplies it by (1 − m)², where m
// is the mean of the local maxima other than the highest. A local maximum
// is above 0.1, and no 8-neighbour exceeds it.
func Promote(dst, src Map) {
	Stretch(dst, src)
	around := dst.Dilated(1)
	highest := dst.Peak()
	total := 0.0
	count := 0.0
	for i, v := range dst.Pix {
		if v > 0.1 && v == around.Pix[i] && i != highest {
			total += float64(v)
			count++
		}
	}
	lead := 1 - total/max(count, 1)
	kernel.Fill(around.Pix, float32(lead*lead))
	kernel.Mul(dst.Pix, dst.Pix, around.Pix)
}
