package plan

import (
	"dorsal/internal/base/portable"
	"dorsal/ops"
)

func filtered(op Op, f *ops.Filter, a *Node) *Node {
	n := newNode(op, a)
	n.filter = f
	return n
}

// correlation returns the function that applies a linear filter. It takes the op's taps from the filter.
func correlation(op Correlation, f *ops.Filter) func(a *Node) *Node {
	op.Down, op.Across = f.Taps()
	return func(a *Node) *Node { return filtered(op, f, a) }
}

func blur(a *Node, sigma float64) *Node {
	return correlation(Correlation{Kind: Gaussian, Sigma: sigma}, ops.Blur(sigma))(a)
}

func dilate(a *Node, radius float64) *Node {
	for i, stage := range ops.Dilate(int(radius)) {
		a = filtered(Morphology{Dilate: true, Radius: stage.Radius, stage: i}, stage, a)
	}
	return a
}

func erode(a *Node, radius float64) *Node {
	for i, stage := range ops.Erode(int(radius)) {
		a = filtered(Morphology{Radius: stage.Radius, stage: i}, stage, a)
	}
	return a
}

// gabor returns the Gabor energy √(even² + odd²). The two filters are built from four separable ones,
// by cos(x + y) = cos x cos y − sin x sin y and sin(x + y) = sin x cos y + cos x sin y.
func gabor(c call) *Node {
	a := c.operands[0]
	degrees, wavelength, sigma := c.settings[0], c.settings[1], c.settings[2]
	sin, cos := portable.SinCos(degrees / 360)
	part := func(sineX, sineY bool) (n *Node, gain float64) {
		x := ops.Wave{Frequency: sin / wavelength, Sine: sineX}
		y := ops.Wave{Frequency: cos / wavelength, Sine: sineY}
		f, gain := ops.Modulated(sigma, x, y)
		return correlation(Correlation{Kind: GaborPart, Sigma: sigma, waves: [2]ops.Wave{x, y}}, f)(a), gain
	}
	cosCos, gain := part(false, false)
	sinSin, _ := part(true, true)
	sinCos, _ := part(true, false)
	cosSin, _ := part(false, true)
	even := sub(sub(cosCos, sinSin), mul(Number(gain), blur(a, sigma))) // 0 on a constant
	odd := add(sinCos, cosSin)
	return pointwise(Sqrt, add(square(even), square(odd)))
}
