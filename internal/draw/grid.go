package draw

import "image"

// A grid is a small set of pixels.
type grid struct {
	bounds image.Rectangle
	cells  []bool
}

func newGrid(size image.Point) grid {
	return grid{image.Rectangle{Max: size}, make([]bool, size.X*size.Y)}
}

// at is false beyond the edge.
func (g grid) at(x, y int) bool { return image.Pt(x, y).In(g.bounds) && g.cells[y*g.bounds.Dx()+x] }

func (g grid) set(r image.Rectangle) {
	r = r.Intersect(g.bounds)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			g.cells[y*g.bounds.Dx()+x] = true
		}
	}
}

// near reports whether a pixel of g lies within reach of x, y on both axes.
func (g grid) near(x, y, reach int) bool {
	for dy := -reach; dy <= reach; dy++ {
		for dx := -reach; dx <= reach; dx++ {
			if g.at(x+dx, y+dy) {
				return true
			}
		}
	}
	return false
}
