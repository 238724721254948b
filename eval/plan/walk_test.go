package plan_test

import (
	"image"
	"math"
	"reflect"
	"testing"

	"dorsal/eval/plan"
	"dorsal/lang"
	"dorsal/ops"
)

// TestEveryNodeDescribesItself does what an exporter does. It knows a node by its op, its grid
// and the values of its arguments alone, and must arrive at the value that the machine gives.
func TestEveryNodeDescribesItself(t *testing.T) {
	source := "(dilate I_r 13) (erode I_g 9) (level (reduce I_r) 1) (level I_r 9) (resize (reduce I_r) 20)" +
		"(G1 (resize I_r 9 30)) (* I_r (sqrt (mean I_g))) (gabor I_r :angle 0) (blur I_r 2.5)"
	for _, op := range lang.Operators() {
		source += " " + op.Example
	}
	for _, band := range lang.Bands() {
		source += " " + band.Name
	}
	roots, err := plan.NewLowerer().LowerAll(&lang.Program{}, parse(t, source))
	if err != nil {
		t.Fatal(err)
	}
	photo := randomImage(70, 50)
	values := map[plan.Key]plan.Value{}
	for n := range plan.Walk(roots...) {
		if _, twice := values[n.Key()]; twice {
			t.Fatalf("%#v is yielded twice", n.Op())
		}
		var args []plan.Value
		for _, arg := range n.Args() {
			value, ok := values[arg.Key()]
			if !ok {
				t.Fatalf("%#v is yielded before its argument", n.Op())
			}
			args = append(args, value)
		}
		p := plan.Compile([]*plan.Node{n}, []*plan.Node{plan.Photo()})
		results, err := new(plan.Machine).Collect(t.Context(), p, []plan.Value{photo})
		if err != nil {
			t.Fatal(err)
		}
		values[n.Key()] = results[0]
		if grid := n.Grid(image.Pt(70, 50)); grid != results[0].Grid {
			t.Errorf("%#v claims the grid %v, and has %v", n.Op(), grid, results[0].Grid)
		}
		checkDescription(t, n, args, results[0])
	}
}

func checkDescription(t *testing.T, n *plan.Node, args []plan.Value, got plan.Value) {
	t.Helper()
	want := describedSamples(n.Op(), args)
	if want == nil {
		checkOperatorOfName(t, n.Op(), args, got)
		return
	}
	w, h := 1, 1
	if !n.IsNumber() {
		w, h = got.W, got.H
	}
	for y := range h {
		for x := range w {
			if !near(at(got, x, y), want(x, y), 1e-5) {
				t.Fatalf("%#v gives %g at (%d, %d), and describes %g", n.Op(), at(got, x, y), x, y, want(x, y))
			}
		}
	}
}

// at returns a number, or a sample of a map whose edges repeat.
func at(v plan.Value, x, y int) float64 {
	if v.Grid.Level == 0 {
		return v.Number
	}
	return float64(v.At(min(max(x, 0), v.W-1), min(max(y, 0), v.H-1)))
}

// describedSamples computes an op in the plainest way from its fields. It returns nil for one that only has a name.
func describedSamples(op plan.Op, args []plan.Value) func(x, y int) float64 {
	switch op := op.(type) {
	case plan.Constant:
		return func(_, _ int) float64 { return op.Value }
	case plan.Channel:
		im := args[0].Image
		return func(x, y int) float64 { return float64(im.Planes()[op.Index][y*im.W+x]) / 65535 }
	case plan.Threshold:
		return func(x, y int) float64 { return math.Ceil(min(max(at(args[0], x, y)-float64(op.Limit), 0), 1)) }
	case plan.Correlation:
		down, across := op.Taps()
		return func(x, y int) (sum float64) {
			for j := range down {
				for i := range across {
					sum += float64(down[j]) * float64(across[i]) * at(args[0], x+i-len(across)/2, y+j-len(down)/2)
				}
			}
			return sum
		}
	case plan.Morphology:
		extreme := math.Min
		if op.Dilate {
			extreme = math.Max
		}
		return func(x, y int) float64 {
			v := at(args[0], x, y)
			for j := -op.Radius; j <= op.Radius; j++ {
				for i := -op.Radius; i <= op.Radius; i++ {
					v = extreme(v, at(args[0], x+i, y+j))
				}
			}
			return v
		}
	case plan.Reduce:
		v := args[0]
		for range op.Steps {
			v = reducePlainly(v)
		}
		return func(x, y int) float64 { return at(v, x, y) }
	case plan.Enlarge:
		return func(x, y int) float64 {
			factor := float64(int(1) << op.Steps)
			return bilinear(args[0], (float64(x)+0.5)/factor-0.5, (float64(y)+0.5)/factor-0.5)
		}
	}
	return nil
}

func reducePlainly(v plan.Value) plan.Value {
	taps := []float64{1, 5, 10, 10, 5, 1}
	out := ops.NewMap((v.W+1)/2, (v.H+1)/2)
	for k := range out.Pix {
		sum := 0.0
		for j, down := range taps {
			for i, across := range taps {
				sum += down * across * at(v, 2*(k%out.W)-2+i, 2*(k/out.W)-2+j)
			}
		}
		out.Pix[k] = float32(sum / 1024)
	}
	return plan.MapValue(out)
}

func bilinear(v plan.Value, x, y float64) float64 {
	left, top := math.Floor(x), math.Floor(y)
	row := func(y int) float64 { return (1-x+left)*at(v, int(left), y) + (x-left)*at(v, int(left)+1, y) }
	return (1-y+top)*row(int(top)) + (y-top)*row(int(top)+1)
}

// checkOperatorOfName checks that an op gives the bits of the operator that it names.
func checkOperatorOfName(t *testing.T, op plan.Op, args []plan.Value, got plan.Value) {
	t.Helper()
	var call *lang.Node
	a := lang.Sym("a")
	switch op := op.(type) {
	case plan.Pointwise, plan.WholeMap, plan.Statistic:
		call = lang.Call(reflect.ValueOf(op).String(), []*lang.Node{a, a, a}[:len(args)]...)
	case plan.Quantile:
		call = lang.Call("quantile", a, lang.Num(op.Share))
	case plan.Distance:
		call = lang.Call("distance", a, lang.Num(op.Limit))
	case plan.Noise:
		call = lang.Call("noise", a, lang.Key("seed"), lang.Num(float64(op.Seed)))
	case plan.Resize:
		call = lang.Call("resize", a, lang.Num(float64(got.W)), lang.Num(float64(got.H)))
	case plan.CentreSurround:
		call = lang.Call(map[bool]string{true: "conspicuity", false: "contrast"}[op.Compete], a)
	case plan.Stentiford:
		if op.T != 200 && op.T != 100 || op.M != 3 {
			t.Errorf("%#v has not the options of its call", op)
		}
		return
	case plan.PhotoSlot, plan.CellAverage: // they have no parameter
		return
	default:
		t.Fatalf("no exporter would know %#v", op)
	}
	operator := lang.FindOperator(call.Head())
	if operator == nil {
		if op != plan.Ink && op != plan.Hue && op != plan.Intensity && op != plan.Border {
			t.Errorf("%#v names no operator", op)
		}
		return
	}
	bound, err := operator.Bind(call)
	if err != nil {
		t.Fatal(err)
	}
	var inputs []*plan.Node
	for i, arg := range bound {
		switch {
		case arg.Value != a:
			inputs = append(inputs, plan.Number(arg.Value.Number))
		case args[i].Grid.Level == 0:
			inputs = append(inputs, plan.Number(args[i].Number))
		default:
			inputs = append(inputs, plan.Input(args[i]))
		}
	}
	n, err := plan.Apply(call, bound, inputs, nil)
	if err != nil {
		t.Fatal(err)
	}
	want, err := new(plan.Machine).Evaluate(t.Context(), n)
	if err != nil || !sameBits(got, want) {
		t.Errorf("%#v differs from %s (%v)", op, call, err)
	}
}
