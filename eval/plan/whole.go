package plan

import (
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"

	"dorsal/internal/base/kernel"
	"dorsal/ops"
)

// maxDense bounds the side of a map for the operators whose time grows with its cube.
const maxDense = 1024

func whole(name string, params []float64, run wholeKernel, args ...*Node) *Node {
	n := derive(name, params, args...)
	n.whole = run
	return n
}

func sameGrid(name string, f func(dst, src ops.Map), a *Node, params ...float64) *Node {
	return whole(name, params, func(_ context.Context, m *Machine, args []Value) (Value, error) {
		out := m.newMap(args[0].Grid)
		f(out.Map, args[0].Map)
		return out, nil
	}, a)
}

func extraBand(name string, photo *Node) *Node {
	return whole("band "+name, nil, func(_ context.Context, _ *Machine, args []Value) (Value, error) {
		band, err := args[0].Extra(name)
		return Value{Map: band, Grid: args[0].Grid}, err
	}, photo)
}

func stretch(a *Node) *Node { return sameGrid("stretch", ops.Stretch, a) }

// dense refuses the maps that are too large for n.
func dense(name string, n *Node) *Node {
	run := n.whole
	n.stalls = true
	n.whole = func(ctx context.Context, m *Machine, args []Value) (Value, error) {
		if max(args[0].W, args[0].H) > maxDense {
			return Value{}, fmt.Errorf("%s takes a map of at most %d a side, and this is %s: shrink it with level or resize", name, maxDense, args[0].Grid)
		}
		return run(ctx, m, args)
	}
	return n
}

func residual(c call) *Node {
	return dense("residual", sameGrid("residual", ops.Residual, c.operands[0]))
}

func statistic(name string, measure func(ops.Map) float64) binding {
	return func(c call) *Node {
		n := whole(name, c.settings, func(_ context.Context, _ *Machine, args []Value) (Value, error) {
			return Value{Number: measure(args[0].Map)}, nil
		}, c.operands[0])
		n.level = 0
		return n
	}
}

func quantile(c call) *Node {
	return statistic("quantile", func(m ops.Map) float64 { return float64(m.Quantile(c.settings[0])) })(c)
}

func resize(c call) *Node {
	n := whole("resize", c.settings, func(_ context.Context, m *Machine, args []Value) (Value, error) {
		src := args[0]
		w, h := ops.Fit(src.W, src.H, int(c.settings[0]))
		if len(c.settings) == 2 {
			w, h = int(c.settings[0]), int(c.settings[1])
		}
		if float64(w)*float64(h) > ops.MaxPixels {
			return Value{}, fmt.Errorf("%d × %d is over the limit of %d megapixels", w, h, ops.MaxPixels/1_000_000)
		}
		out := m.newMap(Grid{image.Pt(w, h), 1})
		m.resample(out.Map, src.Map, ops.Stretching(src.Size(), out.Size()))
		return out, nil
	}, c.operands[0])
	n.level, n.base = 1, n.key
	n.stalls = n.stalls || isLarge(c.settings[0], c.settings[len(c.settings)-1])
	return n
}

func noise(c call) *Node {
	return sameGrid("noise", func(dst, src ops.Map) {
		digest := uint64(0)
		for _, v := range src.Pix {
			digest = digest*1099511628211 + uint64(math.Float32bits(v))
		}
		rng := rand.New(rand.NewPCG(uint64(c.settings[0]), digest))
		for i := range dst.Pix {
			dst.Pix[i] = rng.Float32()
		}
	}, c.operands[0], c.settings...)
}

func position(axis string) binding {
	return of1(func(a *Node) *Node {
		return sameGrid(axis+"-position", func(dst, _ ops.Map) {
			for x := range dst.W {
				dst.Pix[x] = (float32(x) + 0.5) / float32(dst.W)
			}
			for y := range dst.H {
				if axis == "x" {
					copy(dst.Row(y), dst.Row(0))
				} else {
					kernel.Fill(dst.Row(y), (float32(y)+0.5)/float32(dst.H))
				}
			}
		}, a)
	})
}
