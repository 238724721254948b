package lang_test

import (
	"slices"
	"strings"
	"testing"

	"dorsal/lang"
)

const cells = `(ads cells :sets extended :size own
  (EVO_green (smooth I_g 2))
  (EVO_green_edges (edges EVO_green 4))
  (EFI_draft (+ -3 (* 5 (ramp EVO_green 0.4 0.2))))
  (EVO_around (smooth EFI_draft 8))
  (EFI_cores (chance (distance (chance EFI_draft) 9)))
  (EFI_nucleus :class "nucleus" :number 7 :cores EFI_cores :least-area 20 :holes fill
    :threshold 0.6
    (chance (+ -2.5 (* 4 (ramp EVO_around -1 2) (ramp VM_green_edges 0 0.1)))))
  (EFI_rim :class "rim" I_r))
`

func TestAnOutlinerIsSavedAsWrittenWithoutItsUnusedTrees(t *testing.T) {
	spare := strings.Replace(cells, "  (EFI_rim", "  (EFI_spare I_b)\n  (EVO_spare EFI_spare)\n  (EFI_rim", 1)
	p := declare(t, lang.NewScope(nil, nil), spare).Program
	if got := p.Script(); got != cells {
		t.Errorf("saved as\n%s", got)
	}
	want := []lang.Class{
		{Name: "nucleus", Number: 7, Cores: "EFI_cores", LeastArea: 20, FillHoles: true, Threshold: 0.6},
		{Name: "rim", Number: 2},
	}
	if !slices.Equal(p.Classes(), want) {
		t.Errorf("its classes are %v", p.Classes())
	}
	if _, inputs := p.Step(lang.Sym("EFI_draft")); len(inputs) != 1 || inputs[0] != p.Tree("EFI_draft") {
		t.Errorf("EFI_draft flows from %v", inputs)
	}
}

func TestADigestFollowsTheTreesThatATreeNames(t *testing.T) {
	digest := func(band string) string {
		script := "(ads p :sets extended (EVO_a " + band + ") (EVO_b (G1 EVO_a)) (EFI VM_b))"
		return declare(t, lang.NewScope(nil, nil), script).Program.Digest()
	}
	if digest("I_r") == digest("I_g") {
		t.Error("the digest misses a change in EVO_a")
	}
}

func TestDefinitionsKeepTheNamesOfTreesAndNewOperators(t *testing.T) {
	const script = `(def EVO_a 3) (defn EFI_x (m) (G1 m)) (defn distance (a b) (|-| a b))
		(ads p :sets extended :bands (EFI_y texture) (EVO_a I_r) (EVO_b (* EVO_a EFI_y texture)) (EFI VM_b))`
	p := declare(t, lang.NewScope(nil, nil), script).Program
	if !strings.Contains(p.Script(), "(def EVO_a 3)") {
		t.Errorf("saved as\n%s", p.Script())
	}
}

func TestMistakesInOutliners(t *testing.T) {
	for trees, want := range map[string]string{
		`(EFI_a I_r)`:                                             "p needs a tree with a :class",
		`(EFI_a :class "a" I_r) (EFI VM_Int)`:                     "p has both an EFI and EFI_ trees",
		`(EFI_a :class "a" EFI_b) (EFI_b I_r)`:                    "and EFI_b is not one",
		`(EFI_a :class "a" EFI_a)`:                                "EFI_a can use only the trees before it",
		`(EFI_a :class "a" VM_b) (EVO_b EFI_a)`:                   "and EVO_b is not one",
		`(EFI_a :class "a" :cores EFI_a I_r)`:                     ":cores takes the name of an earlier tree",
		`(EFI_a :least-area 3 I_r)`:                               ":least-area is for a tree that has a :class",
		`(EFI_a :class "" I_r)`:                                   "a class needs a name",
		`(EFI_a :class "a" :number 256 I_r)`:                      "a whole number from 1 to 255",
		`(EFI_a :class "a" :holes "some" I_r)`:                    "keep or fill",
		`(EFI_a :class "a" 0.5)`:                                  "EFI_a must give a map",
		`(EFI_a :class "a")`:                                      "EFI_a needs 1 argument",
		`(EFI_a :class "a" I_r) (EFI_b :class "a" I_g)`:           `two trees for the class "a"`,
		`(EFI_a :class "a" (resize I_r 9))`:                       "resize is not allowed in EFI_a",
		`:threshold 0.5 (EFI_a :class "a" I_r)`:                   "takes no calibration",
		`(EVO_a I_r) (EFI EVO_a)`:                                 "write VM_a",
		`(EFI_a :class "a" :number 2 I_r) (EFI_b :class "b" I_g)`: "both have the number 2",
	} {
		_, err := lang.Check(parse(t, "(ads p :sets extended "+trees+")").Forms, lang.NewScope(nil, nil), nil)
		if err == nil || !strings.Contains(err.Error(), want) || len(unjoin(err)) != 1 {
			t.Errorf("%s: got %v, want %q alone", trees, err, want)
		}
	}
}
