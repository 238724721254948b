package formula_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/formula"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/parser"
)

func program(t *testing.T, script string) *lang.Program {
	t.Helper()
	file, err := parser.Parse("test", script)
	if err != nil {
		t.Fatal(err)
	}
	statements, err := lang.Check(file.Forms, lang.NewScope(nil, nil), nil)
	if err != nil {
		t.Fatal(err)
	}
	return statements[len(statements)-1].Binds[0].Program
}

// flat returns a program's trees on one line.
func flat(p *lang.Program) string {
	var trees []string
	for _, item := range p.Form().Items {
		if item.Kind == lang.ListNode {
			trees = append(trees, item.String())
		}
	}
	return strings.Join(trees, " ")
}

// noisyPhoto has a black and a grey band of rows too, where the protected operators show.
func noisyPhoto() stream.Photo {
	im := ops.NewImage(96, 72)
	rng := rand.New(rand.NewPCG(1, 1))
	for _, plane := range im.Planes() {
		for i := 12 * im.W; i < len(plane); i++ {
			plane[i] = uint16(rng.Uint32())
			if i < 24*im.W {
				plane[i] = 30000
			}
		}
	}
	return stream.PhotoOf("noise", im)
}

func valueOf(t *testing.T, p *lang.Program, expr *lang.Node) plan.Value {
	t.Helper()
	working, err := noisyPhoto().Working(stream.Input{Size: lang.OwnSize})
	if err != nil {
		t.Fatal(err)
	}
	root, err := plan.NewLowerer().Lower(p, expr)
	if err != nil {
		t.Fatal(err)
	}
	steps := plan.Compile([]*plan.Node{root}, []*plan.Node{plan.Photo()})
	values, err := new(plan.Machine).Collect(t.Context(), steps, []plan.Value{working})
	if err != nil {
		t.Fatal(err)
	}
	return values[0]
}

func sameMaps(t *testing.T, a, b *lang.Program) bool {
	t.Helper()
	return slices.Equal(valueOf(t, a, a.Body).Pix, valueOf(t, b, b.Body).Pix)
}

func TestRead(t *testing.T) {
	for body, want := range map[string]string{
		"I_m":                                "(* 1 I_m)",
		"(+ (* 2 I_m) 3 (* I_r -1.5 I_g) 1)": "(+ 4 (* 2 I_m) (* -1.5 I_r I_g))",
		"(- I_m (+ (neg I_r) (* k I_g) 2))":  "(+ -2 (* 1 I_m) (* 1 I_r) (* -4 I_g))",
		"(chance (+ -3 (* 2 (* 3 I_m))))":    "(chance (+ -3 (* 6 I_m)))",
		"(* 2 (+ I_m I_r))":                  "(* 2 (+ I_m I_r))",
	} {
		p := program(t, "(def k 4) (model m "+body+")")
		if got := formula.Read(p, p.Body).Node().String(); got != want {
			t.Errorf("%s reads as %s, want %s", body, got, want)
		}
	}
}

func TestSentences(t *testing.T) {
	const trees = `(defn redness (a) (- a I_g)) (sets s :from extended (EVO :add (redness)))
		(ads p :sets s (EVO_e (edges I_m 2)) (EVO_r I_r) (EVO_d (redness I_r))
		(EVO_b (blur (reduce (reduce I_int)) 3)) (EVO_x (edges (excess I_g 16) 1))
		(EVO_n (local-min (smooth I_y 8) 20))`
	for term, want := range map[string]string{
		"(* 5 (ramp VM_e 0.02 0.1) (ramp VM_r 0.8 0.9))": "+5 where 2-pixel edges of magenta are strong " +
			"(0.02 to 0.1), and red is high (0.8 to 0.9)",
		"(* -2.5 (ramp VM_b 0.3 0.1))":  "-2.5 where the 12-pixel average of brightness is low (0.3 to 0.1)",
		"(ramp (dilate VM_r 1) 0 1)":    "+1 where red is high (0 to 1) somewhere within 16 pixels",
		"(ramp (local-max VM_r 5) 1 0)": "+1 where red is low (1 to 0) everywhere within 16 pixels",
		"(ramp (sqrt VM_r) 0 1)":        "+1 where the root of red is high (0 to 1)",
		"(ramp (sqrt (- VM_r 1)) 0 1)":  "+1 where the root of the size of [red minus 1] is high (0 to 1)",
		"(ramp VM_n 0 1)": "+1 where the 8-pixel average of yellow is high (0 to 1) " +
			"everywhere within 24 pixels",
		"(ramp VM_x 1 0)": "+1 where 1-pixel edges of " +
			"[green, minus its average over 16 pixels] are weak (1 to 0)",
		"(ramp (abs (D_x VM_r)) 0 1)":  "+1 where 16-pixel upright edges of red are strong (0 to 1)",
		"(ramp (min VM_r VM_Int) 0 1)": "+1 where both red and brightness are high (0 to 1)",
		"(ramp (min VM_r VM_Int) 1 0)": "+1 where either red or brightness is low (1 to 0)",
		"(ramp (min VM_r 0.5) 1 0)":    "+1 where the lesser of red and 0.5 is low (1 to 0)",
		"(ramp (ratio VM_r 64) 5 2)": "+1 where red is not high compared with its average over 64 pixels " +
			"(5 to 2 times)",
		"(ramp (standardise VM_r) 0 -2)": "+1 where red is low compared with the whole photo " +
			"(0 to -2 standard deviations)",
		"(* 3 CS_r (> VM_e 0.5))": "+3 times the contrast in red where 2-pixel edges of magenta are above 0.5",
		"(* 2 VM_d)":              "+2 times the redness of red",
	} {
		p := program(t, trees+"(EFI "+term+"))")
		if got := formula.Sentence(p, formula.Read(p, p.Body).Terms[0]); got != want {
			t.Errorf("%s:\n got %s\nwant %s", term, got, want)
		}
	}
}

func TestEveryOperatorAndBandHasWords(t *testing.T) {
	for _, op := range lang.Operators() {
		if op.Phrase == (lang.Phrase{}) {
			t.Errorf("%s has no phrase", op.Name)
		}
		if op.Result != lang.MapType && op.Result != lang.NumberType {
			continue
		}
		p := program(t, "(model m (* I_r "+op.Example+"))")
		if sentence := formula.Sentence(p, formula.Read(p, p.Body).Terms[0]); strings.ContainsAny(sentence, "#_") {
			t.Errorf("%s reads %q", op.Example, sentence)
		}
	}
	for _, band := range lang.Bands() {
		if band.Phrase == "" {
			t.Errorf("%s has no phrase", band.Name)
		}
	}
}

// Sizes in sentences are only as true as the levels that the rows give.
func TestRowsKnowTheLevelsOfTheirResults(t *testing.T) {
	for _, op := range lang.Operators() {
		if !op.Coarsens && !op.OnCells {
			continue
		}
		for _, sigma := range []float64{0.5, 1.9, 2, 2.9, 4, 6, 16, 23} {
			call := lang.Call(op.Name, lang.Call("reduce", lang.Sym("I_r")))
			if len(op.Params) > 1 {
				call.Items = append(call.Items, lang.Num(sigma))
			}
			if got := valueOf(t, &lang.Program{}, call).Grid.Level; got != op.Level(2, sigma) {
				t.Errorf("%s lies at level %d, and its row says %d", call, got, op.Level(2, sigma))
			}
		}
	}
}

func TestAnnotate(t *testing.T) {
	p := program(t, `(ads p :sets extended (EVO_e (edges I_m 2))
		(EFI (+ (* 5.1 (ramp VM_e 0.02 0.1)) ; mine
			(* -2.8 (ramp (excess VM_e 64) 0.2 0) (ramp VM_Int 0.8 0.9)))))`)
	worth := func(_ string, term int) string { return []string{"Worth 70%.", "Worth 30%."}[term] }
	const want = `(ads p :sets extended
  (EVO_e (edges I_m 2))
  (EFI
    ; Each cell of 16 × 16 pixels adds up the points below. The highest sum wins.
    ; A range (a to b) gives no points at a, and all of them from b on.
    ; Sizes are in pixels, with the photo's longer side at 640.
    (+
      ; +5.1 where 2-pixel edges of magenta are strong (0.02 to 0.1). Worth 70%.
      ; mine
      (* 5.1 (ramp VM_e 0.02 0.1))
      ; -2.8 where 2-pixel edges of magenta are not strong compared with their average over 64
      ;     pixels (0.2 to 0),
      ;     and brightness is high (0.8 to 0.9). Worth 30%.
      (* -2.8 (ramp (excess VM_e 64) 0.2 0) (ramp VM_Int 0.8 0.9)))))
`
	script := formula.Annotate(p, worth).Script()
	if strings.TrimLeft(script, "\n") != want {
		t.Errorf("got\n%s", script)
	}
	for _, script := range []string{script, formula.Annotate(program(t, "(model m (* 2 I_m))"), worth).Script()} {
		if again := formula.Annotate(program(t, script), worth).Script(); again != script {
			t.Errorf("a second time gives\n%s", again)
		}
		file, err := parser.Parse("test", script)
		if err != nil || lang.Format(file) != script {
			t.Errorf("fmt changes\n%s\n(%v)", script, err)
		}
	}
}

func TestNamed(t *testing.T) {
	p := program(t, `(ads p :sets extended :gain 1 (EVO_a (edges I_m 2)) (EVO_b (edges I_m 8)) (EVO_c (min I_m I_y))
		(EVO_d (edges I_m 2)) (EVO_unused I_r) (EVO_e (smooth (texture (edges (- I_r I_g) 1) 2) 8))
		(EFI (+ VM_a VM_b CS_c CM_d VM_e)))`)
	named := formula.Named(p)
	const want = "(EVO_magenta_edges_2 (edges I_m 2)) (EVO_magenta_edges_8 (edges I_m 8)) " +
		"(EVO_magenta_and_yellow (min I_m I_y)) " +
		"(EVO_smooth_red_green_mix (smooth (texture (edges (- I_r I_g) 1) 2) 8)) " +
		"(EFI (+ VM_magenta_edges_2 VM_magenta_edges_8 CS_magenta_and_yellow " +
		"CM_magenta_edges_2 VM_smooth_red_green_mix))"
	if flat(named) != want || !sameMaps(t, p, named) {
		t.Errorf("got %s", flat(named))
	}
}
