package ops

import "dorsal/internal/base/kernel"

// The levels of a pyramid count from 1, the map itself.
const (
	CentreLevel = 3 // the finest that centre and surround compare
	CellLevel   = 5 // the grid of cells
	TopLevel    = 9

	// Cell is the side of a cell in working pixels.
	Cell = 1 << (CellLevel - 1)
)

// A CentreSurround turns level 3 of a visual map's pyramid into a map of cells.
// It serves maps of one size, and is not safe for concurrent use.
type CentreSurround struct {
	levels      [TopLevel + 1]Map
	contrast    []float32 // the rows of one strip
	feature     Map
	total       []float32 // laid out as the competition's cells are
	pairs       []pair
	fade        Map
	competition *Competition
	reducer     Reducer
	scratch     Scratch
}

// A pair compares a centre level with a surround level enlarged to its size.
type pair struct {
	centre, surround int
	widen            across
	widened          Map
	spans            []span
}

// A span is rows of a centre, in one strip, that lie between the same two rows of a surround.
type span struct {
	first        int
	above, below int
	shares       []float32 // of the row below
}

// stripRows is how many rows of a difference are reduced at a time.
const stripRows = 24

// endsStrip reports whether a strip ends before a row, which is where a [Reducer] likes one to.
func endsStrip(y int) bool { return y%stripRows == stripRows-2 }

func spans(rows axis) (all []span) {
	for y, b := range rows {
		last := len(b.weights) - 1
		if n := len(all); n == 0 || endsStrip(y) || all[n-1].above != b.first || all[n-1].below != b.first+last {
			all = append(all, span{first: y, above: b.first, below: b.first + last})
		}
		s := &all[len(all)-1]
		s.shares = append(s.shares, b.weights[last])
	}
	return all
}

// NewCentreSurround prepares for maps whose level 3 is w × h.
func NewCentreSurround(w, h int) *CentreSurround {
	c := &CentreSurround{contrast: Aligned(stripRows * w)}
	for level := CentreLevel; level <= TopLevel; level++ {
		c.levels[level] = NewMap(Reduced(w, level-CentreLevel), Reduced(h, level-CentreLevel))
	}
	for centre := CentreLevel; centre <= CellLevel; centre++ {
		fine := c.levels[centre]
		for steps := 3; steps <= 4; steps++ {
			coarse := c.levels[centre+steps]
			scale := 1 / float64(int(1)<<steps)
			c.pairs = append(c.pairs, pair{
				centre:   centre,
				surround: centre + steps,
				widen:    linear(coarse.W, fine.W, scale).across(),
				widened:  NewMap(fine.W, coarse.H),
				spans:    spans(linear(coarse.H, fine.H, scale)),
			})
		}
	}
	cells := c.levels[CellLevel]
	c.feature = NewMap(cells.W, cells.H)
	c.fade = NewMap(cells.W, cells.H)
	c.competition = NewCompetition(cells.W, cells.H)
	c.total = Aligned(len(c.competition.cells.Pix))
	Fade(c.fade)
	return c
}

// Conspicuity sets dst to the stretched sum of the six centre-surround
// differences. With compete, each of them and their sum go through a [Competition].
func (c *CentreSurround) Conspicuity(dst, level3 Map, compete bool) {
	c.levels[CentreLevel] = level3
	scale := level3.Magnitude() // first, since one straight sweep brings a map into the cache soonest
	for level := CentreLevel; level < TopLevel; level++ {
		c.reducer.Apply(c.levels[level+1], c.levels[level], 1, &c.scratch)
	}
	cells := c.competition.cells
	clear(c.total)
	for i := range c.pairs {
		feature := c.difference(&c.pairs[i])
		lo, hi := feature.Range()
		if isNoise(lo, hi, scale) {
			continue
		}
		kernel.Fade(cells.Pix, feature.Pix, c.fade.Pix, lo, hi-lo, feature.W, feature.H, cells.W)
		if compete {
			c.competition.rounds(cells)
		}
		kernel.Add(c.total, c.total, cells.Pix)
	}
	copy(cells.Pix, c.total)
	if compete {
		c.competition.rounds(cells)
	}
	copyRows(dst, cells)
	Stretch(dst, dst)
}

// difference returns the distance of centre from surround, reduced to cells.
func (c *CentreSurround) difference(p *pair) Map {
	p.widen.apply(p.widened, c.levels[p.surround])
	centre := c.levels[p.centre]
	steps := CellLevel - p.centre
	c.reducer.Start(c.feature, 0, c.feature.H, centre.W, centre.H, steps)
	strip := c.contrast
	if steps == 0 {
		strip = c.feature.Pix
	}
	filled := 0
	for _, s := range p.spans {
		above, below := p.widened.Row(s.above), p.widened.Row(s.below)
		kernel.Contrast(strip[filled:], centre.Pix[s.first*centre.W:], above, below, s.shares, centre.W)
		filled += len(s.shares) * centre.W
		if end := s.first + len(s.shares); steps > 0 && (endsStrip(end) || end == centre.H) {
			c.reducer.Push(strip[:filled], &c.scratch)
			filled = 0
		}
	}
	return c.feature
}
