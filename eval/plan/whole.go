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

// A wholeOp is an op that is computed by a [wholeKernel].
type wholeOp interface {
	Op
	run(ctx context.Context, m *Machine, args []Value) (Value, error)
}

func whole(op wholeOp, args ...*Node) *Node {
	n := newNode(op, args...)
	n.whole = op.run
	return n
}

// maxCubicSide bounds the side of a map for the ops whose time grows with its cube.
const maxCubicSide = 1024

// wholeMapKernels says how each [WholeMap] is computed.
var wholeMapKernels = map[WholeMap]struct {
	fill  func(m *Machine, dst ops.Map, src Value) error
	cubic bool
}{
	Stretch:     {fill: stateless(ops.Stretch)},
	Equalise:    {fill: stateless(ops.Equalise)},
	Promote:     {fill: stateless(ops.Promote)},
	Residual:    {fill: stateless(ops.Residual), cubic: true},
	Compete:     {fill: compete, cubic: true},
	ProtoObject: {fill: protoObject},
	XPosition:   {fill: stateless(xPosition)},
	YPosition:   {fill: stateless(yPosition)},
	Border:      {fill: stateless(func(dst, _ ops.Map) { ops.Fade(dst) })},
}

func stateless(f func(dst, src ops.Map)) func(*Machine, ops.Map, Value) error {
	return func(_ *Machine, dst ops.Map, src Value) error {
		f(dst, src.Map)
		return nil
	}
}

func wholeMap(op WholeMap, a *Node) *Node {
	n := whole(op, a)
	n.stalls = n.stalls || wholeMapKernels[op].cubic
	return n
}

func stretch(a *Node) *Node { return wholeMap(Stretch, a) }

func (op WholeMap) run(_ context.Context, m *Machine, args []Value) (Value, error) {
	src := args[0]
	kernels := wholeMapKernels[op]
	if kernels.cubic && max(src.W, src.H) > maxCubicSide {
		return Value{}, fmt.Errorf("%s takes a map of at most %d a side, and this is %s: "+
			"shrink it with level or resize", op, maxCubicSide, src.Grid)
	}
	out := m.newMap(src.Grid)
	return out, kernels.fill(m, out.Map, src)
}

func xPosition(dst, _ ops.Map) {
	for x := range dst.W {
		dst.Pix[x] = (float32(x) + 0.5) / float32(dst.W)
	}
	for y := 1; y < dst.H; y++ {
		copy(dst.Row(y), dst.Row(0))
	}
}

func yPosition(dst, _ ops.Map) {
	for y := range dst.H {
		kernel.Fill(dst.Row(y), (float32(y)+0.5)/float32(dst.H))
	}
}

func (op Distance) run(_ context.Context, m *Machine, args []Value) (Value, error) {
	src := args[0]
	out := m.newMap(src.Grid)
	ops.Distance(out.Map, src.Map, float64(int(1)<<(src.Grid.Level-1)), op.Limit)
	return out, nil
}

func (op Noise) run(_ context.Context, m *Machine, args []Value) (Value, error) {
	const fnvPrime = 1099511628211
	hash := uint64(0)
	for _, v := range args[0].Pix {
		hash = hash*fnvPrime + uint64(math.Float32bits(v))
	}
	rng := rand.New(rand.NewPCG(op.Seed, hash))
	out := m.newMap(args[0].Grid)
	for i := range out.Pix {
		out.Pix[i] = rng.Float32()
	}
	return out, nil
}

// measure returns the node of an op that gives a number.
func measure(op wholeOp, a *Node) *Node {
	n := whole(op, a)
	n.level = 0
	return n
}

var statistics = map[Statistic]func(ops.Map) float64{
	Mean:      ops.Map.Mean,
	Deviation: ops.Map.Deviation,
	Lowest: func(m ops.Map) float64 {
		lo, _ := m.Range()
		return float64(lo)
	},
	Highest: func(m ops.Map) float64 {
		_, hi := m.Range()
		return float64(hi)
	},
	Width:  func(m ops.Map) float64 { return float64(m.W) },
	Height: func(m ops.Map) float64 { return float64(m.H) },
}

func (op Statistic) run(_ context.Context, _ *Machine, args []Value) (Value, error) {
	return Value{Number: statistics[op](args[0].Map)}, nil
}

func (op Quantile) run(_ context.Context, _ *Machine, args []Value) (Value, error) {
	return Value{Number: float64(args[0].Quantile(op.Share))}, nil
}

func resize(c call) *Node {
	op := Resize{Width: int(c.settings[0])}
	if len(c.settings) == 2 {
		op.Height = int(c.settings[1])
	}
	n := whole(op, c.operands[0])
	n.startGrid()
	n.stalls = n.stalls || isLarge(c.settings[0], c.settings[len(c.settings)-1])
	return n
}

// size returns the size that a map on the grid is brought to.
func (op Resize) size(from Grid) image.Point {
	if op.Height > 0 {
		return image.Pt(op.Width, op.Height)
	}
	w, h := from.Size()
	return image.Pt(ops.Fit(w, h, op.Width))
}

func (op Resize) run(_ context.Context, m *Machine, args []Value) (Value, error) {
	src := args[0]
	size := op.size(src.Grid)
	if float64(size.X)*float64(size.Y) > ops.MaxPixels {
		return Value{}, fmt.Errorf("%d × %d is over the limit of %d megapixels",
			size.X, size.Y, ops.MaxPixels/1_000_000)
	}
	out := m.newMap(Grid{size, 1})
	m.resampler(resampling{src.Size(), size, ops.Stretching(src.Size(), size)}).Apply(out.Map, src.Map)
	return out, nil
}
