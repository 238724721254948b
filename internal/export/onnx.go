package export

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
	"dorsal/lang"
	"dorsal/ops"
)

// The names of a model's input and output.
const (
	inputName  = "image"
	outputName = "map"
)

// ONNX returns a model that takes photos of one shape. It gives a finder's
// saliency on the cells, or the chance of each of an outliner's classes at each pixel.
func ONNX(p *lang.Program, shape image.Point) ([]byte, error) {
	g, err := lower(plan.NewLowerer(), p)
	if err != nil {
		return nil, err
	}
	count, err := channels(p, g.maps)
	if err != nil {
		return nil, err
	}
	frame := stream.Photo{Size: shape}.Frame(p.Size)
	m := &model{
		builder: builder{names: map[string]string{}},
		shape:   shape, working: image.Pt(frame.W, frame.H), tensors: map[plan.Key]tensor{},
	}
	roots := g.maps
	if !p.IsOutliner() {
		roots = []*plan.Node{plan.Cells(g.maps[0], plan.Photo())}
	}
	for n := range plan.Walk(roots...) {
		if err := m.check(p, n); err != nil {
			return nil, err
		}
		m.tensors[n.Key()] = m.compute(n)
	}
	results := lists.Map(roots, func(n *plan.Node) tensor {
		if p.IsOutliner() {
			return m.resize(m.tensors[n.Key()], shape)
		}
		return m.stretch(m.tensors[n.Key()])
	})
	m.graph.addNode("Concat", tensorNames(results), []string{outputName}, []attribute{intAttribute("axis", 1)})
	input := valueInfoProto(inputName, 1, count, shape.Y, shape.X)
	output := valueInfoProto(outputName, 1, len(results), results[0].size.Y, results[0].size.X)
	return m.graph.model(p.Name, input, output, metadata(p)), nil
}

func metadata(p *lang.Program) []property {
	object := func(fields []field) string {
		members := lists.Map(fields, func(f field) string { return strconv.Quote(f.name) + ": " + f.json })
		return "{" + strings.Join(members, ", ") + "}"
	}
	properties := []property{{"script", p.Script()}}
	if p.IsOutliner() {
		classes := lists.Map(classFields(p), object)
		properties = append(properties, property{"classes", "[" + strings.Join(classes, ", ") + "]"})
	}
	if p.Calibration != nil {
		properties = append(properties, property{"calibration", object(calibrationFields(p.Calibration))})
	}
	if !p.Range.IsZero() {
		properties = append(properties, property{"range", p.Range.String()})
	}
	return properties
}

// A model is the tensors of a lowered graph.
type model struct {
	builder
	shape, working image.Point
	tensors        map[plan.Key]tensor
}

func (m *model) size(n *plan.Node) image.Point { return image.Pt(n.Grid(m.working).Size()) }

// check refuses a node that ONNX cannot compute, or that dorsal itself would refuse at this shape.
func (m *model) check(p *lang.Program, n *plan.Node) error {
	const maxMatrixSide = 1024
	if n.Op() == plan.ProtoObject {
		return refuse(p, "proto-object", "ONNX has no operator that grows a region; --format python has")
	}
	if n.IsNumber() {
		return nil
	}
	grid := n.Grid(m.working)
	size := m.size(n)
	if name := matrixOperator(n.Op()); name != "" && max(size.X, size.Y) > maxMatrixSide {
		return fmt.Errorf("in ONNX, %s makes a map of at most %d a side, and at this shape it would be %s",
			name, maxMatrixSide, grid)
	}
	if _, ok := n.Op().(plan.Pointwise); ok {
		for _, arg := range n.Args() {
			if other := arg.Grid(m.working); !arg.IsNumber() && other != grid {
				return fmt.Errorf("at this shape, %s has maps on different grids: %s and %s", n.Op(), grid, other)
			}
		}
	}
	return nil
}

func (m *model) compute(n *plan.Node) tensor {
	args := lists.Map(n.Args(), func(arg *plan.Node) tensor { return m.tensors[arg.Key()] })
	switch op := n.Op().(type) {
	case plan.Constant:
		return m.number(op.Value)
	case plan.PhotoSlot:
		return tensor{inputName, m.shape}
	case plan.Channel, plan.ExtraBand:
		return m.channel(args[0], channelIndex(op))
	case plan.Pointwise:
		if divisor, ok := n.Args()[len(args)-1].Known(); ok && op == plan.Divide {
			return m.divideByConstant(args[0], divisor.Number)
		}
		return m.pointwise(op, args)
	case plan.Threshold:
		return m.above(args[0], m.number(float64(op.Limit)))
	case plan.Correlation:
		return m.correlate(args[0], op)
	case plan.Morphology:
		return m.extreme(args[0], map[bool]string{true: "Max", false: "Min"}[op.Dilate], op.Radius)
	case plan.Reduce:
		return m.reduce(args[0], op.Steps)
	case plan.Enlarge:
		return m.enlarge(args[0], m.size(n), op.Steps)
	case plan.Resize:
		return m.resize(args[0], m.size(n))
	case plan.CellAverage:
		grid := n.Args()[1].Grid(m.working)
		perCell := ops.Cell / lang.Spacing(grid.Level)
		scale := ops.Stretching(grid.Base, m.working)
		return m.resample(args[1], m.size(n), ops.Scale{X: perCell * scale.X, Y: perCell * scale.Y}, ops.AverageWeights)
	case plan.CentreSurround:
		return m.centreSurround(args[0], op.Compete)
	case plan.WholeMap:
		return m.wholeMap(op, args[0])
	case plan.Distance:
		return m.distance(args[0], lang.Spacing(n.Level()), op.Limit)
	case plan.Statistic:
		return m.statistic(op, args[0])
	case plan.Quantile:
		return m.quantile(args[0], op.Share)
	}
	panic(fmt.Sprintf("export: no ONNX for %#v", n.Op()))
}

// channel returns one of the input's at the working size. It is rounded to 16 bits, as dorsal's photos are.
func (m *model) channel(input tensor, index int) tensor {
	const white = math.MaxUint16
	round := func(x tensor) tensor { return m.clip(m.apply("Floor", m.add(x, m.number(0.5))), 0, white) }
	plane := m.node("Slice", input.size, []tensor{input, m.ints(index), m.ints(index + 1), m.ints(1), m.ints(1)})
	levels := round(m.times(plane, white))
	if m.working != m.shape {
		levels = round(m.resize(levels, m.working))
	}
	return m.div(levels, m.number(white))
}

// pointwise follows the loops of package kernel.
func (b *builder) pointwise(op plan.Pointwise, args []tensor) tensor {
	x, y := args[0], args[len(args)-1]
	switch op {
	case plan.Add:
		return b.finite(b.add(x, y))
	case plan.Subtract:
		return b.finite(b.sub(x, y))
	case plan.Multiply, plan.Square:
		return b.finite(b.mul(x, y))
	case plan.Divide:
		return b.finite(b.div(x, b.oneIfTiny(y)))
	case plan.AbsSum:
		return b.finite(b.abs(b.add(x, y)))
	case plan.AbsDiff:
		return b.finite(b.abs(b.sub(x, y)))
	case plan.Min:
		return b.apply("Min", x, y)
	case plan.Max:
		return b.apply("Max", x, y)
	case plan.Above:
		return b.above(x, y)
	case plan.Abs:
		return b.abs(x)
	case plan.Sqrt:
		return b.apply("Sqrt", b.abs(x))
	case plan.Log2:
		return b.times(b.apply("Log", b.oneIfTiny(b.abs(x))), math.Log2E)
	case plan.Exp:
		return b.apply("Exp", b.clip(x, -27, 27))
	case plan.Half:
		return b.times(x, 0.5)
	case plan.Complement:
		return b.not(x)
	case plan.Ink:
		return b.div(b.sub(x, y), b.atLeast(x, kernel.Tiny))
	case plan.Intensity:
		return b.div(b.fold("Add", args), b.number(3))
	case plan.Hue:
		return b.hue(args[0], args[1], args[2])
	}
	panic("export: no ONNX for " + op)
}

// divideByConstant tests the divisor now, since OpenCV cannot compute with constants alone.
func (b *builder) divideByConstant(x tensor, divisor float64) tensor {
	if math.Abs(divisor) < kernel.Tiny {
		return x
	}
	return b.finite(b.div(x, b.number(divisor)))
}

func (b *builder) oneIfTiny(x tensor) tensor {
	return b.choose(b.above(b.number(kernel.Tiny), b.abs(x)), b.number(1), x)
}

func (b *builder) hue(red, green, blue tensor) tensor {
	channels := []tensor{red, green, blue}
	value := b.fold("Max", channels)
	chroma := b.atLeast(b.sub(value, b.fold("Min", channels)), kernel.Tiny)
	sector := func(rising, falling tensor, start float64) tensor {
		return b.add(b.div(b.sub(rising, falling), chroma), b.number(start))
	}
	notRed := b.choose(b.above(value, green), sector(red, green, 4), sector(blue, red, 2))
	h := b.choose(b.above(value, red), notRed, sector(green, blue, 0))
	return b.div(b.add(h, b.times(b.above(b.number(0), h), 6)), b.number(6))
}
