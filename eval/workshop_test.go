package eval_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
	"dorsal/parser"
)

// lastOf runs a script, and returns the last value that it shows.
func lastOf(t *testing.T, in *eval.Interpreter, script string) (last eval.Value) {
	t.Helper()
	file, err := parser.Parse("test", script)
	if err == nil {
		err = in.Run(t.Context(), file, func(v eval.Value) error { last = v; return nil })
	}
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return last
}

func onRamp(t *testing.T, lends bool) *eval.Interpreter {
	s := builtin.NewSession(io.Discard, io.Discard)
	if err := s.Use(ramp()); err != nil {
		t.Fatal(err)
	}
	s.Lends = lends
	return s.Interpreter
}

func TestLendingChangesNoNamedMap(t *testing.T) {
	forms := []string{
		"(def X (+ Y N))", "(def X (stretch (sq Y)))", "(* Y N)", "Y", "(def X Y)", "(def X (level Y 1))", "(def X (let ((v Y)) v))", "(def X (same Y))",
		"(def X (if 0 (neg Y) Y))", "(def kept (list Y (+ Y N)))", "(def kept (for (i (range 1 3)) Y))", "(def X (nth kept 1))",
	}
	const state = "(list (list (mean a) (mean b) (mean c)) (for (m kept) (mean m)))"
	for seed := range uint64(20) {
		rng, lending, plain := rand.New(rand.NewPCG(seed, 0)), onRamp(t, true), onRamp(t, false)
		name := func() string { return string(rune('a' + rng.IntN(3))) }
		form, history := "(defn same (m) m) (def a I_r) (def b I_m) (def c I_b) (def kept (list I_g))", ""
		for i := range 100 {
			history += form + "\n"
			if got, want := builtin.Describe(lastOf(t, lending, form+state)), builtin.Describe(lastOf(t, plain, form+state)); got != want {
				t.Fatalf("%sleaves %s, want %s", history, got, want)
			}
			form = strings.NewReplacer("X", name(), "Y", name(), "N", fmt.Sprint(i)).Replace(forms[rng.IntN(len(forms))])
		}
	}
}

func TestOnlyALendingInterpreterUsesAMapsMemoryAgain(t *testing.T) {
	for _, lends := range []bool{false, true} {
		in := onRamp(t, lends)
		first, second := lastOf(t, in, "(sq I_r)").(eval.Map), lastOf(t, in, "(neg I_r)").(eval.Map)
		if reused := &first.Value().Pix[0] == &second.Value().Pix[0]; reused != lends {
			t.Errorf("with Lends %t, the memory was used again: %t", lends, reused)
		}
	}
}

func TestNamesOutliveAnInterruptedStatement(t *testing.T) {
	in := onRamp(t, true)
	want := lastOf(t, in, "(def a (sq I_r)) (mean a)")
	statements, err := check(in, "(stentiford (resize a 2000) :t 100000)")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := in.Execute(ctx, statements[0]); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if got := lastOf(t, in, "(neg a) (sq a) (mean a)"); got != want {
		t.Errorf("the mean of a was %v, and is %v", want, got)
	}
}
