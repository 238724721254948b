package plan

import (
	"maps"
	"sync"

	"dorsal/lang"
)

// A call is an operator's arguments, sorted for its binding.
type call struct {
	photo    *Node
	operands []*Node   // the maps and numbers that it computes with
	settings []float64 // the parameters that have bounds, in their order
}

// A binding builds the nodes of one operator of package lang.
type binding func(c call) *Node

func unary(f func(a *Node) *Node) binding { return func(c call) *Node { return f(c.operands[0]) } }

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

var (
	slopeX = correlation(Correlation{Kind: DerivativeX, Sigma: 1})
	slopeY = correlation(Correlation{Kind: DerivativeY, Sigma: 1})
)

var bindings = sync.OnceValue(func() map[string]binding {
	g1 := correlation(Correlation{Kind: Gaussian, Sigma: 1})
	g2 := correlation(Correlation{Kind: Gaussian, Sigma: 2})
	table := map[string]binding{
		">":        folding(above),
		"<":        folding(func(a, b *Node) *Node { return above(b, a) }),
		"<=":       folding(atMost),
		">=":       folding(func(a, b *Node) *Node { return atMost(b, a) }),
		"=":        folding(func(a, b *Node) *Node { return mul(atMost(a, b), atMost(b, a)) }),
		"neg":      unary(func(a *Node) *Node { return sub(Number(0), a) }),
		"positive": unary(func(a *Node) *Node { return greater(a, Number(0)) }),

		"G1":       unary(g1),
		"G2":       unary(g2),
		"D_x":      unary(slopeX),
		"D_y":      unary(slopeY),
		"D_xx":     unary(func(a *Node) *Node { return slopeX(slopeX(a)) }),
		"D_yy":     unary(func(a *Node) *Node { return slopeY(slopeY(a)) }),
		"D_xy":     unary(func(a *Node) *Node { return slopeX(slopeY(a)) }),
		"blur":     withSetting(blur),
		"detail":   withSetting(func(a *Node, sigma float64) *Node { return sub(a, blur(a, sigma)) }),
		"relative": withSetting(func(a *Node, sigma float64) *Node { return div(a, blur(a, sigma)) }),
		"gabor":    gabor,
		"dilate":   withSetting(dilate),
		"erode":    withSetting(erode),
		"opening":  withSetting(func(a *Node, r float64) *Node { return dilate(erode(a, r), r) }),
		"closing":  withSetting(func(a *Node, r float64) *Node { return erode(dilate(a, r), r) }),

		"resize":     resize,
		"distance":   withSetting(func(a *Node, limit float64) *Node { return whole(Distance{limit}, a) }),
		"stentiford": estimate,
		"noise":      withSetting(func(a *Node, seed float64) *Node { return whole(Noise{uint64(seed)}, a) }),
		"quantile":   withSetting(func(a *Node, share float64) *Node { return measure(Quantile{share}, a) }),

		"level":        withSetting(func(a *Node, level float64) *Node { return atLevel(a, int(level)) }),
		"reduce":       unary(func(a *Node) *Node { return atLevel(a, min(a.level+1, maxLevel)) }),
		"fade":         unary(func(a *Node) *Node { return mul(a, wholeMap(Border, a)) }),
		"conspicuity":  unary(func(a *Node) *Node { return centreSurround(a, true) }),
		"contrast":     unary(func(a *Node) *Node { return centreSurround(a, false) }),
		"saliency":     func(c call) *Node { return stretch(Cells(c.operands[0], c.photo)) },
		"proto-object": unary(func(a *Node) *Node { return wholeMap(ProtoObject, stretch(a)) }),
	}

	// These operators are the primitives of the same names.
	for _, op := range []Pointwise{Add, Subtract, Multiply, Divide, AbsSum, AbsDiff, Min, Max} {
		table[string(op)] = folding(func(a, b *Node) *Node { return pointwise(op, a, b) })
	}
	for _, op := range []Pointwise{Abs, Square, Sqrt, Log2, Exp, Half, Complement} {
		table[string(op)] = unary(func(a *Node) *Node { return pointwise(op, a) })
	}
	for _, op := range []WholeMap{Stretch, Equalise, Promote, Compete, Residual, XPosition, YPosition} {
		table[string(op)] = unary(func(a *Node) *Node { return wholeMap(op, a) })
	}
	for op := range statistics {
		table[string(op)] = unary(func(a *Node) *Node { return measure(op, a) })
	}
	maps.Copy(table, scaleBindings())
	return table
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
	setSite(n, site)
	return n, nil
}

// setSite gives the nodes that a call has just made its place in the script.
func setSite(n *Node, site *lang.Node) {
	if n.site == nil && len(n.args) > 0 {
		n.site = site
		for _, arg := range n.args {
			setSite(arg, site)
		}
	}
}
