package plan

import (
	"sync"

	"dorsal/internal/base/portable"
	"dorsal/ops"
)

// A filter is made when it first runs, as the taps of a wide one are far larger than its node.
type filter struct {
	radius int
	make   func() *ops.Filter
}

func filtered(op Op, f *filter, a *Node) *Node {
	n := newNode(op, a)
	n.filter = f
	return n
}

func (op Correlation) filter() *ops.Filter {
	switch op.Kind {
	case DerivativeX:
		return ops.SlopeX()
	case DerivativeY:
		return ops.SlopeY()
	case GaborPart:
		f, _ := ops.Modulated(op.Sigma, op.waves[0], op.waves[1])
		return f
	}
	return ops.Blur(op.Sigma)
}

// correlation returns the function that applies a linear filter.
func correlation(op Correlation) func(a *Node) *Node {
	f := &filter{ops.GaussianRadius(op.Sigma), sync.OnceValue(op.filter)}
	return func(a *Node) *Node { return filtered(op, f, a) }
}

func blur(a *Node, sigma float64) *Node {
	return correlation(Correlation{Kind: Gaussian, Sigma: sigma})(a)
}

func dilate(a *Node, radius float64) *Node { return morphology(a, true, ops.Dilate(int(radius))) }
func erode(a *Node, radius float64) *Node  { return morphology(a, false, ops.Erode(int(radius))) }

func morphology(a *Node, dilate bool, stages []*ops.Filter) *Node {
	for i, stage := range stages {
		op := Morphology{Dilate: dilate, Radius: stage.Radius, stage: i}
		a = filtered(op, &filter{stage.Radius, func() *ops.Filter { return stage }}, a)
	}
	return a
}

// gabor returns the Gabor energy √(even² + odd²). The two filters are built from four separable ones,
// by cos(x + y) = cos x cos y − sin x sin y and sin(x + y) = sin x cos y + cos x sin y.
func gabor(c call) *Node {
	a := c.operands[0]
	degrees, wavelength, sigma := c.settings[0], c.settings[1], c.settings[2]
	sin, cos := portable.SinCos(degrees / 360)
	cosX := ops.Wave{Frequency: sin / wavelength}
	cosY := ops.Wave{Frequency: cos / wavelength}
	sinX := ops.Wave{Frequency: cosX.Frequency, Sine: true}
	sinY := ops.Wave{Frequency: cosY.Frequency, Sine: true}
	part := func(x, y ops.Wave) *Node {
		return correlation(Correlation{Kind: GaborPart, Sigma: sigma, waves: [2]ops.Wave{x, y}})(a)
	}
	_, gain := ops.Modulated(sigma, cosX, cosY)
	even := sub(sub(part(cosX, cosY), part(sinX, sinY)), mul(Number(gain), blur(a, sigma))) // 0 on a constant
	odd := add(part(sinX, cosY), part(cosX, sinY))
	return norm(even, odd)
}
