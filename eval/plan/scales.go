package plan

import (
	"math"

	"dorsal/internal/base/kernel"
	"dorsal/lang"
)

// This file lowers the operators whose sizes are in pixels of the image. A wide
// filter runs on a coarse level of the pyramid, so its cost does not grow with σ.

func scaleBindings() map[string]binding {
	eigenvalue := func(sign, side float64) binding {
		return withSetting(func(a *Node, sigma float64) *Node { return curvature(a, sigma, sign, side) })
	}
	return map[string]binding{
		"smooth":  withSetting(smooth),
		"edges":   withSetting(edges),
		"ridges":  eigenvalue(-1, +1),
		"peaks":   eigenvalue(-1, -1),
		"valleys": eigenvalue(+1, +1),
		"pits":    eigenvalue(+1, -1),
		"texture": withSetting(texture),
		"excess":  withSetting(func(a *Node, sigma float64) *Node { return sub(a, surround(a, sigma)) }),
		"ratio":   withSetting(func(a *Node, sigma float64) *Node { return div(a, surround(a, sigma)) }),

		"local-max":  withSetting(localMax),
		"local-min":  withSetting(localMin),
		"top-hat":    withSetting(func(a *Node, r float64) *Node { return sub(a, localMax(localMin(a, r), r)) }),
		"bottom-hat": withSetting(func(a *Node, r float64) *Node { return sub(localMin(localMax(a, r), r), a) }),

		"standardise": unary(func(a *Node) *Node { return div(sub(a, measure(Mean, a)), measure(Deviation, a)) }),
		"ramp":        func(c call) *Node { return ramp(c.operands[0], c.settings[0], c.settings[1]) },
		"chance":      unary(chance),
	}
}

// spacing returns how many pixels lie between two samples of a's grid.
func spacing(a *Node) float64 { return lang.Spacing(a.level) }

// atScale returns a blurred so that, after a filter whose own blur has some variance in samples,
// the whole blur is about σ pixels. It works on the coarsest level that leaves room for that filter.
func atScale(a *Node, sigma, filterVariance float64) *Node {
	const (
		reduceVariance = 1.25 / 4 // of the taps 1 5 10 10 5 1, in samples of the result
		leastSigma     = 0.4      // a narrower blur has one tap
	)
	level := min(lang.LevelFor(a.level, sigma, math.Sqrt(max(filterVariance, 1))), maxLevel)
	variance := 0.0
	for range level - a.level {
		variance = float64(variance/4) + reduceVariance
	}
	a = atLevel(a, level)
	samples := sigma / spacing(a)
	rest := math.Sqrt(max(float64(samples*samples)-variance-filterVariance, 0))
	if rest < leastSigma {
		return a
	}
	return blur(a, rest)
}

func smooth(a *Node, sigma float64) *Node { return atScale(a, sigma, 0) }

// surround is smooth on a's own grid.
func surround(a *Node, sigma float64) *Node { return atLevel(smooth(a, sigma), a.level) }

func edges(a *Node, sigma float64) *Node {
	b := atScale(a, sigma, 1)
	dx, dy := slopeX(b), slopeY(b)
	scale := sigma / spacing(b)
	row := binaryRow(func(dst, dx, dy []float32) { kernel.Norm(dst, dx, dy, sample(scale)) })
	return fuse(mul(norm(dx, dy), Number(scale)), fusion{row: row, inputs: []*Node{dx, dy}})
}

func norm(a, b *Node) *Node { return pointwise(Sqrt, add(square(a), square(b))) }

// curvature returns the positive part of an eigenvalue of the Hessian of sign·a: the greater if side is +1,
// and the lesser if it is −1. With mean = (xx + yy)/2, they are mean ± √(((xx − yy)/2)² + xy²).
func curvature(a *Node, sigma, sign, side float64) *Node {
	b := atScale(a, sigma, 2)
	xx := slopeX(slopeX(b))
	yy := slopeY(slopeY(b))
	xy := slopeX(slopeY(b))
	mean := pointwise(Half, add(xx, yy))
	root := norm(pointwise(Half, sub(xx, yy)), xy)
	eigenvalue := add(mean, root)
	if sign != side {
		eigenvalue = sub(mean, root)
	}
	samples := sigma / spacing(b)
	scale := sign * samples * samples
	row := func(dst, xx, yy, xy []float32) { kernel.Eigenvalue(dst, xx, yy, xy, float32(sign*side), sample(scale)) }
	return fuse(greater(mul(eigenvalue, Number(scale)), Number(0)), fusion{row: row, inputs: []*Node{xx, yy, xy}})
}

func texture(a *Node, sigma float64) *Node {
	variance := sub(smooth(square(a), sigma), square(smooth(a, sigma)))
	return pointwise(Sqrt, greater(variance, Number(0)))
}

// inSamples returns a radius on a's grid, which is at least 1.
func inSamples(a *Node, pixels float64) float64 { return max(math.Round(pixels/spacing(a)), 1) }

func localMax(a *Node, radius float64) *Node { return dilate(a, inSamples(a, radius)) }
func localMin(a *Node, radius float64) *Node { return erode(a, inSamples(a, radius)) }

func ramp(a *Node, from, to float64) *Node {
	if from == to {
		return above(a, Number(from))
	}
	slope := 1 / (to - from)
	return fuseRamp(withinUnit(mul(sub(a, Number(from)), Number(slope))), a, from, slope)
}

// withinUnit keeps a within 0..1.
func withinUnit(a *Node) *Node { return fuseRamp(lesser(greater(a, Number(0)), Number(1)), a, 0, 1) }

func chance(a *Node) *Node {
	n := div(Number(1), add(Number(1), pointwise(Exp, sub(Number(0), a))))
	return fuse(n, fusion{row: unaryRow(kernel.Chance), inputs: []*Node{a}})
}
