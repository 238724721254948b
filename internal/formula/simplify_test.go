package formula_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dorsal/evolve"
	"dorsal/examples"
	"dorsal/internal/formula"
	"dorsal/lang"
)

func TestSimplify(t *testing.T) {
	for body, want := range map[string]string{
		"(abs (G1 (sqrt (neg I_rg))))":                "(G1 (sqrt I_rg))",
		"(+ I_r (* I_m (- (+ I_g I_b) (+ I_b I_g))))": "I_r",
		"(/ I_r (exp (D_x (|-| I_m I_m))))":           "I_r",
		"(|-| (- I_m I_m) I_rg)":                      "(abs I_rg)",
		"(abs (- (D_x (D_y I_r)) (neg (neg I_g))))":   "(|-| (D_xy I_r) I_g)",
		"(* (* (+ 1 2) 2 I_r) (max I_g I_g) 1)":       "(* 6 I_r I_g)",
		"(let ((a (abs (abs I_rg)))) (+ a (- a a)))":  "(let ((a (abs I_rg))) a)",
		"(+ I_r (* 0 (+ (mean I_g) I_b)))":            "I_r",
		"(+ (mean I_r) (- I_g I_g))":                  "", // which is a map
		"(/ I_r I_r)":                                 "", // 0 where red is
		"(sqrt (sq (/ I_r I_k)))":                     "", // the square is clamped
		"(log2 (exp I_r))":                            "",
		"(complement (complement I_r))":               "", // it rounds
		"(abs (complement (exp I_r)))":                "",
		"(let ((a (neg I_r))) (abs a))":               "",
		"(- (+ I_r I_g) I_g)":                         "",
	} {
		p := program(t, "(model m "+body+")")
		if want == "" {
			want = body
		}
		if simple := formula.Simplify(p); simple.Body.String() != want || !sameMaps(t, p, simple) {
			t.Errorf("%s gives %s, want %s", body, simple.Body, want)
		}
	}
}

func TestSimplifyKeepsToTheSets(t *testing.T) {
	p := program(t, `(ads p (EVO_O (half (D_x (D_x (sqrt I_m))))) (EVO_C (|-| (log2 I_r) (- I_g I_g)))
		(EFI (+ (+ (abs CM_O) CM_C) (D_x (D_x CM_C)))))`)
	const want = "(EVO_O (D_x (D_x (sqrt I_m)))) (EVO_C (|-| (log2 I_r) (- I_g I_g))) " +
		"(EFI (+ (+ CM_O CM_C) (D_xx CM_C)))"
	if got := flat(formula.Simplify(p)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestSimplifyLeavesADefnWithAnOperatorsName(t *testing.T) {
	p := program(t, "(defn edges (a) (neg a)) (model m (abs (edges I_r)))")
	if simple := formula.Simplify(p); !sameMaps(t, p, simple) {
		t.Errorf("got %s", simple.Body)
	}
}

func TestSimplifyKeepsACalibrationAsItWas(t *testing.T) {
	p := program(t, "(model m (abs I_r))")
	p.Calibrate(lang.Calibration{Gain: 1})
	if program(t, formula.Simplify(p).Script()).Calibration == nil {
		t.Error("a calibration that holds has gone stale")
	}
	stale := program(t, `(model m :gain 1 :fitted "00000000" (abs I_r))`)
	if program(t, formula.Simplify(stale).Script()).Calibration != nil {
		t.Error("a stale calibration has been made good")
	}
}

// randomProgram draws on so few terminals that identities often apply.
func randomProgram(t *testing.T, sets *lang.Sets, seed int) *lang.Program {
	rng := evolve.Stream(1, 0, seed)
	grow := func(role lang.Role, leaves ...string) *lang.Node {
		role.Functions = slices.DeleteFunc(slices.Clone(role.Functions), func(name string) bool {
			op := lang.FindOperator(name)
			return op.Coarsens || op.Arity() > 2 || op.Topic != "Arithmetic" && rng.IntN(4) > 0
		})
		grammar, err := evolve.NewGrammar(role, nil)
		if err != nil {
			t.Fatal(err)
		}
		grammar.Terminals = lang.Symbols(leaves)
		return grammar.Grow(rng, 3+seed%4, seed%2 == 0)
	}
	p := &lang.Program{Name: "p", Size: lang.OwnSize, Sets: sets}
	p.Trees = []lang.Tree{
		{Name: "EVO_O", Body: grow(sets.Visual[0], "I_m", "I_k")},
		{Name: "EVO_C", Body: grow(sets.Visual[1], "I_h")},
	}
	if sets.Open == nil {
		p.Body = grow(sets.EFI, "CM_O", "CM_C")
	} else {
		p.Body = grow(sets.EFI, "VM_O", "CS_C")
	}
	return p
}

func TestSimplifyKeepsEveryBit(t *testing.T) {
	var programs []*lang.Program
	for seed := range 120 {
		programs = append(programs, randomProgram(t, lang.PaperSets(), seed))
		programs = append(programs, randomProgram(t, lang.ExtendedSets(), seed))
	}
	for _, name := range examples.In("published") {
		programs = append(programs, examples.Library{}.Find(name).Program)
	}
	shrunk := 0
	for _, p := range programs {
		for _, q := range []*lang.Program{formula.Simplify(p), formula.Annotate(formula.Named(p), nil)} {
			if err := q.Check(); err != nil {
				t.Fatalf("%s\ngives %v", flat(p), err)
			}
		}
		simple := formula.Simplify(p)
		if !sameMaps(t, p, simple) || !sameMaps(t, p, formula.Named(p)) {
			t.Fatalf("%s\ndiffers from\n%s\nor\n%s", flat(p), flat(simple), flat(formula.Named(p)))
		}
		if simple.Nodes() < p.Effective().Nodes() {
			shrunk++
		}
	}
	if shrunk < len(programs)/3 {
		t.Errorf("only %d of %d programs shrank", shrunk, len(programs))
	}
}

// Random programs seldom reach the identities of constants, so each is tried here.
func TestConstantsInTheRows(t *testing.T) {
	filled := func(k float64) string { return fmt.Sprintf("(+ (- I_r I_r) %g)", k) }
	equal := func(a, b string) {
		if !sameMaps(t, program(t, "(model m "+a+")"), program(t, "(model m "+b+")")) {
			t.Errorf("%s is not %s", a, b)
		}
	}
	for _, op := range lang.Operators() {
		second := ""
		if op.Arity() == 2 {
			second = " I_rg"
		}
		for k, value := range op.Constants {
			equal("("+op.Name+" "+filled(k)+second+")", filled(value))
		}
		for _, k := range op.Neutral {
			equal("("+op.Name+" I_rg "+filled(k)+")", "I_rg")
		}
		if op.Cancels {
			equal("("+op.Name+" I_rg I_rg)", filled(0))
		}
	}
}

func TestAnOutlinerIsSimplifiedAndNamed(t *testing.T) {
	p := program(t, `(ads p :sets extended
		(EVO_a (abs (smooth (min I_m I_y) 4)))
		(EFI_draft (+ EVO_a (- I_r I_r) (+ (smooth I_g 8) (- I_b I_b))))
		(EVO_b (edges (min I_m I_y) 2))
		(EFI_x :class "x" (chance (* EFI_draft (positive EVO_b)))))`)
	simple := formula.Named(formula.Simplify(p))
	const want = "(EVO_magenta_and_yellow (min I_m I_y)) " +
		"(EVO_smooth_magenta_and_yellow (smooth EVO_magenta_and_yellow 4)) " +
		"(EFI_draft (+ EVO_smooth_magenta_and_yellow (+ (smooth I_g 8) (- I_b I_b)))) " // the zero sets the grid
	if !strings.HasPrefix(flat(simple), want) || !sameMaps(t, p, simple) {
		t.Errorf("got %s", flat(simple))
	}
}
