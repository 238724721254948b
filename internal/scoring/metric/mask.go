package metric

import (
	"gonum.org/v1/gonum/floats"

	"dorsal/ops"
)

// An FCurve holds the F-measure, with β² = 0.3, at each of 256 thresholds. A set
// of images scores the maximum of their mean curve: Add them up, and divide Max
// by their number.
type FCurve [256]float64

// Add adds other to c.
func (c *FCurve) Add(other FCurve) { floats.Add(c[:], other[:]) }

// Max returns the F-measure at the best threshold.
func (c FCurve) Max() float64 { return floats.Max(c[:]) }

// F returns the F-measure of the pixels at or above each level, with saliency
// stretched to 0..255 and rounded down. It is 0 throughout for an empty target.
func F(saliency ops.Map, target ops.Mask) FCurve {
	const betaSquared = 0.3
	checkSize(saliency, target.W, target.H)
	var all, inside histogram
	stretch := stretched(saliency)
	all.add(saliency.Pix, stretch)
	for _, r := range target.Runs {
		inside.add(saliency.Row(int(r.Y))[r.X0:r.X1], stretch)
	}
	var curve FCurve
	chosen := 0
	hits := 0
	area := target.Area()
	for level := len(curve) - 1; level >= 0; level-- {
		chosen += all[level]
		hits += inside[level]
		if hits > 0 {
			curve[level] = (1 + betaSquared) * float64(hits) / (float64(betaSquared*float64(area)) + float64(chosen))
		}
	}
	return curve
}

// MaxF returns the best of one image's [F] curve.
func MaxF(saliency ops.Map, target ops.Mask) float64 { return F(saliency, target).Max() }

type histogram [256]int

func (h *histogram) add(values []float32, stretch scale) {
	const slack = 1e-4 // keeps a byte on its own level after a float32's rounding
	for _, v := range values {
		h[uint8(float64(255*stretch.of(v))+slack)]++
	}
}

// MAE returns the mean absolute difference between saliency, stretched to 0..1,
// and the mask; lower is better.
func MAE(saliency ops.Map, target ops.Mask) float64 {
	checkSize(saliency, target.W, target.H)
	stretch := stretched(saliency)
	sum := float64(total(saliency, stretch.from)*stretch.gain) + float64(stretch.to*float64(len(saliency.Pix)))
	// On the target the error is 1 − v, where v has been counted.
	for _, r := range target.Runs {
		for _, v := range saliency.Row(int(r.Y))[r.X0:r.X1] {
			sum += 1 - float64(2*stretch.of(v))
		}
	}
	return max(sum, 0) / float64(len(saliency.Pix))
}

// stretched returns the scale that takes m's range to 0..1. A constant map keeps its value, limited to 0..1.
func stretched(m ops.Map) scale {
	lo, hi := m.Range()
	if lo == hi {
		return scale{to: float64(min(max(lo, 0), 1))}
	}
	return scale{from: float64(lo), gain: 1 / (float64(hi) - float64(lo))}
}
