package workbench

import (
	"fmt"
	"image"
	"testing"
	"time"

	"dorsal/internal/data/sample"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// megapixel returns four smears side by side, cut to 1280 × 820, and their white cells.
func megapixel(seed uint64) (*ops.Image, ops.Mask) {
	photo := ops.NewImage(1280, 820)
	var runs []ops.Run
	for i := range 4 {
		smear := sample.Smear(4*seed + uint64(i))
		corner := image.Pt(i%2*smearSize.X, i/2*smearSize.Y)
		for c, plane := range smear.Paint().Planes() {
			for y := range min(smearSize.Y, photo.H-corner.Y) {
				copy(photo.Planes()[c][(corner.Y+y)*photo.W+corner.X:], plane[y*smearSize.X:][:smearSize.X])
			}
		}
		for _, r := range smear.Mask.Runs {
			if y := r.Y + int32(corner.Y); int(y) < photo.H {
				runs = append(runs, ops.Run{Y: y, X0: r.X0 + int32(corner.X), X1: r.X1 + int32(corner.X)})
			}
		}
	}
	return photo, ops.Merge(photo.Size(), runs)
}

// paintedMegapixels serves five photos with eight strokes on each, and a sixth with none. The search is paused
// while they are painted, and so has not begun. It returns the cells of each photo.
func paintedMegapixels(b *testing.B) (c *client, cells []ops.Mask) {
	smears(b, 0)
	for seed := range uint64(6) {
		photo, mask := megapixel(seed)
		check(imagefile.Write(fmt.Sprint(seed, ".png"), photo))
		cells = append(cells, mask)
	}
	c = serve(b)
	c.do("search", map[string]bool{"paused": true})
	for photo := range 5 {
		for _, stroke := range strokes(cells[photo], 4) {
			c.do(labelsPath(photo), stroke)
		}
	}
	c.awaitScore()
	return c, cells
}

// BenchmarkStroke times a stroke from its request until the new overlay has arrived and is decoded, with five
// photos labelled. The search has finished before each, so the formula is as large as it gets.
func BenchmarkStroke(b *testing.B) {
	c, cells := paintedMegapixels(b)
	c.do("search", map[string]bool{"paused": false})
	more := strokes(cells[0], 16)
	for i := 0; b.Loop(); i++ {
		b.StopTimer()
		before := c.awaitScore().Formula.ID
		b.StartTimer()
		c.do(labelsPath(0), more[i%len(more)])
		state := c.await(func(s stateView) bool { return s.Learning.Formula.ID > before })
		c.picture(fmt.Sprintf("formulas/%d/photos/0/outlines%s", before+1, whole(cells[0].Size())))
		if state.Learning.Photos != 5 {
			b.Fatalf("it learnt from %d photos", state.Learning.Photos)
		}
	}
}

// BenchmarkSearch times the whole search from its start, while a page fetches the overlay of each new formula.
// It also gives the Dice, on the photo with no labels, of the formula that stands after three seconds and at the end.
func BenchmarkSearch(b *testing.B) {
	var early, last float64
	for b.Loop() {
		b.StopTimer()
		c, cells := paintedMegapixels(b)
		overlay := func(formula, photo int) image.Image {
			return c.picture(fmt.Sprintf("formulas/%d/photos/%d/outlines%s", formula, photo, whole(cells[0].Size())))
		}
		var atThree, shown int
		b.StartTimer()
		start := time.Now()
		c.do("search", map[string]bool{"paused": false})
		c.await(func(s stateView) bool {
			if time.Since(start) <= 3*time.Second {
				atThree = s.Learning.Formula.ID
			}
			if s.Learning.Formula.ID != shown {
				shown = s.Learning.Formula.ID
				overlay(shown, 0)
			}
			return s.Learning.Phase == finished
		})
		b.StopTimer()
		early = dice(covered(overlay(atThree, 5)), cells[5])
		last = dice(covered(overlay(shown, 5)), cells[5])
		c.close()
		b.StartTimer()
	}
	b.ReportMetric(early, "Dice-at-3s")
	b.ReportMetric(last, "Dice-at-end")
}
