// Package focus turns a saliency map into a scan path, and tells whether it finds a target.
package focus

import (
	"image"

	"dorsal/internal/base/intmath"
	"dorsal/ops"
)

// A Frame is the size of a working image, over which lies the grid of cells.
// A cell is named by its index in a map of that grid.
type Frame struct{ W, H int }

// Columns returns the width of the grid of cells.
func (f Frame) Columns() int { return ops.Reduced(f.W, ops.CellLevel-1) }

// Rows returns the height of the grid of cells.
func (f Frame) Rows() int { return ops.Reduced(f.H, ops.CellLevel-1) }

// Radius returns that of the disk focus, in working pixels: a twelfth of the shorter side.
func (f Frame) Radius() float64 {
	const least = 12 // just over half a cell's diagonal, so that the disk holds its own cell
	return max(float64(min(f.W, f.H))/12, least)
}

// centre returns the middle of cell j on an axis of n pixels.
func centre(j, n int) float64 { return float64(float64(min(2*ops.Cell*j+ops.Cell-1, 2*n-2)) / 2) }

// within reports whether an offset lies in a disk.
func within(radius, dx, dy float64) bool { return float64(dx*dx)+float64(dy*dy) <= radius*radius }

// around returns the cells, ends excluded, among which lie all whose centres
// are within the disk's radius of the given pixels.
func (f Frame) around(pixels image.Rectangle) image.Rectangle {
	r := pixels.Inset(-int(f.Radius()) - 1)
	cells := image.Rect(r.Min.X/ops.Cell, r.Min.Y/ops.Cell, r.Max.X/ops.Cell+1, r.Max.Y/ops.Cell+1)
	return cells.Intersect(image.Rect(0, 0, f.Columns(), f.Rows()))
}

// Pixels returns the working pixels of a cell.
func (f Frame) Pixels(cell int) image.Rectangle {
	corner := image.Pt(cell%f.Columns(), cell/f.Columns()).Mul(ops.Cell)
	return image.Rect(corner.X, corner.Y, min(corner.X+ops.Cell, f.W), min(corner.Y+ops.Cell, f.H))
}

func (f Frame) area(cell int) int { return f.Pixels(cell).Dx() * f.Pixels(cell).Dy() }

// Point returns the centre of a cell in an image of the given size, whose pixel centres are whole numbers.
func (f Frame) Point(cell int, size image.Point) (x, y float64) {
	place := func(corner, working, own int) float64 {
		return min(max(float64((corner+ops.Cell/2)*own)/float64(working)-0.5, 0), float64(own-1))
	}
	corner := f.Pixels(cell).Min
	return place(corner.X, f.W, size.X), place(corner.Y, f.H, size.Y)
}

// Box returns the pixels that a cell touches in an image of the given size.
func (f Frame) Box(cell int, size image.Point) image.Rectangle {
	r := f.Pixels(cell)
	right, bottom := intmath.CeilDiv(r.Max.X*size.X, f.W), intmath.CeilDiv(r.Max.Y*size.Y, f.H)
	return image.Rect(r.Min.X*size.X/f.W, r.Min.Y*size.Y/f.H, right, bottom)
}
