package plan

import (
	"math/rand/v2"
	"slices"
	"testing"

	"dorsal/lang"
	"dorsal/ops"
	"dorsal/parser"
)

func TestTilesHaveTheBitsOfTheWhole(t *testing.T) {
	source := `I_m (smooth (edges (excess I_r 20) 3) 9) (top-hat (standardise (smooth I_g 5)) 7)
		(standardise (ridges (chance (standardise I_b)) 12)) (distance (> (G2 I_r) 0.48) 6)
		(distance (> (smooth I_r 4) 0.49) 19) (+ (level (smooth I_g 64) 1) (sd I_r) (mean (smooth I_b 16)))
		(resize (resize I_r 30) 301 203) (local-max (level I_r 3) 9) (level I_r 9)
		(let ((score (+ (ridges I_r 1) (pits I_g 1.5) (edges I_b 1) (texture I_s 1))))
		  (+ score (excess score 20) (standardise (local-max score 2))))`
	for _, op := range lang.Operators() {
		if op.Name != "stentiford" { // it is slow, and whole like the others that read all of a map
			source += " " + op.Example
		}
	}
	file, err := parser.Parse("test", source)
	if err != nil {
		t.Fatal(err)
	}
	im := ops.NewImage(301, 203)
	rng := rand.New(rand.NewPCG(1, 1))
	for _, plane := range im.Planes() {
		for i := range plane {
			plane[i] = uint16(rng.Uint32())
		}
	}
	photo := ImageValue(im)
	kept := 0
	for _, expr := range file.Forms {
		n, err := NewLowerer().Lower(&lang.Program{}, expr)
		if err != nil {
			t.Fatal(err)
		}
		if n.Grid(im.Size()).Base != im.Size() {
			continue
		}
		roots := []*Node{atLevel(n, 1)}
		want, err := new(Machine).Collect(t.Context(), Compile(roots, []*Node{Photo()}), []Value{photo})
		if err != nil {
			t.Fatal(err)
		}
		kept += len(NewTiling(roots).kept(im.Size()))
		got := ops.NewMap(im.W, im.H)
		paste := func(tile Tile) { tile.PasteInto(got, 0, 1) }
		if err := (&Machine{Spread: true}).coverInTiles(t.Context(), NewTiling(roots), photo, 50, paste); err != nil {
			t.Fatalf("%s: %v", expr, err)
		}
		if !slices.Equal(got.Pix, want[0].Pix) {
			t.Errorf("%s differs in tiles", expr)
		}
	}
	if kept == 0 {
		t.Error("no map was kept whole")
	}
}
