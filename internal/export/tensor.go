package export

import (
	"fmt"
	"image"
	"slices"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
)

// A tensor is a value in an ONNX graph. A map is 1 × 1 × rows × columns.
type tensor struct {
	name string
	size image.Point // zero for a number, and for whatever else is no map
}

// An axis is one of a map's tensor.
type axis int

const (
	down   axis = 2
	across axis = 3
)

func (a axis) of(p image.Point) int {
	if a == down {
		return p.Y
	}
	return p.X
}

// with returns a size that has another length along the axis.
func (a axis) with(p image.Point, length int) image.Point {
	if a == down {
		return image.Pt(p.X, length)
	}
	return image.Pt(length, p.Y)
}

func dims(size image.Point) []int { return []int{1, 1, size.Y, size.X} }

// A builder adds nodes to an ONNX graph. It adds none twice.
type builder struct {
	graph graphProto
	names map[string]string // of each node and constant, by all that describes it
}

func (b *builder) name(kind, description string) (name string, isNew bool) {
	name, known := b.names[description]
	if !known {
		name = fmt.Sprint(kind, "_", len(b.names))
		b.names[description] = name
	}
	return name, !known
}

func tensorNames(tensors []tensor) []string {
	return lists.Map(tensors, func(t tensor) string { return t.name })
}

// node adds an operator whose result has the given size.
func (b *builder) node(opType string, size image.Point, inputs []tensor, attributes ...attribute) tensor {
	name, isNew := b.name(opType, fmt.Sprint(opType, tensorNames(inputs), attributes))
	if isNew {
		b.graph.addNode(opType, tensorNames(inputs), []string{name}, attributes)
	}
	return tensor{name, size}
}

// apply adds an elementwise operator, whose inputs broadcast.
func (b *builder) apply(opType string, inputs ...tensor) tensor {
	var size image.Point
	for _, t := range inputs {
		size = image.Pt(max(size.X, t.size.X), max(size.Y, t.size.Y))
	}
	return b.node(opType, size, inputs)
}

func (b *builder) constant(value message) tensor {
	name, isNew := b.name("constant", string(value))
	if isNew {
		b.graph.addConstant(name, value)
	}
	return tensor{name: name}
}

func (b *builder) floats(values []float32, dims ...int) tensor {
	return b.constant(tensorProto(float32Type, values, dims))
}

func (b *builder) number(v float64) tensor {
	return b.floats([]float32{float32(min(max(v, -kernel.Limit), kernel.Limit))})
}

// line returns a constant that varies along one axis.
func (b *builder) line(values []float32, along axis) tensor {
	size := along.with(image.Pt(1, 1), len(values))
	return tensor{b.floats(values, dims(size)...).name, size}
}

func (b *builder) ints(values ...int) tensor {
	wide := lists.Map(values, func(v int) int64 { return int64(v) })
	return b.constant(tensorProto(int64Type, wide, []int{len(values)}))
}

func (b *builder) add(x, y tensor) tensor { return b.apply("Add", x, y) }
func (b *builder) sub(x, y tensor) tensor { return b.apply("Sub", x, y) }
func (b *builder) mul(x, y tensor) tensor { return b.apply("Mul", x, y) }
func (b *builder) div(x, y tensor) tensor { return b.apply("Div", x, y) }
func (b *builder) abs(x tensor) tensor    { return b.apply("Abs", x) }

func (b *builder) times(x tensor, factor float64) tensor { return b.mul(x, b.number(factor)) }
func (b *builder) atLeast(x tensor, lo float64) tensor   { return b.apply("Max", x, b.number(lo)) }

func (b *builder) clip(x tensor, lo, hi float64) tensor {
	return b.apply("Clip", x, b.number(lo), b.number(hi))
}

func (b *builder) finite(x tensor) tensor { return b.clip(x, -kernel.Limit, kernel.Limit) }

func (b *builder) cast(x tensor, to int) tensor {
	return b.node("Cast", x.size, []tensor{x}, intAttribute("to", to))
}

// above is 1 where x > y, and 0 elsewhere.
func (b *builder) above(x, y tensor) tensor { return b.cast(b.apply("Greater", x, y), float32Type) }

// choose is yes where a condition is 1, and no where it is 0. As all values are finite, it is exact.
func (b *builder) choose(condition, yes, no tensor) tensor {
	return b.add(b.mul(condition, yes), b.mul(b.not(condition), no))
}

func (b *builder) not(condition tensor) tensor { return b.sub(b.number(1), condition) }

// fold combines tensors from the left.
func (b *builder) fold(opType string, terms []tensor) tensor {
	result := terms[0]
	for _, term := range terms[1:] {
		result = b.apply(opType, result, term)
	}
	return result
}

// over reduces a map to one value. Going an axis at a time keeps a sum's rounding small.
func (b *builder) over(opType string, x tensor) tensor {
	x = b.node(opType, image.Point{}, []tensor{x}, intsAttribute("axes", int(across)))
	return b.node(opType, image.Point{}, []tensor{x}, intsAttribute("axes", int(down)))
}

func (b *builder) reshape(x tensor, size image.Point) tensor {
	return b.node("Reshape", size, []tensor{x, b.ints(dims(size)...)})
}

func (b *builder) transpose(x tensor) tensor {
	return b.node("Transpose", image.Pt(x.size.Y, x.size.X), []tensor{x}, intsAttribute("perm", 0, 1, 3, 2))
}

func (b *builder) expand(x tensor, size image.Point) tensor {
	return b.node("Expand", size, []tensor{x, b.ints(dims(size)...)})
}

// slice returns count samples along an axis, a step apart.
func (b *builder) slice(x tensor, along axis, start, count, step int) tensor {
	end := start + (count-1)*step + 1
	inputs := []tensor{x, b.ints(start), b.ints(end), b.ints(int(along)), b.ints(step)}
	return b.node("Slice", along.with(x.size, count), inputs)
}

// pad repeats the edges. It does not use Pad, whose mode for that some runtimes lack.
func (b *builder) pad(x tensor, along axis, before, after int) tensor {
	if before+after == 0 {
		return x
	}
	length := along.of(x.size)
	edge := func(at, count int) []tensor { return slices.Repeat([]tensor{b.slice(x, along, at, 1, 1)}, count) }
	parts := slices.Concat(edge(0, before), []tensor{x}, edge(length-1, after))
	return b.node("Concat", along.with(x.size, before+length+after), parts, intAttribute("axis", int(along)))
}
