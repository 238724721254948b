package ops

import (
	"math"

	"dorsal/internal/base/intmath"
	"dorsal/internal/base/kernel"
)

// A Competition runs Itti and Koch's iterative normalisation on maps of one size. Its two blurs are
// Gaussians whose taps inside the map are scaled to sum to 1. It is not safe for concurrent use.
//
// It works on a copy with zeros between the rows, so that the near blur can treat it as one long row.
type Competition struct {
	cells, near, far Map // as wide as the stride
	padded           []float32

	blur           pass
	across, down   []int     // the offsets of the taps
	between        []float32 // with rows of zeros above and below
	gain           Map       // a quarter, over the sum of the taps that lie inside
	gather, spread down      // the far blur's two factors down the columns
	wide           across
	gathered, done Map
}

// NewCompetition returns the competition on maps of w × h.
func NewCompetition(w, h int) *Competition {
	longer := float64(max(w, h))
	radius := competitionRadius(0.02 * longer)
	stride := intmath.RoundUp(w+radius, 8)
	c := &Competition{
		near:    NewMap(stride, h),
		far:     NewMap(stride, h),
		gain:    NewMap(stride, h),
		padded:  Aligned(stride*h + 2*intmath.RoundUp(radius, 16)),
		between: Aligned(stride * (h + 2*radius)),
		blur:    smooth(sampledGaussian(-radius, radius+1, 0.02*longer)),
		wide:    bounded(w, 0.25*longer).across(),
	}
	c.cells = Map{stride, h, c.padded[intmath.RoundUp(radius, 16):][:stride*h]}
	for k := range 2*radius + 1 {
		c.across = append(c.across, intmath.RoundUp(radius, 16)-radius+k)
		c.down = append(c.down, k*stride)
	}
	gather, spread := factored(h, 0.25*longer)
	c.gather = gather.down()
	c.spread = spread.down()
	c.gathered = NewMap(w, len(gather))
	c.done = NewMap(w, len(gather))

	fill(c.far.Pix, kernel.Limit) // which keeps the gaps between the rows at zero
	for y := range h {
		fill(c.cells.Row(y)[:w], 1)
	}
	c.blurNear()
	for y := range h {
		for x, inside := range c.near.Row(y)[:w] {
			c.gain.Row(y)[x] = 0.25 / inside
		}
	}
	return c
}

// competitionRadius returns the half-width of the competition's blurs.
func competitionRadius(sigma float64) int { return int(math.Ceil(3 * sigma)) }

// Run changes a by three rounds of a ← max(0, a + 0.25·near(a) − 2.25·far(a) − 0.02·max a),
// in which near cells excite each other and far ones inhibit.
func (c *Competition) Run(a Map) {
	copyRows(c.cells, a)
	c.rounds(a)
	copyRows(a, c.cells)
}

// rounds runs on the cells in place. The first takes its maximum from initial,
// as a negative one would be lost among the gaps.
func (c *Competition) rounds(initial Map) {
	for range 3 {
		lo, hi := initial.Range()
		if lo == 0 && hi == 0 {
			return
		}
		c.blurNear()
		c.gather.apply(c.gathered, c.cells)
		c.wide.apply(c.done, c.gathered)
		c.spread.apply(c.far, c.done)
		kernel.Compete(c.cells.Pix, c.cells.Pix, c.gain.Pix, c.near.Pix, c.far.Pix, float32(0.02*hi))
		initial = c.cells
	}
}

// copyRows copies the columns that both maps have.
func copyRows(dst, src Map) {
	for y := range dst.H {
		copy(dst.Row(y), src.Row(y))
	}
}

func (c *Competition) blurNear() {
	c.blur.kernel(c.between[c.down[len(c.down)/2]:][:len(c.cells.Pix)], c.padded, c.across, c.blur.weights)
	c.blur.kernel(c.near.Pix, c.between, c.down, c.blur.weights)
}
