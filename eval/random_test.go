package eval_test

import (
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/app/builtin"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/parser"
)

// loose is a grammar of scripts that ignores types. Its few names collide all the time.
var loose = map[string]string{
	"F": `(def N E) ~ (def N 2) ~ (defn N () E) ~ (defn N (N) E) ~ (defn N (N :N 2) E E) ~ ` +
		`(model N E) ~ (model N :size 32 :bands (b) E) ~ E ~ E ~ ` +
		`(sets N :from S (EVO :add (N))) ~ (sets N :from S (EFI :add (N))) ~ ` +
		`(ads N :sets S (EVO_C T) (EFI T)) ~ (ads N :sets S (EVO_C T) (EFI CM_C))`,
	"E": `N ~ N ~ N ~ I_m ~ I_m ~ I_r ~ 2 ~ 0 ~ "s" ~ CM_C ~ (N) ~ (N E) ~ (N E) ~ (N E :N E) ~ ` +
		`(+ E E) ~ (G1 E) ~ (blur I_m E) ~ (mean E) ~ (level E 3) ~ ` +
		`(let ((N E)) E) ~ (if E E E) ~ (if 0 L L) ~ (for (N L) E) ~ (nth L 1) ~ (nth E 2) ~ L ~ (print E) ~ (EVO_C E)`,
	"L": `(list) ~ (list E) ~ (list L L) ~ N`,
	"T": `I_m ~ CM_C ~ N ~ (N) ~ (N T) ~ (N T T) ~ (+ T T)`,
	"S": `paper ~ extended ~ N`,
	"N": `a ~ b ~ min ~ stentiford`,
}

var nonterminal = regexp.MustCompile(`\b[FELTSN]\b`)

func generate(rng *rand.Rand, symbol string) string {
	choices := strings.Split(loose[symbol], " ~ ")
	choice := choices[rng.IntN(len(choices))]
	return nonterminal.ReplaceAllStringFunc(choice, func(s string) string { return generate(rng, s) })
}

// TestWhatPassesTheCheckerRuns holds that a checked form never panics and gives a value of
// its type, and that a program, however its names were redefined, is the same once saved.
func TestWhatPassesTheCheckerRuns(t *testing.T) {
	programs := 0
	for seed := range uint64(60) {
		rng, s := rand.New(rand.NewPCG(seed, 0)), builtin.NewSession(io.Discard, io.Discard)
		if err := s.Use(eval.Image{Photo: stream.PhotoOf("black", ops.NewImage(9, 8))}); err != nil {
			t.Fatal(err)
		}
		var history []string
		for range 100 {
			form := generate(rng, "F")
			statements, err := check(s.Interpreter, form)
			if err != nil {
				continue
			}
			history = append(history, form)
			v, err := s.Execute(t.Context(), statements[0])
			if want := statements[0].Type; err == nil && want != lang.NothingType && !v.Type().Fits(want) {
				t.Fatalf("%s\ngives %s, and was checked as %s", history, v.Type(), want)
			}
			if binds := statements[0].Binds; len(binds) > 0 && binds[0].Program != nil {
				programs++
				if p := binds[0].Program; !survivesSaving(p) {
					t.Fatalf("%s\nis changed by saving as\n%s", history, p.Script())
				}
			}
		}
	}
	if programs < 100 {
		t.Errorf("only %d programs passed the checker", programs)
	}
}

func check(in *eval.Interpreter, script string) ([]lang.Statement, error) {
	file, err := parser.Parse("test", script)
	if err != nil {
		return nil, err
	}
	return in.Check(file)
}

func survivesSaving(p *lang.Program) bool {
	statements, err := check(eval.New(eval.Image{}), p.Script())
	if err != nil {
		return false
	}
	again := statements[len(statements)-1].Binds[0].Program
	before, err := plan.NewLowerer().Lower(p, p.Body)
	after, errAgain := plan.NewLowerer().Lower(again, again.Body)
	if err != nil || errAgain != nil {
		return err != nil && errAgain != nil
	}
	return before.Key() == after.Key()
}
