package action

import (
	"path/filepath"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/memory"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// parents holds two of each kind of program. They are small, so that they run quickly.
const parents = `
(ads paper :size 64 (EVO_O (D_x I_m)) (EVO_C I_m) (EFI (|-| (D_x CM_C) (D_y CM_O))) :gain 1 :bias 0)
(ads colour :size 64 (EVO_C (sq I_y)) (EFI (+ CM_C CM_Int)))
; training: 0.00 false looks
(ads card :sets extended :size 64
  (EVO_a (edges I_m 8)) (EVO_b (sq EVO_a))
  (EFI (+
    ; +6 where b is high (0 to 1). Worth 49%.
    (* 6 (ramp VM_b 0 1)) (* 2 CS_a)))
  :gain 1 :bias 0)
(ads other :sets extended :size 64 (EVO_c I_y) (EVO_a (G1 EVO_c))
  (EFI (+
    ; +1 times c. Worth 9%.
    (* 1 VM_c) VM_a)))
(ads staged :sets extended :size 64
  (EVO_a (smooth I_m 8)) (EFI_draft (chance (* 4 EVO_a))) (EFI_cores (sq EFI_draft))
  (EFI_can :class "can" :cores EFI_cores (chance (+ -2 (* 3 (blur EFI_draft 2))))))
(ads plain :sets extended :size 64 (EVO_y (sq I_y)) (EFI_can :class "can" (chance (- EVO_y 0.5))))
(def sigma 2)
(defn rough (m) (abs (- m (G2 m))))
(model levels :size 64 (+ (level (rough I_m) 3) (blur (level I_y 3) sigma)))
(model lets :size 64 (let ((a (resize I_r 20)) (b (sq a))) (* a b)))
`

func loadParents(t testing.TB) []*lang.Program {
	t.Helper()
	path := filepath.Join(t.TempDir(), "parents.dorsal")
	if err := fileio.Write(path, fileio.String(parents)); err != nil {
		t.Fatal(err)
	}
	programs, err := eval.Programs(path)
	if err != nil {
		t.Fatal(err)
	}
	return programs
}

func TestEveryChildIsNewRunsAndClaimsNothing(t *testing.T) {
	im, _ := SamplePhoto(1).Load()
	photo := stream.PhotoOf("small", im.Resize(64, 48))
	programs := loadParents(t)
	for i, parent := range programs {
		mate := programs[i^1]
		for seed := range uint64(12) {
			v := Variation{Seed: seed, Levels: 4, Chromosome: seed%6 == 0}
			breed := func() (*lang.Program, error) { return v.Mutate(parent) }
			if seed%2 == 1 {
				breed = func() (*lang.Program, error) { return v.Cross(parent, mate) }
			}
			child, err := breed()
			if err != nil {
				t.Fatalf("%s, seed %d: %v", parent.Name, seed, err)
			}
			script := child.Script()
			if again, _ := breed(); again.Script() != script || hasOnlyTreesOf(child.Effective(), parent) {
				t.Errorf("seed %d gives another child the second time, or only the parent:\n%s", seed, script)
			}
			for _, stale := range []string{":gain", "Worth", "training:"} {
				if strings.Contains(script, stale) {
					t.Errorf("the child still has %s:\n%s", stale, script)
				}
			}
			if err := saveAndRun(t, child, photo); err != nil {
				t.Errorf("%v\n%s", err, script)
			}
		}
	}
}

func saveAndRun(t *testing.T, p *lang.Program, photo stream.Photo) error {
	path := filepath.Join(t.TempDir(), "child.dorsal")
	if err := SaveProgram(path, p); err != nil {
		return err
	}
	loaded, err := eval.LoadProgram(path)
	if err != nil {
		return err
	}
	compiled, err := stream.Compile(loaded)
	if err == nil {
		_, err = compiled.Attend(t.Context(), photo)
	}
	return err
}

func TestGraftingASubtreeInItsOwnPlaceChangesNothing(t *testing.T) {
	for _, p := range loadParents(t) {
		for i, tree := range Subtrees(p) {
			same, err := Edit{Program: p, New: tree}.Graft(Position{Number: i + 1})
			if err != nil || same.Digest() != p.Digest() {
				t.Errorf("%s changes with its subtree %d, %s (%v)", p.Name, i+1, tree, err)
			}
		}
	}
}

func ablate(t testing.TB, p *lang.Program, photos int) *Table {
	t.Helper()
	set, err := Scenes(t.Context(), OneRed, photos, 1)
	if err != nil {
		t.Fatal(err)
	}
	env := Env{Resources: stream.Resources{Memory: memory.Default()}}
	table, err := Ablate(t.Context(), env, AblateRequest{Program: p, Data: Data{Set: set}})
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestEverySubtreeCanBeKnockedOut(t *testing.T) {
	for _, p := range loadParents(t) {
		if got, want := len(ablate(t, p, 1).Rows), 1+len(Subtrees(p)); got != want {
			t.Errorf("%s has %d rows, want %d", p.Name, got, want)
		}
	}
}

func TestAKnockoutScoresAsTheProgramWithoutThatBranch(t *testing.T) {
	whole, _ := eval.LoadProgram("ADS_C14")
	rest := eval.Tree{Node: lang.Call("abs", lang.Call("D_y", lang.Sym("CM_O")))}
	byHand, err := Edit{Program: whole, New: rest}.Graft(Position{Tree: lang.EFI})
	if err != nil {
		t.Fatal(err)
	}
	table := ablate(t, whole, 3)
	want, err := score.Programs(t.Context(), table.set, stream.Resources{Memory: memory.Default()}, whole, byHand)
	if err != nil {
		t.Fatal(err)
	}
	const withoutColour = 3
	if got := table.Rows[0]; got.Fitness != want[0].Fitness || got.FalseDetections != 0 {
		t.Errorf("the whole program has the fitness %v, want %v, and %v false looks",
			got.Fitness, want[0].Fitness, got.FalseDetections)
	}
	if got := table.Rows[withoutColour]; got.Tree != "EVO_C" || got.Fitness != want[1].Fitness {
		t.Errorf("without %s the fitness is %v, want %v", got.Tree, got.Fitness, want[1].Fitness)
	}
}

func BenchmarkAblate(b *testing.B) {
	p, _ := eval.LoadProgram("ADS_TS23")
	for b.Loop() {
		ablate(b, p, 20)
	}
}
