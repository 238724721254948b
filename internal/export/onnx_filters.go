package export

import (
	"image"
	"math"

	"dorsal/eval/plan"
	"dorsal/internal/base/lists"
	"dorsal/ops"
)

// Filters are sums of slices, because a runtime's Conv may round in any way. Only those with more taps use Conv.
const mostSlicedTaps = 41

func (b *builder) correlate(x tensor, op plan.Correlation) tensor {
	tapsDown, tapsAcross := op.Taps()
	x = b.filter(x, down, tapsDown, op.Kind, op.Kind == plan.DerivativeY)
	return b.filter(x, across, tapsAcross, op.Kind, op.Kind == plan.DerivativeX)
}

// filter is one pass of [ops.Filter].
func (b *builder) filter(x tensor, along axis, taps []float32, kind plan.FilterKind, isSlope bool) tensor {
	radius := len(taps) / 2
	padded := b.pad(x, along, radius, radius)
	if len(taps) > mostSlicedTaps {
		shape := along.with(image.Pt(1, 1), len(taps))
		inputs := []tensor{padded, b.line(taps, along)}
		return b.node("Conv", x.size, inputs, intsAttribute("kernel_shape", shape.Y, shape.X))
	}
	at := func(offset int) tensor { return b.slice(padded, along, radius+offset, along.of(x.size), 1) }
	var terms []tensor
	weigh := func(t tensor, offset int) { terms = append(terms, b.times(t, float64(taps[radius+offset]))) }
	switch {
	case isSlope:
		for k := 1; k <= radius; k++ {
			weigh(b.sub(at(k), at(-k)), k)
		}
	case kind != plan.GaborPart && (radius == 2 || radius == 3 || radius == 5):
		for k := radius; k > 0; k-- {
			weigh(b.add(at(-k), at(k)), k)
		}
		weigh(at(0), 0)
	default:
		for k := -radius; k <= radius; k++ {
			weigh(at(k), k)
		}
	}
	return b.fold("Add", terms)
}

// extreme returns the Max or the Min over a square. The span that is covered doubles at each step.
func (b *builder) extreme(x tensor, opType string, radius int) tensor {
	for _, along := range []axis{down, across} {
		x = b.pad(x, along, radius, radius)
		for covered := 1; covered < 2*radius+1; {
			step := min(covered, 2*radius+1-covered)
			length := along.of(x.size) - step
			x = b.apply(opType, b.slice(x, along, 0, length, 1), b.slice(x, along, step, length, 1))
			covered += step
		}
	}
	return x
}

// reduce is [ops.Reducer].
func (b *builder) reduce(x tensor, steps int) tensor {
	six := func(along axis) (s [6]tensor) {
		length := along.of(x.size)
		padded := b.pad(x, along, 2, 2+length%2)
		for k := range s {
			s[k] = b.slice(padded, along, k, ops.Reduced(length, 1), 2)
		}
		return s
	}
	for range steps {
		s := six(down)
		sum := b.add(b.times(b.add(s[2], s[3]), 10), b.add(s[0], b.times(s[1], 5)))
		x = b.add(b.add(b.times(s[4], 5), s[5]), sum)
	}
	for range steps {
		s := six(across)
		sum := b.add(b.add(s[0], s[5]), b.times(b.add(s[1], s[4]), 5))
		x = b.times(b.add(sum, b.times(b.add(s[2], s[3]), 10)), 1.0/1024)
	}
	return x
}

// A weighting is [ops.ResampleWeights] or [ops.AverageWeights].
type weighting func(from, to int, scale float64) []ops.Weights

// resample is [ops.Resampler].
func (b *builder) resample(x tensor, size image.Point, by ops.Scale, weights weighting) tensor {
	order := []axis{down, across}
	if size.Y > x.size.Y {
		order = []axis{across, down}
	}
	for _, along := range order {
		from, to := along.of(x.size), along.of(size)
		scale := map[axis]float64{down: by.Y, across: by.X}[along]
		if from != to || scale != 1 {
			x = b.weigh(x, along, weights(from, to, scale))
		}
	}
	return x
}

func (b *builder) resize(x tensor, size image.Point) tensor {
	return b.resample(x, size, ops.Stretching(x.size, size), ops.ResampleWeights)
}

func (b *builder) enlarge(x tensor, size image.Point, steps int) tensor {
	scale := math.Ldexp(1, -steps)
	return b.resample(x, size, ops.Scale{X: scale, Y: scale}, ops.ResampleWeights)
}

// weigh gathers the first source of every new sample, then the second, and so on.
func (b *builder) weigh(x tensor, along axis, all []ops.Weights) tensor {
	most := 0
	for _, w := range all {
		most = max(most, len(w.Values))
	}
	var terms []tensor
	for k := range most {
		sources := lists.Map(all, func(w ops.Weights) int { return w.First + min(k, len(w.Values)-1) })
		weights := make([]float32, len(all))
		for i, w := range all {
			if k < len(w.Values) {
				weights[i] = w.Values[k]
			}
		}
		inputs := []tensor{x, b.ints(sources...)}
		gathered := b.node("Gather", along.with(x.size, len(all)), inputs, intAttribute("axis", int(along)))
		terms = append(terms, b.mul(gathered, b.line(weights, along)))
	}
	return b.fold("Add", terms)
}

// transform multiplies a map by a square matrix along one axis. entry gives the weight of an old sample in a new one.
func (b *builder) transform(x tensor, along axis, entry func(to, from int) float32) tensor {
	if along == down { // OpenCV takes a constant matrix only on the right
		return b.transpose(b.transform(b.transpose(x), across, entry))
	}
	n := x.size.X
	values := make([]float32, n*n)
	for i := range values {
		values[i] = entry(i%n, i/n)
	}
	return b.node("MatMul", x.size, []tensor{x, b.floats(values, n, n)})
}
