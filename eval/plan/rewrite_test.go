package plan_test

import (
	"testing"

	"dorsal/eval/plan"
	"dorsal/evolve"
	"dorsal/lang"
)

func TestOnlyEqualMapsShareAKey(t *testing.T) {
	const huge = "(exp (* I_r 27))"
	for pair, equal := range map[string]bool{
		"(abs (G2 I_m)) (G2 I_m)":                         true,
		"(abs (D_x I_m)) (D_x I_m)":                       false,
		"(abs (/ (G1 I_r) I_s)) (/ (G1 I_r) I_s)":         true,
		"(abs (- I_r I_g)) (|-| I_g I_r)":                 true,
		"(|+| I_r (sq (D_x I_g))) (+ I_r (sq (D_x I_g)))": true,
		"(|+| I_r (D_x I_g)) (+ I_r (D_x I_g))":           false,

		"(conspicuity (D_y (half (sq (|+| (D_x I_s) (D_x I_s)))))) (conspicuity (D_y (sq (D_x I_s))))": true,
		"(conspicuity (+ I_r (half I_g))) (conspicuity (+ I_r I_g))":                                   false,
		"(conspicuity (sq (half " + huge + "))) (conspicuity (sq " + huge + "))":                       false,
	} {
		nodes, err := plan.NewLowerer().LowerAll(&lang.Program{}, parse(t, pair))
		if err != nil || (nodes[0].Key() == nodes[1].Key()) != equal {
			t.Errorf("%s should share a key: %v (%v)", pair, equal, err)
		}
	}
}

func TestRewritingChangesNoBit(t *testing.T) {
	grammar, err := evolve.NewGrammar(lang.Role{
		Functions: []string{"+", "-", "*", "/", "|+|", "|-|", "abs", "abs", "sq", "sq", "sqrt", "half", "half", "G1", "D_x"},
		Leaves:    []string{"I_r", "I_m"},
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	photo := randomImage(70, 50)
	for slot := range 400 {
		tree := grammar.Grow(evolve.Stream(1, 0, slot), 3+slot%3, true)
		doubled := lang.Call("D_y", lang.Call("sq", lang.Call("|+|", tree, tree)))
		exprs := []*lang.Node{tree, lang.Call("conspicuity", tree), lang.Call("conspicuity", doubled)}
		got, err := together(t.Context(), new(plan.Machine), photo, exprs...)
		if err != nil {
			t.Fatal(err)
		}
		for i, expr := range exprs {
			if want, _ := stepByStep(t, plan.Input(photo), expr).Known(); !sameBits(got[i], want) {
				t.Errorf("%s differs", expr)
			}
		}
	}
}
