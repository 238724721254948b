package focus

import (
	"cmp"
	"image"
	"math"
	"slices"

	"dorsal/ops"
)

// A Peak is a summit of a map of cells.
type Peak struct {
	Cell   int
	X, Y   float64 // in working pixels from the top left corner, to a fraction of a cell
	Height float32
	// Prominence is how far the map dips on the way to a higher peak. It is infinite for the highest.
	Prominence float32
}

// Peaks returns the summits of a map that reach a floor, the highest first.
func (f Frame) Peaks(m ops.Map, floor float32) (peaks []Peak) {
	var order []int32
	for cell, v := range m.Pix {
		if v >= floor {
			order = append(order, int32(cell))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(m.Pix[b], m.Pix[a]), int(a-b)) })
	// The map is flooded from the top down. Where two islands meet, the lower one's peak learns its prominence.
	island, joined := make([]int32, len(m.Pix)), []int32{0} // peaks count from 1
	find := func(peak int32) int32 {
		for ; joined[peak] != peak; peak = joined[peak] {
			joined[peak] = joined[joined[peak]]
		}
		return peak
	}
	for _, cell := range order {
		var own int32
		for n := range neighbours(m, int(cell)) {
			if other := find(island[n]); own == 0 {
				own = other
			} else if other != 0 && other != own {
				lower := max(own, other)
				own = min(own, other)
				joined[lower], peaks[lower-1].Prominence = own, peaks[lower-1].Height-m.Pix[cell]
			}
		}
		if own == 0 {
			peaks = append(peaks, f.peakAt(m, int(cell)))
			own = int32(len(peaks))
			joined = append(joined, own)
		}
		island[cell] = own
	}
	return peaks
}

// neighbours yields the up to eight cells around one.
func neighbours(m ops.Map, cell int) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		cx, cy := cell%m.W, cell/m.W
		for y := max(cy-1, 0); y <= min(cy+1, m.H-1); y++ {
			for x := max(cx-1, 0); x <= min(cx+1, m.W-1); x++ {
				if n := y*m.W + x; n != cell && !yield(n) {
					return
				}
			}
		}
	}
}

// middle returns the centre of a cell, in working pixels from the top left corner.
func (f Frame) middle(cell int) (x, y float64) {
	r := f.Pixels(cell)
	return float64(r.Min.X+r.Max.X) / 2, float64(r.Min.Y+r.Max.Y) / 2
}

// peakAt places a peak at the top of the parabola through its neighbours, on each axis.
func (f Frame) peakAt(m ops.Map, cell int) Peak {
	p := Peak{Cell: cell, Height: m.Pix[cell], Prominence: float32(math.Inf(1))}
	shift := func(at, n, step int) float64 {
		if at == 0 || at == n-1 {
			return 0
		}
		before, after := float64(p.Height-m.Pix[cell-step]), float64(p.Height-m.Pix[cell+step])
		return ops.Cell / 2 * (before - after) / max(before+after, 1e-30)
	}
	p.X, p.Y = f.middle(cell)
	p.X, p.Y = p.X+shift(cell%m.W, m.W, 1), p.Y+shift(cell/m.W, m.H, m.W)
	return p
}

func (p Peak) squareDistance(x, y float64) float64 {
	return float64((p.X-x)*(p.X-x)) + float64((p.Y-y)*(p.Y-y))
}

// Distinct keeps the peaks that stand for objects of their own: those with a dip
// of at least valley on the way to a higher one, and no higher one within spacing.
func Distinct(peaks []Peak, spacing, valley float64) (kept []Peak) {
	for _, p := range peaks {
		if p.Prominence > 0 && float64(p.Prominence) >= valley &&
			!slices.ContainsFunc(kept, func(higher Peak) bool { return higher.squareDistance(p.X, p.Y) < spacing*spacing }) {
			kept = append(kept, p)
		}
	}
	return kept
}

// An Outline is where an object lies.
type Outline struct {
	X0, Y0, X1, Y1 float64 // in working pixels from the top left corner
	Cells          []int
}

// Outlines grows each peak's object over the cells that are less than extent below it, are above lowest,
// and that no other reaches first. An edge lies where the map, taken as linear between cells, crosses that level.
func (f Frame) Outlines(m ops.Map, peaks []Peak, extent, lowest float64) []Outline {
	outlines, owner := make([]Outline, len(peaks)), make([]int32, len(m.Pix))
	var queue []int
	for i, p := range peaks {
		outlines[i], owner[p.Cell] = Outline{X0: p.X, Y0: p.Y, X1: p.X, Y1: p.Y}, int32(i+1)
		queue = append(queue, p.Cell)
	}
	for next := 0; next < len(queue); next++ {
		cell := queue[next]
		o, level := &outlines[owner[cell]-1], max(float64(peaks[owner[cell]-1].Height)-extent, lowest)
		o.Cells = append(o.Cells, cell)
		x, y := f.middle(cell)
		for _, step := range [...]image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			reach := 0.5 // of the way to the next cell
			if to := image.Pt(cell%m.W, cell/m.W).Add(step); to.In(image.Rect(0, 0, m.W, m.H)) {
				n := to.Y*m.W + to.X
				if here, there := float64(m.Pix[cell]), float64(m.Pix[n]); there <= level {
					reach = (here - level) / max(here-there, 1e-30)
				} else if owner[n] == 0 {
					owner[n], queue = owner[cell], append(queue, n)
				}
			}
			edgeX, edgeY := x+float64(reach*float64(ops.Cell*step.X)), y+float64(reach*float64(ops.Cell*step.Y))
			o.X0, o.Y0, o.X1, o.Y1 = min(o.X0, edgeX), min(o.Y0, edgeY), max(o.X1, edgeX), max(o.Y1, edgeY)
		}
	}
	return outlines
}
