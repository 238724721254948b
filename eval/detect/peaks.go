package detect

import (
	"cmp"
	"image"
	"iter"
	"math"
	"slices"

	"dorsal/ops"
	"dorsal/ops/focus"
)

// A Map is a program's own values on the cells of one image, before they are stretched.
type Map struct {
	Cells ops.Map
	Frame focus.Frame
	Size  image.Point // of the image
}

// A peak is a local maximum of a map.
type peak struct {
	cell   int
	x, y   float64 // in working pixels from the top left corner, to a fraction of a cell
	height float32
	// prominence is how far the map dips on the way to a higher peak. It is infinite for the highest.
	prominence float32
}

// peaks returns those that reach a floor, the highest first. It finds their topographic prominence
// by union-find: cells join from the highest down, and where two regions meet, the lower one ends.
func (m Map) peaks(floor float32) (peaks []peak) {
	values := m.Cells.Pix
	var order []int32
	for cell, v := range values {
		if v >= floor {
			order = append(order, int32(cell))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(values[b], values[a]), int(a-b)) })
	region := make([]int32, len(values)) // each cell's, counted from 1 in the order of the peaks
	parent := []int32{0}
	find := func(r int32) int32 {
		for ; parent[r] != r; r = parent[r] {
			parent[r] = parent[parent[r]]
		}
		return r
	}
	for _, cell := range order {
		var own int32
		for n := range m.neighbours(int(cell)) {
			other := find(region[n])
			if own == 0 {
				own = other
			} else if other != 0 && other != own {
				lower := max(own, other)
				own = min(own, other)
				parent[lower] = own
				peaks[lower-1].prominence = peaks[lower-1].height - values[cell]
			}
		}
		if own == 0 {
			peaks = append(peaks, m.peakAt(int(cell)))
			own = int32(len(peaks))
			parent = append(parent, own)
		}
		region[cell] = own
	}
	return peaks
}

// neighbours yields the up to eight cells around one.
func (m Map) neighbours(cell int) iter.Seq[int] {
	return func(yield func(int) bool) {
		w, h := m.Cells.W, m.Cells.H
		cx, cy := cell%w, cell/w
		for y := max(cy-1, 0); y <= min(cy+1, h-1); y++ {
			for x := max(cx-1, 0); x <= min(cx+1, w-1); x++ {
				if n := y*w + x; n != cell && !yield(n) {
					return
				}
			}
		}
	}
}

// middle returns the centre of a cell, in working pixels from the top left corner.
func (m Map) middle(cell int) (x, y float64) {
	r := m.Frame.Pixels(cell)
	return float64(r.Min.X+r.Max.X) / 2, float64(r.Min.Y+r.Max.Y) / 2
}

// peakAt places a peak at the top of the parabola through its neighbours, on each axis.
func (m Map) peakAt(cell int) peak {
	w, h, values := m.Cells.W, m.Cells.H, m.Cells.Pix
	p := peak{cell: cell, height: values[cell], prominence: float32(math.Inf(1))}
	shift := func(at, n, step int) float64 {
		if at == 0 || at == n-1 {
			return 0
		}
		before, after := float64(p.height-values[cell-step]), float64(p.height-values[cell+step])
		return ops.Cell / 2 * (before - after) / max(before+after, 1e-30)
	}
	p.x, p.y = m.middle(cell)
	p.x += shift(cell%w, w, 1)
	p.y += shift(cell/w, h, w)
	return p
}

// distinct is non-maximum suppression. It keeps the peaks that have a
// prominence of at least valley, and no higher one within spacing.
func distinct(peaks []peak, spacing, valley float64) (kept []peak) {
	for _, p := range peaks {
		isNear := func(higher peak) bool {
			dx, dy := higher.x-p.x, higher.y-p.y
			return float64(dx*dx)+float64(dy*dy) < spacing*spacing
		}
		if p.prominence > 0 && float64(p.prominence) >= valley && !slices.ContainsFunc(kept, isNear) {
			kept = append(kept, p)
		}
	}
	return kept
}

// onePerPlateau keeps the highest of the peaks that stand on one plateau. Two do if the map reaches a level all
// round the circle that has them as its diameter. That holds within one large object, whatever its size,
// and fails beside the neck between two that touch.
func (m Map) onePerPlateau(peaks []peak, level float32) (kept []peak) {
	for _, p := range peaks {
		sharesPlateau := func(higher peak) bool { return m.circleReaches(p.cell, higher.cell, level) }
		if !slices.ContainsFunc(kept, sharesPlateau) {
			kept = append(kept, p)
		}
	}
	return kept
}

// circleReaches reports whether the map reaches a level on the circle that has two cells as its diameter.
// Parts of the circle beyond the map's edge do not count.
func (m Map) circleReaches(a, b int, level float32) bool {
	w := m.Cells.W
	p, q := image.Pt(a%w, a/w), image.Pt(b%w, b/w)
	span := p.Sub(q)
	diameter := int(math.Sqrt(float64(span.X*span.X + span.Y*span.Y)))
	middle := p.Add(q).Div(2)
	square := image.Rectangle{middle, middle}.Inset(-diameter/2 - 2).Intersect(image.Rect(0, 0, w, m.Cells.H))
	for y := square.Min.Y; y < square.Max.Y; y++ {
		for x := square.Min.X; x < square.Max.X; x++ {
			power := (x-p.X)*(x-q.X) + (y-p.Y)*(y-q.Y) // of the point: its distance² from the centre, less radius²
			if -diameter <= power && power <= 0 && m.Cells.Pix[y*w+x] < level {
				return false
			}
		}
	}
	return true
}
