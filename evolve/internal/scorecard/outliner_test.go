package scorecard

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"dorsal/eval/stream"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
)

func maskOf(size image.Point, holds func(x, y int) bool) ops.Mask {
	mask := ops.Mask{W: size.X, H: size.Y}
	row := make([]byte, size.X)
	for y := range size.Y {
		clear(row)
		for x := range row {
			if holds(x, y) {
				row[x] = 1
			}
		}
		mask.AppendRow(y, row)
	}
	return mask
}

// cellsOf returns photos with pairs of touching red discs of the class "red", and lone blue ones.
// A disc darkens towards its rim. Every third photo has no blue disc.
func cellsOf(seed uint64, n int) (items []dataset.Item) {
	rng := rand.New(rand.NewPCG(seed, 2))
	size := image.Pt(width, height)
	for i := range n {
		im := ops.NewImage(width, height)
		for _, plane := range im.Planes() {
			for p := range plane {
				plane[p] = uint16(257 * (60 + rng.IntN(30)))
			}
		}
		var objects []dataset.Object
		draw := func(class, number string, plane []uint16, middle image.Point) {
			const radius = 9
			square := func(x, y int) int { return (x-middle.X)*(x-middle.X) + (y-middle.Y)*(y-middle.Y) }
			mask := maskOf(size, func(x, y int) bool { return square(x, y) <= radius*radius })
			for _, run := range mask.Runs {
				for x := int(run.X0); x < int(run.X1); x++ {
					plane[int(run.Y)*width+x] = uint16(257 * (210 - square(x, int(run.Y))/2 + rng.IntN(30)))
				}
			}
			objects = append(objects, dataset.Object{Class: class, Number: number, Box: mask.Bounds(), Mask: mask})
		}
		for k, place := range rng.Perm(6) {
			middle := image.Pt(12+place%3*52+rng.IntN(8), 20+place/3*60+rng.IntN(20))
			switch {
			case k < 4:
				draw("red", "7", im.R, middle)
				draw("red", "7", im.R, middle.Add(image.Pt(18, rng.IntN(9)-4)))
			case i%3 > 0:
				draw("blue", "3", im.B, middle)
			}
		}
		masks := make([]ops.Mask, len(objects))
		for k, o := range objects {
			masks[k] = o.Mask
		}
		item := dataset.Generated(fmt.Sprint(i), ops.Union(size, masks...), func() *ops.Image { return im })
		item.Objects = objects
		items = append(items, item)
	}
	return items
}

func outlinerConfig(items []dataset.Item) Config {
	c := configOf(items)
	c.Aim = Outline
	c.Input = stream.Input{Size: lang.OwnSize}
	c.Trees = 30
	return c
}

func outlineScores(t *testing.T, s Search, items []dataset.Item) score.Scores {
	p := resultOf(t, s).Program
	if err := p.Check(); err != nil {
		t.Fatalf("%v in\n%s", err, p.Script())
	}
	return must(scorerOf(items).Score(t.Context(), score.All, p))[0]
}

func TestAnOutlinerPartsAndClassifies(t *testing.T) {
	t.Parallel()
	c := outlinerConfig(cellsOf(1, 6))
	s := must(New(t.Context(), c))
	advance(t, s, stageGenerations+1)
	classes := resultOf(t, s).Program.Classes()
	blue, red := classes[0], classes[1]
	if blue.Name != "blue" || blue.Number != 3 || blue.Cores != "" || red.Number != 7 || red.Cores == "" {
		t.Errorf("the classes are %+v", classes)
	}
	if got := outlineScores(t, s, cellsOf(2, 6)); !(got.Dice >= 0.97 && got.ObjectF1 >= 0.97) {
		t.Errorf("on new photos: Dice %.3f, and object F1 %.3f", got.Dice, got.ObjectF1)
	}
	checkResumes(t, c, s)
}

// strokesOf leaves the items labelled only on two rows of every twenty.
func strokesOf(items []dataset.Item) []dataset.Item {
	for i, item := range items {
		painted := maskOf(item.Mask.Size(), func(_, y int) bool { return y%20 < 2 })
		items[i].Ignore = painted.Complement()
		items[i].Mask = item.Mask.Intersect(painted)
		items[i].Objects = nil
		for _, o := range item.Objects {
			if stroke := o.Mask.Intersect(painted); len(stroke.Runs) > 0 {
				o.Mask = stroke
				o.Box = stroke.Bounds()
				items[i].Objects = append(items[i].Objects, o)
			}
		}
	}
	return items
}

func TestAnOutlinerLearnsFromStrokes(t *testing.T) {
	t.Parallel()
	items := strokesOf(cellsOf(1, 3))
	s := must(New(t.Context(), outlinerConfig(items)))
	advance(t, s, 3)
	if classes := resultOf(t, s).Program.Classes(); classes[0].LeastArea == 0 {
		t.Errorf("specks would count as objects: %+v", classes)
	}
	if got := outlineScores(t, s, cellsOf(2, 6)); !(got.Dice >= 0.9) {
		t.Errorf("on new photos: Dice %.3f", got.Dice)
	}
}

func TestAnOutlinerCountsFromBoxesAndDots(t *testing.T) {
	for name, inset := range map[string]int{"boxes": 0, "dots": 9} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			items := cellsOf(1, 6)
			for _, item := range items {
				for k := range item.Objects {
					o := &item.Objects[k]
					o.Box = o.Box.Inset(inset)
					o.Mask = maskOf(item.Mask.Size(), func(x, y int) bool { return image.Pt(x, y).In(o.Box) })
				}
			}
			c := outlinerConfig(items)
			if !CallsForOutliner(c.Train.Set) {
				t.Error("these labels are left to a finder")
			}
			s := must(New(t.Context(), c))
			advance(t, s, stageGenerations+1)
			if got := outlineScores(t, s, cellsOf(2, 6)); !(got.F1 >= 0.95 && got.CountError <= 0.5) {
				t.Errorf("on new photos: %s", got.DescribeDetections())
			}
		})
	}
}

func TestALargeSetKeepsItsRareClassAndItsBudget(t *testing.T) {
	const side, budget = 2000, 3 << 20
	size := image.Pt(side, side)
	var windows []window
	for i := range 10 {
		object := dataset.Object{Class: "common", Box: image.Rect(0, 900, side, 910)}
		if i == 7 {
			object = dataset.Object{Class: "rare", Box: image.Rect(1500, 1700, 1510, 1710)}
		}
		object.Mask = maskOf(size, func(x, y int) bool { return image.Pt(x, y).In(object.Box) })
		item := dataset.Item{Mask: object.Mask, Objects: []dataset.Object{object}}
		windows = append(windows, windowsOf(i, item, labelStyle{}, size)...)
	}
	pixels := 0
	var classes []string
	for _, w := range chooseWindows(windows, budget) {
		pixels += w.box.Dx() * w.box.Dy()
		for _, o := range w.labels.Objects {
			classes = append(classes, o.Class)
		}
	}
	if pixels > budget*11/10 || !slices.Contains(classes, "rare") || !slices.Contains(classes, "common") {
		t.Errorf("%d pixels, with the classes %v", pixels, classes)
	}
}
