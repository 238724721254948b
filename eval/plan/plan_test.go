package plan_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"dorsal/eval/plan"
	"dorsal/evolve"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/parser"
)

func randomImage(w, h int) plan.Value {
	im, rng := ops.NewImage(w, h), rand.New(rand.NewPCG(1, 1))
	for _, plane := range im.Planes() {
		for i := range plane {
			plane[i] = uint16(rng.Uint32())
		}
	}
	return plan.ImageValue(im)
}

func parse(t testing.TB, source string) []*lang.Node {
	file, err := parser.Parse("test", source)
	if err != nil {
		t.Fatal(err)
	}
	return file.Forms
}

// together computes the expressions as one graph.
func together(ctx context.Context, m *plan.Machine, photo plan.Value, exprs ...*lang.Node) ([]plan.Value, error) {
	roots, err := plan.NewLowerer().LowerAll(&lang.Program{}, exprs)
	if err != nil {
		return nil, err
	}
	return m.Collect(ctx, plan.Compile(roots, []*plan.Node{plan.Photo()}), []plan.Value{photo})
}

// stepByStep writes every operator's map out in full before the next begins.
func stepByStep(t *testing.T, photo *plan.Node, n *lang.Node) *plan.Node {
	var node *plan.Node
	switch n.Kind {
	case lang.NumberNode:
		return plan.Number(n.Number)
	case lang.SymbolNode:
		node = plan.Band(n.Text, photo)
	default:
		args, err := lang.FindOperator(n.Head()).Bind(n)
		var values []*plan.Node
		for _, arg := range args {
			values = append(values, stepByStep(t, photo, arg.Value))
		}
		if err == nil {
			node, err = plan.Apply(n, args, values, photo)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	values, err := new(plan.Machine).Collect(t.Context(), plan.Compile([]*plan.Node{node}, nil), nil)
	if err != nil {
		t.Fatal(err)
	}
	if node.IsNumber() {
		return plan.Number(values[0].Number)
	}
	return plan.Input(values[0])
}

// near reports whether got is within a tolerance of want, which is relative above 1. NaN is near nothing.
func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

func sameBits(a, b plan.Value) bool {
	return a.Grid == b.Grid && a.Number == b.Number &&
		slices.EqualFunc(a.Pix, b.Pix, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}

func TestAGraphGivesTheBitsOfItsStepsOneByOne(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	grammar, err := evolve.NewGrammar(lang.ExtendedSets().Visual[0], nil)
	if err != nil {
		t.Fatal(err)
	}
	grammar.Terminals = slices.DeleteFunc(grammar.Terminals, func(n *lang.Node) bool { return n.Kind == lang.ListNode })
	exprs := parse(t, `(+ I_r 0.5 (G2 (G2 I_r))) (- I_m (mean I_m)) (highest (D_y I_h)) (level (G1 (reduce I_g)) 1)
		(* (reduce (D_x I_r)) (G1 (reduce I_r))) (reduce I_r) (level I_r 9) (D_x (conspicuity (D_x I_r)))
		(conspicuity (half (half I_g))) (dilate I_b 11) (saliency (resize I_b 9 40)) I_r I_r`)
	for slot := range 40 {
		rng := evolve.Stream(1, 0, slot)
		tree := grammar.Grow(rng, 2+slot%4, slot%2 == 0)
		sum := lang.Call("+", tree, evolve.Pick(rng, []*lang.Node{exprs[0], tree}))
		exprs = append(exprs, tree, lang.Call("level", sum, lang.Num(float64(1+slot%5))))
	}
	spread := &plan.Machine{Spread: true}
	single := new(plan.Machine)
	for _, size := range [][2]int{{1, 1}, {3, 70}, {40, 31}, {131, 67}, {1301, 155}} {
		photo := randomImage(size[0], size[1])
		var want []plan.Value
		for _, expr := range exprs {
			v, _ := stepByStep(t, plan.Input(photo), expr).Known()
			want = append(want, v)
		}
		for _, m := range []*plan.Machine{single, spread, spread} { // the last run reuses buffers
			got, err := together(t.Context(), m, photo, exprs...)
			if err != nil {
				t.Fatal(err)
			}
			for i, v := range got {
				if !sameBits(v, want[i]) || slices.ContainsFunc(v.Pix, func(x float32) bool { return x-x != 0 }) {
					t.Fatalf("%v, spread %v: %s differs, or is not finite", size, m.Spread, exprs[i])
				}
			}
		}
	}
}

func TestEveryOperatorIsBound(t *testing.T) {
	for _, op := range lang.Operators() {
		values, err := together(t.Context(), new(plan.Machine), randomImage(70, 50), parse(t, op.Example)...)
		if err != nil || len(values) != 1 {
			t.Errorf("%s: %v", op.Example, err)
		}
	}
}

func TestValues(t *testing.T) {
	pixel := plan.ImageValue(&ops.Image{
		W: 1, H: 1, R: []uint16{65535 * 4 / 5}, G: []uint16{65535 / 5}, B: []uint16{65535 * 2 / 5},
	})
	for expr, want := range map[string]float64{
		"I_c": 0, "I_m": 0.75, "I_y": 0.5, "I_k": 0.2, "I_h": 17. / 18, "I_s": 0.75,
		"I_v": 0.8, "I_int": 1.4 / 3, "I_rg": 0.75, "I_by": 0.25,
		"(/ I_r (- I_g I_g))": 0.8, "(log2 (- I_g I_g))": 0, "(sqrt (neg (sq I_b)))": 0.4,
		"(exp (* I_r 100))": math.Exp(27), "(sq (exp (* I_r 100)))": 1e12, "(* I_r -1e30 I_r 9)": -1e12,
		"(|-| I_g I_r)": 0.6, "(>= I_r I_v)": 1, "(< I_r I_v)": 0, "(= I_r I_g)": 0,
		"(gabor I_r)": 0, "(x-position I_r)": 0.5,
	} {
		values, err := together(t.Context(), new(plan.Machine), pixel, parse(t, expr)...)
		if err != nil || !near(float64(values[0].Pix[0]), want, 1e-6) {
			t.Errorf("%s = %v (%v), want %g", expr, values, err, want)
		}
	}
}

func TestGaborAnswersToItsAngle(t *testing.T) {
	stripes := ops.NewImage(60, 60)
	for i := range stripes.R {
		phase := float64(i%60+i/60) / (7 * math.Sqrt2) // the stripes rise to the right
		stripes.R[i] = uint16(30000 * (1 + math.Sin(2*math.Pi*phase)))
	}
	exprs := parse(t, "(gabor I_r :angle 45) (gabor I_r :angle 135)")
	values, err := together(t.Context(), new(plan.Machine), plan.ImageValue(stripes), exprs...)
	if err != nil || !(values[0].At(30, 30) >= 20*values[1].At(30, 30)) {
		t.Errorf("%g along the stripes and %g across (%v)", values[0].At(30, 30), values[1].At(30, 30), err)
	}
}

func TestAHugeExpressionIsRefused(t *testing.T) {
	// Each blur reads all the rows of the one before, and so needs a whole map.
	expr := strings.Repeat("(blur ", 900) + "I_r" + strings.Repeat(" 200)", 900)
	_, err := together(t.Context(), new(plan.Machine), randomImage(640, 480), parse(t, expr)...)
	if err == nil || !strings.Contains(err.Error(), "more than the limit of 768 MB") {
		t.Errorf("got %v", err)
	}
}

// TestRowsTellTheTruth holds each identity that an operator's row claims against what the operator computes.
func TestRowsTellTheTruth(t *testing.T) {
	photo := randomImage(40, 30)
	signed, other, positive := lang.Sym("I_rg"), lang.Sym("I_by"), lang.Sym("I_g")
	for _, op := range lang.Operators() {
		call := func(a, b *lang.Node) *lang.Node {
			args := []*lang.Node{a, b, b}[:op.Arity()]
			for i := range args {
				if op.Params[i].Bounds != nil {
					args[i] = lang.Num(float64(2 + i))
				}
			}
			return lang.Call(op.Name, args...)
		}
		abs := func(n *lang.Node) *lang.Node { return lang.Call("max", n, lang.Call("neg", n)) }
		for _, claim := range []struct {
			made        bool
			left, right *lang.Node
		}{
			{op.Sign == lang.NonNegative, call(signed, other), abs(call(signed, other))},
			{op.Sign == lang.SignOfArguments, call(positive, positive), abs(call(positive, positive))},
			{op.Commutative, call(signed, other), call(other, signed)},
			{op.Idempotent, call(signed, signed), signed},
			{op.Even, call(lang.Call("neg", signed), nil), call(signed, nil)},
			{op.Rectifies, call(positive, nil), positive},
			{op.KeepsMagnitude, abs(call(signed, nil)), abs(signed)},
		} {
			if !claim.made {
				continue
			}
			values, err := together(t.Context(), new(plan.Machine), photo, claim.left, claim.right)
			if err != nil || !slices.Equal(values[0].Pix, values[1].Pix) {
				t.Errorf("%s is not %s (%v)", claim.left, claim.right, err)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for expr, want := range map[string]string{
		"(sq (+ I_r (level I_r 3)))": "test:1:5: these maps lie on different grids, " +
			"1100 × 8 and 275 × 2 (level 3 of 1100 × 8)",
		"(compete I_r)":               "at most 1024 a side",
		"(resize I_r 60000 60000)":    "over the limit of 200 megapixels",
		"(proto-object I_r)":          "takes a map of cells",
		"(stentiford :eps 4)":         "eps",
		"(blur I_r (* 1000 (+ 1 1)))": "SIGMA must be a number from 0.01 to 500, not 2000",
	} {
		_, err := together(t.Context(), new(plan.Machine), randomImage(1100, 8), parse(t, expr)...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", expr, err, want)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := together(cancelled, new(plan.Machine), randomImage(9, 9), lang.Sym("I_h"))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
}
