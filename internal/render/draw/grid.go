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

// removePatch takes out the pixels that are joined to x, y by sides or corners.
func (g grid) removePatch(x, y int) (bounds image.Rectangle, area int) {
	for todo := []image.Point{{x, y}}; len(todo) > 0; {
		p := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if !g.at(p.X, p.Y) {
			continue
		}
		g.cells[p.Y*g.bounds.Dx()+p.X] = false
		bounds = bounds.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
		area = area + 1
		for i := range 9 {
			todo = append(todo, p.Add(image.Pt(i%3-1, i/3-1)))
		}
	}
	return bounds, area
}
