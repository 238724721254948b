package draw

import (
	"image"
	"math/rand/v2"
	"testing"
)

// tangle returns the last of some panels, each of a colour of its own, that all lead to it.
func tangle(count int, seed uint64) *Panel {
	random := rand.New(rand.NewPCG(seed, 0))
	var all, unused []*Panel
	for i := range count {
		picture := image.NewRGBA(image.Rect(0, 0, 40, 30))
		fill(picture, picture.Rect, colour(i+1))
		p := &Panel{Title: "G1", Note: "0 to 1", Picture: picture}
		taken := min(random.IntN(3), len(unused))
		if i == count-1 {
			taken = len(unused)
		}
		p.Inputs = append(p.Inputs, unused[:taken]...)
		if i > 0 && random.IntN(2) == 0 {
			p.Inputs = append(p.Inputs, all[random.IntN(i)])
		}
		all, unused = append(all, p), append(unused[taken:], p)
	}
	return all[count-1]
}

func TestFlowchartsRunRightWithoutOverlap(t *testing.T) {
	for seed, count := range []int{1, 2, 5, 30, 150} {
		chart := newFlowchart(tangle(count, uint64(seed)))
		panels := 0
		for _, column := range chart.columns {
			for i, n := range column {
				if n.panel != nil {
					panels++
				}
				if box := n.bounds(); box.Min.Y < 0 || box.Max.X > chart.size.X || box.Max.Y > chart.size.Y {
					t.Errorf("%d panels: %v lies outside %v", count, box, chart.size)
				}
				if i > 0 && n.bounds().Min.Y <= column[i-1].bounds().Max.Y {
					t.Errorf("%d panels: %v runs into %v", count, n.bounds(), column[i-1].bounds())
				}
				for _, input := range n.inputs {
					if input.column != n.column-1 {
						t.Errorf("%d panels: an arrow joins columns %d and %d", count, input.column, n.column)
					}
				}
			}
		}
		if panels != count {
			t.Errorf("placed %d panels of %d", panels, count)
		}
	}
}

func TestDiagramDrawsEachPanelOnceAndUnhidden(t *testing.T) {
	const count = 8
	picture := Diagram(tangle(count, 1))
	for i := range count {
		if got := extent(picture, colour(i+1)).Size(); got != PanelBox() {
			t.Errorf("panel %d covers %v", i, got)
		}
	}
}

func TestArgumentsKeepTheirOrder(t *testing.T) {
	band := &Panel{Title: "I_m"}
	first, second := &Panel{Title: "G1", Inputs: []*Panel{band}}, &Panel{Title: "G2", Inputs: []*Panel{band}}
	column := newFlowchart(&Panel{Title: "-", Inputs: []*Panel{first, second}}).columns[1]
	if column[0].panel != first || column[0].y >= column[1].y {
		t.Errorf("%s is on top", column[0].panel.Title)
	}
}
