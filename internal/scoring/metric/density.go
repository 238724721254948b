package metric

import (
	"math"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/portable"
	"dorsal/ops"
)

// CC returns Pearson's correlation, or 0 if either map is constant.
func CC(saliency, density ops.Map) float64 {
	checkSize(saliency, density.W, density.H)
	centreS, deviationS := moments(saliency)
	centreD, deviationD := moments(density)
	if deviationS == 0 || deviationD == 0 {
		return 0
	}
	sum := sumRows(saliency, func(y int) (sum float64) {
		truth := density.Row(y)
		for x, v := range saliency.Row(y) {
			sum += float64((float64(v) - centreS) * (float64(truth[x]) - centreD))
		}
		return sum
	})
	return sum / float64(len(saliency.Pix)-1) / deviationS / deviationD
}

// SIM returns the overlap of two maps, from 0 to 1, once each is shifted to start
// at 0 and scaled to sum to 1. A constant map, even of zeros, counts as uniform.
func SIM(saliency, density ops.Map) float64 {
	checkSize(saliency, density.W, density.H)
	p, q := distribution(saliency, true), distribution(density, true)
	return sumRows(saliency, func(y int) (sum float64) {
		truth := density.Row(y)
		for x, v := range saliency.Row(y) {
			sum += min(p.of(v), q.of(truth[x]))
		}
		return sum
	})
}

// KL returns the Kullback–Leibler divergence of saliency from density in nats,
// once each is scaled to sum to 1; lower is better. A map with negative values
// is first shifted to start at 0. A constant map, even of zeros, counts as uniform.
func KL(saliency, density ops.Map) float64 {
	const epsilon = 0x1p-52 // the benchmark's guard against zeros
	checkSize(saliency, density.W, density.H)
	p, q := distribution(saliency, false), distribution(density, false)
	sum := sumRows(density, func(y int) (sum float64) {
		var ratios, logs [256]float32
		for x := 0; x < density.W; x += len(ratios) {
			truths, guesses := density.Row(y)[x:min(x+len(ratios), density.W)], saliency.Row(y)[x:]
			for i, v := range truths {
				ratios[i] = float32(epsilon + q.of(v)/(p.of(guesses[i])+epsilon))
			}
			kernel.Log2(logs[:len(truths)], ratios[:])
			for i, v := range truths {
				if truth := q.of(v); ratios[i] >= kernel.Tiny {
					sum += float64(truth * float64(logs[i]))
				} else if truth > 0 { // too small for the kernel
					sum += float64(truth * (portable.Log(float64(ratios[i])) / math.Ln2))
				}
			}
		}
		return sum * math.Ln2
	})
	return max(sum, 0)
}

// distribution returns the scale under which m is nowhere negative, and sums to 1.
func distribution(m ops.Map, startAtZero bool) scale {
	lo, hi := m.Range()
	if lo == hi {
		return scale{to: 1 / float64(len(m.Pix))}
	}
	var from float64
	if startAtZero || lo < 0 {
		from = float64(lo)
	}
	return scale{from: from, gain: 1 / total(m, from)}
}
