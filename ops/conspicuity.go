package ops

import "dorsal/ops/kernel"

// The levels of a pyramid count from 1, the map itself.
const (
	CentreLevel = 3 // the finest that centre and surround compare
	CellLevel   = 5 // the grid of cells
	TopLevel    = 9

	// Cell is the side of a cell in working pixels.
	Cell = 1 << (CellLevel - 1)
)

// Reduced returns how many samples are left of n after the given number of pyramid steps.
func Reduced(n, steps int) int { return (n-1)>>steps + 1 }

// A CentreSurround turns level 3 of a visual map's pyramid into a map of cells.
// It serves maps of one size, and is not safe for concurrent use.
type CentreSurround struct {
	levels      [TopLevel + 1]Map
	contrast    [CellLevel + 1]Map // by level
	pairs       []pair
	fade        Map
	competition *Competition
	reduce      *Filter
	scratch     Scratch
}

// A pair compares a centre level with a surround level enlarged to its size.
type pair struct {
	centre, surround int
	widen            across
	widened          Map
	rows             axis
}

// NewCentreSurround prepares for maps whose level 3 is w × h.
func NewCentreSurround(w, h int) *CentreSurround {
	c := &CentreSurround{reduce: Reduce()}
	for level := CentreLevel; level <= TopLevel; level++ {
		c.levels[level] = NewMap(Reduced(w, level-CentreLevel), Reduced(h, level-CentreLevel))
	}
	for centre := CentreLevel; centre <= CellLevel; centre++ {
		fine := c.levels[centre]
		c.contrast[centre] = NewMap(fine.W, fine.H)
		for steps := 3; steps <= 4; steps++ {
			coarse, scale := c.levels[centre+steps], 1/float64(int(1)<<steps)
			c.pairs = append(c.pairs, pair{
				centre, centre + steps,
				linear(coarse.W, fine.W, scale).across(), NewMap(fine.W, coarse.H), linear(coarse.H, fine.H, scale),
			})
		}
	}
	cells := c.levels[CellLevel]
	c.fade, c.competition = NewMap(cells.W, cells.H), NewCompetition(cells.W, cells.H)
	Fade(c.fade)
	return c
}

// Conspicuity sets dst to the stretched sum of the six centre-surround
// differences. With compete, each of them and their sum go through a [Competition].
func (c *CentreSurround) Conspicuity(dst, level3 Map, compete bool) {
	c.levels[CentreLevel] = level3
	for level := CentreLevel; level < TopLevel; level++ {
		c.reduce.Apply(c.levels[level+1], c.levels[level], &c.scratch)
	}
	scale := level3.Magnitude()
	clear(dst.Pix)
	for i := range c.pairs {
		feature := c.difference(&c.pairs[i])
		stretch(feature, feature, scale)
		kernel.Mul(feature.Pix, feature.Pix, c.fade.Pix)
		if compete {
			c.competition.Run(feature)
		}
		kernel.Add(dst.Pix, dst.Pix, feature.Pix)
	}
	if compete {
		c.competition.Run(dst)
	}
	Stretch(dst, dst)
}

// difference returns the distance of centre from surround, reduced to cells.
func (c *CentreSurround) difference(p *pair) Map {
	p.widen.apply(p.widened, c.levels[p.surround])
	centre, contrast := c.levels[p.centre], c.contrast[p.centre]
	for y, b := range p.rows {
		last := len(b.weights) - 1
		kernel.Contrast(contrast.Row(y), centre.Row(y), p.widened.Row(b.first), p.widened.Row(b.first+last), b.weights[last])
	}
	for level := p.centre; level < CellLevel; level++ {
		c.reduce.Apply(c.contrast[level+1], c.contrast[level], &c.scratch)
	}
	return c.contrast[CellLevel]
}
