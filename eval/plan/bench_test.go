package plan_test

import (
	"fmt"
	"image"
	"testing"

	"dorsal/eval/plan"
	"dorsal/internal/data/sample"
	"dorsal/lang"
)

// BenchmarkOperator times one operator on maps at hand, into a buffer that is used again.
func BenchmarkOperator(b *testing.B) {
	for _, size := range []image.Point{{64, 64}, {640, 480}, {6000, 4000}} {
		b.Run(fmt.Sprint(size.X, "x", size.Y), func(b *testing.B) {
			photo := plan.ImageValue(sample.Scene(1).Paint().Resize(size.X, size.Y))
			inputs := []*plan.Node{plan.Photo(), plan.Band("I_r", plan.Photo()), plan.Band("I_g", plan.Photo())}
			values, err := together(b.Context(), new(plan.Machine), photo, parse(b, "I_r I_g")...)
			if err != nil {
				b.Fatal(err)
			}
			values = append([]plan.Value{photo}, values...)
			for _, expr := range parse(b, `I_m I_h (+ I_r I_g) (/ I_r I_g) (sqrt I_r) (log2 I_r) (exp I_r) (> I_r 0.5)
				(G1 I_r) (G2 I_r) (blur I_r 8) (D_x I_r) (D_xy I_r) (gabor I_r)
				(dilate I_r) (dilate I_r 15) (reduce I_r) (resize I_r 400)
				(EQ I_r) (stretch I_r) (mean I_r) (sd I_r) (highest I_r) (quantile I_r) (conspicuity I_r)`) {
				given := len(inputs)
				if expr.Kind == lang.SymbolNode {
					given = 1 // a band is made from the image alone
				}
				b.Run(expr.String(), func(b *testing.B) { benchmark(b, expr, inputs[:given], values) })
			}
		})
	}
}

func benchmark(b *testing.B, expr *lang.Node, inputs []*plan.Node, values []plan.Value) {
	root, err := plan.NewLowerer().Lower(&lang.Program{}, expr)
	if err != nil {
		b.Fatal(err)
	}
	p := plan.Compile([]*plan.Node{root}, inputs)
	machine := plan.Machine{Spread: true}
	run := func() {
		if err := machine.Run(b.Context(), p, values, func(int, plan.Value) {}); err != nil {
			b.Fatal(err)
		}
	}
	run() // fills the pools
	for b.Loop() {
		run()
	}
}
