package scorecard

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"dorsal/internal/data/dataset"
	"dorsal/internal/formula"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

func diceOnNewPhotos(t *testing.T, p *lang.Program) float64 {
	t.Helper()
	if err := p.Check(); err != nil {
		t.Fatalf("%v in\n%s", err, p.Script())
	}
	return must(scorerOf(cellsOf(2, 6)).Score(t.Context(), score.All, p))[0].Dice
}

func improveToTheEnd(t *testing.T, l *Live, generations int) (p *lang.Program) {
	for more := true; more; {
		var err error
		p, more, err = l.Improve(t.Context(), generations)
		if err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func TestALiveSearchFollowsItsLabels(t *testing.T) {
	t.Parallel()
	var l Live
	first := must(l.Relabel(t.Context(), outlinerConfig(strokesOf(cellsOf(1, 1)))))
	if classes := first.Classes(); len(classes) != 1 || classes[0].Name != "red" {
		t.Errorf("the first photo gives the classes %+v", classes)
	}
	improveToTheEnd(t, &l, 2)
	p := must(l.Relabel(t.Context(), outlinerConfig(strokesOf(cellsOf(1, 5)))))
	if dice := diceOnNewPhotos(t, p); dice < 0.85 {
		t.Errorf("with a new class, and no search: Dice %.3f of\n%s", dice, p.Script())
	}
	p = improveToTheEnd(t, &l, 3)
	if dice := diceOnNewPhotos(t, p); dice < 0.9 {
		t.Errorf("after a search: Dice %.3f", dice)
	}
	if dice := must(l.CrossValidate(t.Context(), p)); dice < 0.9 || dice > 1 {
		t.Errorf("cross-validated: Dice %.3f", dice)
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := l.Relabel(ended, outlinerConfig(cellsOf(1, 4))); err == nil {
		t.Error("an ended context gave a program")
	}
	if again := improveToTheEnd(t, &l, 3); again.Script() != p.Script() {
		t.Errorf("stopping changed the program to\n%s", again.Script())
	}
}

func TestALiveSearchKeepsAnEdit(t *testing.T) {
	t.Parallel()
	var l Live
	c := outlinerConfig(strokesOf(cellsOf(1, 5)))
	p := must(l.Relabel(t.Context(), c))
	good := must(l.CrossValidate(t.Context(), p))
	term := lang.Call("*", lang.Num(1), lang.Call("smooth", lang.Sym("I_int"), lang.Num(29)))
	edited := formula.WithTree(p, "EFI_red", lang.Call("chance", lang.Call("+", lang.Num(0), term)))
	if poor := must(l.CrossValidate(t.Context(), edited)); poor > good-0.1 {
		t.Errorf("a useless term scores %.3f, against %.3f", poor, good)
	}
	edited.ClassOf("EFI_red").LeastArea = 77
	l.Adopt(edited)
	refitted := must(l.Relabel(t.Context(), c))
	if terms := formula.Read(refitted, refitted.Tree("EFI_red")).Terms; len(terms) != 1 ||
		!strings.Contains(refitted.Script(), "(smooth I_int 29)") {
		t.Errorf("new labels changed the edit to\n%s", refitted.Script())
	}
	p = improveToTheEnd(t, &l, 3)
	if dice := diceOnNewPhotos(t, p); dice < 0.9 || p.ClassOf("EFI_red").LeastArea != 77 {
		t.Errorf("going on from the edit: Dice %.3f of\n%s", dice, p.Script())
	}
}

func TestALiveSearchGoesOnFromAProgramWithDrafts(t *testing.T) {
	t.Parallel()
	var l Live
	c := outlinerConfig(cellsOf(1, 4))
	must(l.Relabel(t.Context(), c))
	l.Adopt(improveToTheEnd(t, &l, stageGenerations+1))
	if dice := diceOnNewPhotos(t, must(l.Relabel(t.Context(), c))); dice < 0.95 {
		t.Errorf("refitted: Dice %.3f", dice)
	}
	if dice := diceOnNewPhotos(t, improveToTheEnd(t, &l, 1)); dice < 0.95 {
		t.Errorf("a generation later: Dice %.3f", dice)
	}
}

func TestALiveSearchAsksForGround(t *testing.T) {
	items := cellsOf(1, 1)
	items[0].Ignore = items[0].Mask.Complement()
	items[0].Objects = slices.DeleteFunc(items[0].Objects, func(o dataset.Object) bool { return o.Class != "red" })
	var l Live
	if _, err := l.Relabel(t.Context(), outlinerConfig(items)); !errors.Is(err, ErrNoGround) {
		t.Errorf("got %v", err)
	}
}
