package plan

import (
	"sync"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/portable"
	"dorsal/lang"
	"dorsal/ops"
)

// A call is an operator's arguments, sorted for its binding.
type call struct {
	photo    *Node
	operands []*Node   // the maps and numbers that it computes with
	settings []float64 // the parameters that have bounds, in their order
}

// A binding builds the nodes of one operator of package lang.
type binding func(c call) *Node

func of1(f func(a *Node) *Node) binding { return func(c call) *Node { return f(c.operands[0]) } }

// folding binds an operator of two arguments, and folds any more from the left.
func folding(f func(a, b *Node) *Node) binding {
	return func(c call) *Node {
		n := c.operands[0]
		for _, next := range c.operands[1:] {
			n = f(n, next)
		}
		return n
	}
}

func withSetting(f func(a *Node, setting float64) *Node) binding {
	return func(c call) *Node { return f(c.operands[0], c.settings[0]) }
}

var bindings = sync.OnceValue(func() map[string]binding {
	g1, g2, slopeX, slopeY := ops.Blur(1), ops.Blur(2), ops.SlopeX(), ops.SlopeY()
	dx := func(a *Node) *Node { return filtered("D_x", slopeX, a) }
	dy := func(a *Node) *Node { return filtered("D_y", slopeY, a) }
	return map[string]binding{
		"+": folding(add), "-": folding(sub), "*": folding(mul), "/": folding(div),
		"|+|": folding(absAdd), "|-|": folding(absSub), "min": folding(lesser), "max": folding(greater),
		">": folding(above), "<=": folding(atMost),
		"<":  folding(func(a, b *Node) *Node { return above(b, a) }),
		">=": folding(func(a, b *Node) *Node { return atMost(b, a) }),
		"=":  folding(func(a, b *Node) *Node { return mul(atMost(a, b), atMost(b, a)) }),

		"abs": of1(abs), "sq": of1(square), "sqrt": of1(sqrt), "complement": of1(complement),
		"log2":     of1(func(a *Node) *Node { return unary("log2", kernel.Log2, signless(a)) }),
		"exp":      of1(func(a *Node) *Node { return unsigned(unary("exp", kernel.Exp, a)) }),
		"half":     of1(half),
		"neg":      of1(func(a *Node) *Node { return sub(Number(0), a) }),
		"positive": of1(func(a *Node) *Node { return greater(a, Number(0)) }),

		"G1":  of1(func(a *Node) *Node { return filtered("blur", g1, a, 1) }),
		"G2":  of1(func(a *Node) *Node { return filtered("blur", g2, a, 2) }),
		"D_x": of1(dx), "D_y": of1(dy),
		"D_xx": of1(func(a *Node) *Node { return dx(dx(a)) }),
		"D_yy": of1(func(a *Node) *Node { return dy(dy(a)) }),
		"D_xy": of1(func(a *Node) *Node { return dx(dy(a)) }),
		"blur": withSetting(blur), "dilate": withSetting(dilate), "erode": withSetting(erode), "gabor": gabor,
		"detail":   withSetting(func(a *Node, sigma float64) *Node { return sub(a, blur(a, sigma)) }),
		"relative": withSetting(func(a *Node, sigma float64) *Node { return div(a, blur(a, sigma)) }),
		"opening":  withSetting(func(a *Node, r float64) *Node { return dilate(erode(a, r), r) }),
		"closing":  withSetting(func(a *Node, r float64) *Node { return erode(dilate(a, r), r) }),

		"EQ":       of1(func(a *Node) *Node { return sameGrid("EQ", ops.Equalise, a) }),
		"promote":  of1(func(a *Node) *Node { return sameGrid("promote", ops.Promote, a) }),
		"stretch":  of1(stretch),
		"residual": residual, "noise": noise, "resize": resize, "stentiford": estimate,
		"x-position": position("x"), "y-position": position("y"),

		"mean": statistic("mean", ops.Map.Mean), "sd": statistic("sd", ops.Map.Deviation),
		"lowest":   statistic("lowest", func(m ops.Map) float64 { lo, _ := m.Range(); return float64(lo) }),
		"highest":  statistic("highest", func(m ops.Map) float64 { _, hi := m.Range(); return float64(hi) }),
		"width":    statistic("width", func(m ops.Map) float64 { return float64(m.W) }),
		"height":   statistic("height", func(m ops.Map) float64 { return float64(m.H) }),
		"quantile": quantile,

		"level":  withSetting(func(a *Node, level float64) *Node { return atLevel(a, int(level)) }),
		"reduce": of1(func(a *Node) *Node { return atLevel(a, min(a.level+1, maxLevel)) }),
		"fade":   fade, "compete": compete, "proto-object": protoObject,
		"conspicuity": of1(func(a *Node) *Node { return centreSurround(a, true) }),
		"contrast":    of1(func(a *Node) *Node { return centreSurround(a, false) }),
		"saliency":    func(c call) *Node { return stretch(Cells(c.operands[0], c.photo)) },
	}
})

// Apply returns the node of an operator's call. values are those of the bound arguments, in order.
func Apply(site *lang.Node, args []lang.Argument, values []*Node, photo *Node) (*Node, error) {
	c := call{photo: photo}
	for i, arg := range args {
		if arg.Bounds == nil {
			c.operands = append(c.operands, values[i])
			continue
		}
		setting := values[i].known.Number // the checker lets none depend on the image
		if err := arg.Admit(lang.Num(setting)); err != nil {
			return nil, lang.At(arg.Value, err)
		}
		c.settings = append(c.settings, setting)
	}
	n := bindings()[site.Head()](c)
	blame(n, site)
	return n, nil
}

// blame gives the nodes that a call has just made its place in the script.
func blame(n *Node, site *lang.Node) {
	if n.site == nil && len(n.args) > 0 {
		n.site = site
		for _, arg := range n.args {
			blame(arg, site)
		}
	}
}

func filtered(name string, f *ops.Filter, a *Node, params ...float64) *Node {
	n := derive(name, params, a)
	n.filter = f
	return n
}

func blur(a *Node, sigma float64) *Node { return filtered("blur", ops.Blur(sigma), a, sigma) }
func dilate(a *Node, r float64) *Node   { return staged("dilate", ops.Dilate(int(r)), a) }
func erode(a *Node, r float64) *Node    { return staged("erode", ops.Erode(int(r)), a) }

func staged(name string, stages []*ops.Filter, a *Node) *Node {
	for i, stage := range stages {
		a = filtered(name, stage, a, float64(i), float64(stage.Radius))
	}
	return a
}

// gabor builds the two filters from four separable ones, by the sums of angles.
func gabor(c call) *Node {
	a, wavelength, sigma := c.operands[0], c.settings[1], c.settings[2]
	sin, cos := portable.SinCos(c.settings[0] / 360)
	wave := func(name string, sineX, sineY bool) (*Node, float64) {
		f, gain := ops.Modulated(sigma, ops.Wave{Frequency: sin / wavelength, Sine: sineX}, ops.Wave{Frequency: cos / wavelength, Sine: sineY})
		return filtered(name, f, a, c.settings...), gain
	}
	cosCos, gain := wave("cos·cos", false, false)
	sinSin, _ := wave("sin·sin", true, true)
	sinCos, _ := wave("sin·cos", true, false)
	cosSin, _ := wave("cos·sin", false, true)
	even := sub(sub(cosCos, sinSin), mul(Number(gain), blur(a, sigma)))
	return sqrt(add(square(even), square(add(sinCos, cosSin))))
}
