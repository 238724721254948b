package detect_test

import (
	"strings"
	"testing"

	"dorsal/eval/detect"
	"dorsal/lang"
	"dorsal/parser"
)

func load(t *testing.T, script string) *lang.Program {
	t.Helper()
	file, err := parser.Parse("", script)
	if err != nil {
		t.Fatal(err)
	}
	statements, err := lang.Check(file.Forms, lang.NewScope(nil, nil), nil)
	if err != nil {
		t.Fatal(err)
	}
	return statements[len(statements)-1].Binds[0].Program
}

// The digest in this script stands for those that users hold. Never change it.
const fitted = `
(def radius 3)
(defn redness (other) (let ((red I_r)) (- red other)))
(sets mine :from extended (EVO :add redness))
(ads finder :sets mine :gain 2 :bias -1 :threshold 0.4 :fitted "9f7c944c"
  (EVO_a (dilate (redness I_g) radius))
  (EVO_b I_s)
  (EFI (+ (* 1.5 VM_a) (* -2 VM_b))))`

func TestAnEditedFormulaMakesItsCalibrationStale(t *testing.T) {
	for _, c := range []struct {
		want  string // in the error
		edits []string
	}{
		{"", nil},
		{"", []string{"finder", "seeker", "_a", "_red", "redness", "blush", "other", "x", "radius", "r", "red ", "y "}},
		{"", []string{"1.5", "1.50", "\n", " ; a note\n\n"}},
		{"", []string{"0.4", "0.9 :spacing 30", ":bias -1", ":bias -2"}},
		{"", []string{"(* 1.5 VM_a) (* -2 VM_b)", "(* -2 VM_b) (* 1.5 VM_a)"}},
		{"", []string{"(EVO_b I_s)", "(EVO_b I_s) (EVO_unused I_h)"}},
		{"", []string{`:fitted "9f7c944c"`, "", "1.5", "7"}},
		{"stale", []string{"1.5", "1.6"}},
		{"stale", []string{"(* -2 VM_b)", "0"}},
		{"stale", []string{"I_s", "I_v"}},
		{"stale", []string{"VM_b", "CM_b"}},
		{"stale", []string{"EVO_a", "EVO_b", "EVO_b", "EVO_a"}},
		{"stale", []string{"red other", "other red"}},
		{"stale", []string{"radius 3", "radius 5"}},
		{"stale", []string{":gain", ":size 320 :gain"}},
		{"stale", []string{":gain", `:range "0:4095" :gain`}},
		{"no :gain", []string{":gain 2", ""}},
		{"no :gain", []string{":gain 2 :bias -1", "", `:fitted "9f7c944c"`, ""}},
	} {
		p := load(t, strings.NewReplacer(c.edits...).Replace(fitted))
		for _, p := range []*lang.Program{p, load(t, p.Script())} {
			err := detect.Check(p)
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("after the edits %q: got %v, want %q; the digest is %s", c.edits, err, c.want, p.Digest())
			}
		}
	}
}
