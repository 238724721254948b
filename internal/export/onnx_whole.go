package export

import (
	"image"
	"math"

	"dorsal/eval/plan"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/portable"
	"dorsal/ops"
)

// This file has the ops that need a whole map. Each follows the function of its name in package ops.

func (b *builder) statistic(op plan.Statistic, x tensor) tensor {
	switch op {
	case plan.Mean:
		origin := b.slice(b.slice(x, down, 0, 1, 1), across, 0, 1, 1) // from which a constant's mean is exact
		return tensor{name: b.add(origin, b.over("ReduceMean", b.sub(x, origin))).name}
	case plan.Deviation:
		offset := b.sub(x, b.statistic(plan.Mean, x))
		return b.apply("Sqrt", b.over("ReduceMean", b.mul(offset, offset)))
	case plan.Lowest:
		return b.over("ReduceMin", x)
	case plan.Highest:
		return b.over("ReduceMax", x)
	case plan.Width:
		return b.number(float64(x.size.X))
	case plan.Height:
		return b.number(float64(x.size.Y))
	}
	panic("export: no ONNX for " + op)
}

func (b *builder) quantile(x tensor, share float64) tensor {
	area := x.size.X * x.size.Y
	count := max(int(math.Ceil(share*float64(area))), 1)
	inputs := tensorNames([]tensor{b.reshape(x, image.Pt(area, 1)), b.ints(count)})
	least, isNew := b.name("TopK", "TopK "+inputs[0]+" "+inputs[1])
	if isNew {
		b.graph.addNode("TopK", inputs, []string{least, least + "_indices"}, []attribute{intAttribute("largest", 0)})
	}
	return b.over("ReduceMax", tensor{name: least})
}

func (b *builder) magnitude(x tensor) tensor { return b.over("ReduceMax", b.abs(x)) }

// varies is 0 if a map's range is mere rounding beside its magnitude, or beside any of the scales, and otherwise 1.
func (b *builder) varies(x tensor, scales ...tensor) tensor {
	lo, hi := b.over("ReduceMin", x), b.over("ReduceMax", x)
	magnitude := b.fold("Max", append(scales, b.abs(lo), b.abs(hi)))
	return b.above(b.sub(hi, lo), b.atLeast(b.times(magnitude, 1e-5), 1e-30))
}

func (b *builder) stretch(x tensor, scales ...tensor) tensor {
	lo, hi := b.over("ReduceMin", x), b.over("ReduceMax", x)
	return b.mul(b.div(b.sub(x, lo), b.atLeast(b.sub(hi, lo), 1e-30)), b.varies(x, scales...))
}

func (b *builder) equalise(x tensor) tensor {
	const bins = 256
	area := x.size.X * x.size.Y
	bin := b.cast(b.clip(b.times(b.stretch(x), bins), 0, bins-1), int64Type)
	flat := b.node("Reshape", image.Point{}, []tensor{bin, b.ints(area)})
	ones := b.node("Expand", image.Point{}, []tensor{b.ints(1), b.ints(area)})
	inputs := []tensor{b.ints(make([]int, bins)...), flat, ones}
	counts := b.node("ScatterElements", image.Point{}, inputs, textAttribute("reduction", "add"))
	below := b.apply("CumSum", counts, b.constant(tensorProto(int64Type, []int64{0}, nil)))
	shares := b.div(b.cast(below, float32Type), b.number(float64(area)))
	return b.node("Gather", x.size, []tensor{shares, bin})
}

func (b *builder) promote(x tensor) tensor {
	area := float64(x.size.X * x.size.Y)
	x = b.stretch(x)
	isPeak := b.mul(b.above(x, b.number(0.1)), b.not(b.above(b.extreme(x, "Max", 1), x)))
	highest := b.over("ReduceMax", x) // 1, unless there is no peak at all
	sumOfOthers := func(t tensor) tensor { return b.sub(b.times(b.over("ReduceMean", t), area), highest) }
	lead := b.not(b.div(sumOfOthers(b.mul(isPeak, x)), b.atLeast(sumOfOthers(isPeak), 1)))
	return b.mul(x, b.mul(lead, lead))
}

func (b *builder) position(size image.Point, along axis) tensor {
	places := make([]float32, along.of(size))
	for i := range places {
		places[i] = (float32(i) + 0.5) / float32(len(places))
	}
	return b.expand(b.line(places, along), size)
}

func (b *builder) border(size image.Point) tensor {
	weights := ops.NewMap(size.X, size.Y)
	ops.Fade(weights)
	return tensor{b.floats(weights.Pix, dims(size)...).name, size}
}

func (b *builder) compete(x tensor) tensor {
	blur := func(share float64) tensor {
		blurred := x
		for _, along := range []axis{down, across} {
			rows := ops.CompetitionWeights(along.of(x.size), share*float64(max(x.size.X, x.size.Y)))
			blurred = b.transform(blurred, along, func(to, from int) float32 {
				if k := from - rows[to].First; 0 <= k && k < len(rows[to].Values) {
					return rows[to].Values[k]
				}
				return 0
			})
		}
		return blurred
	}
	for range 3 {
		excited := b.add(x, b.times(blur(0.02), 0.25))
		inhibited := b.sub(excited, b.times(blur(0.25), 2.25))
		x = b.atLeast(b.sub(inhibited, b.times(b.over("ReduceMax", x), 0.02)), 0)
	}
	return x
}

func (b *builder) centreSurround(level3 tensor, compete bool) tensor {
	pyramid := map[int]tensor{ops.CentreLevel: level3}
	for level := ops.CentreLevel; level < ops.TopLevel; level++ {
		pyramid[level+1] = b.reduce(pyramid[level], 1)
	}
	normalise := func(x tensor) tensor {
		if compete {
			return b.compete(x)
		}
		return x
	}
	var features []tensor
	for level := ops.CentreLevel; level <= ops.CellLevel; level++ {
		centre := pyramid[level]
		for steps := 3; steps <= 4; steps++ {
			difference := b.abs(b.sub(centre, b.enlarge(pyramid[level+steps], centre.size, steps)))
			feature := b.stretch(b.reduce(difference, ops.CellLevel-level), b.magnitude(level3))
			features = append(features, normalise(b.mul(feature, b.border(feature.size))))
		}
	}
	return b.stretch(normalise(b.fold("Add", features)))
}

func (b *builder) fourier(re, im tensor) (tensor, tensor) {
	for _, along := range []axis{across, down} {
		n := along.of(re.size)
		sines := make([]float64, n)
		cosines := make([]float64, n)
		for i := range n {
			sines[i], cosines[i] = portable.SinCos(float64(i) / float64(n))
		}
		by := func(wave []float64, x tensor) tensor {
			return b.transform(x, along, func(to, from int) float32 { return float32(wave[to*from%n]) })
		}
		re, im = b.add(by(cosines, re), by(sines, im)), b.sub(by(cosines, im), by(sines, re))
	}
	return re, im
}

func (b *builder) residual(x tensor) tensor {
	hypot := func(re, im tensor) tensor { return b.apply("Sqrt", b.add(b.mul(re, re), b.mul(im, im))) }
	re, im := b.fourier(x, b.times(x, 0))
	floor := b.atLeast(b.times(b.apply("Max", b.magnitude(re), b.magnitude(im)), 1e-6), 1e-30)
	trend := b.apply("Log", b.apply("Max", hypot(re, im), floor))
	for _, along := range []axis{down, across} {
		n := along.of(x.size)
		around := make([]ops.Weights, n)
		var terms []tensor
		for offset := -1; offset <= 1; offset++ {
			for i := range around {
				around[i] = ops.Weights{First: (i + offset + n) % n, Values: []float32{1.0 / 3}}
			}
			terms = append(terms, b.weigh(trend, along, around))
		}
		trend = b.fold("Add", terms)
	}
	gain := b.div(b.apply("Exp", b.times(trend, -1)), b.number(float64(x.size.X*x.size.Y)))
	magnitude := hypot(b.fourier(b.mul(re, gain), b.times(b.mul(im, gain), -1)))
	return b.mul(b.clip(magnitude, 0, kernel.Limit), b.varies(x))
}

// distance takes the distance within each column by doubling, and then the least over every offset across.
func (b *builder) distance(x tensor, spacing, limit float64) tensor {
	far := int(math.Ceil(limit / spacing))
	// Repeating the edge does no harm: it gives a real distance, plus too long an offset.
	nearer := func(padded tensor, along axis, offset int) tensor {
		length := along.of(x.size)
		margin := (along.of(padded.size) - length) / 2
		at := func(start int) tensor { return b.slice(padded, along, start, length, 1) }
		return b.apply("Min", at(margin-offset), at(margin+offset))
	}
	d := b.times(b.above(x, b.number(0.5)), float64(far))
	for step := 1; step < min(far, x.size.Y); step *= 2 {
		d = b.apply("Min", d, b.add(nearer(b.pad(d, down, step, step), down, step), b.number(float64(step))))
	}
	least := b.mul(d, d)
	reach := min(far, x.size.X) - 1
	squares := b.pad(least, across, reach, reach)
	for offset := 1; offset <= reach; offset++ {
		least = b.apply("Min", least, b.add(nearer(squares, across, offset), b.number(float64(offset*offset))))
	}
	return b.clip(b.times(b.apply("Sqrt", least), spacing), 0, limit)
}

func (b *builder) wholeMap(op plan.WholeMap, x tensor) tensor {
	switch op {
	case plan.Stretch:
		return b.stretch(x)
	case plan.Equalise:
		return b.equalise(x)
	case plan.Promote:
		return b.promote(x)
	case plan.Compete:
		return b.compete(x)
	case plan.Residual:
		return b.residual(x)
	case plan.XPosition:
		return b.position(x.size, across)
	case plan.YPosition:
		return b.position(x.size, down)
	case plan.Border:
		return b.border(x.size)
	}
	panic("export: no ONNX for " + op)
}

// matrixOperator returns the name of an op whose constants grow with the square of its map's side, or else "".
func matrixOperator(op plan.Op) string {
	switch op {
	case plan.Compete, plan.Residual:
		return string(op.(plan.WholeMap))
	case plan.CentreSurround{Compete: true}:
		return "conspicuity"
	}
	return ""
}
