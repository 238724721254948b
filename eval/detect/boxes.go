package detect

import (
	"image"

	"dorsal/ops"
)

// A box is where an object lies, in working pixels from the top left corner.
type box struct{ x0, y0, x1, y1 float64 }

func (b *box) include(x, y float64) {
	b.x0, b.y0 = min(b.x0, x), min(b.y0, y)
	b.x1, b.y1 = max(b.x1, x), max(b.y1, y)
}

// boxes is seeded region growing. Each peak takes the cells that are less than extent below it, are above lowest,
// and that no other reaches first. An edge lies where the map, taken as linear between cells, crosses that level.
func (m Map) boxes(peaks []peak, extent, lowest float64) []box {
	w, values := m.Cells.W, m.Cells.Pix
	grid := image.Rect(0, 0, w, m.Cells.H)
	boxes := make([]box, len(peaks))
	owner := make([]int32, len(values)) // each cell's peak, counted from 1
	var queue []int
	for i, p := range peaks {
		boxes[i] = box{p.x, p.y, p.x, p.y}
		owner[p.cell] = int32(i + 1)
		queue = append(queue, p.cell)
	}
	for next := 0; next < len(queue); next++ {
		cell := queue[next]
		i := owner[cell] - 1
		level := max(float64(peaks[i].height)-extent, lowest)
		x, y := m.middle(cell)
		for _, step := range [...]image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			reach := 0.5 // of the way to the next cell
			if to := image.Pt(cell%w, cell/w).Add(step); to.In(grid) {
				n := to.Y*w + to.X
				if here, there := float64(values[cell]), float64(values[n]); there <= level {
					reach = (here - level) / max(here-there, 1e-30)
				} else if owner[n] == 0 {
					owner[n] = owner[cell]
					queue = append(queue, n)
				}
			}
			boxes[i].include(x+float64(reach*float64(ops.Cell*step.X)), y+float64(reach*float64(ops.Cell*step.Y)))
		}
	}
	return boxes
}
