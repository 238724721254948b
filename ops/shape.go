package ops

import "math"

// A Shape holds the measurements of a mask, in pixels, whose centres are whole numbers.
type Shape struct {
	Area         int
	X, Y         float64 // the centroid
	Perimeter    float64
	Major, Minor float64 // the axes of the ellipse with the same second moments
}

// Shape measures a mask that is not empty.
func (m Mask) Shape() Shape {
	s := Shape{Area: m.Area()}
	area := float64(s.Area)
	s.X, s.Y = m.Centroid()
	var xx, yy, xy float64
	for _, r := range m.Runs {
		n := float64(r.X1 - r.X0)
		dx := float64(float64(r.X0+r.X1-1)/2) - s.X
		dy := float64(r.Y) - s.Y
		xx += float64(n * (float64(dx*dx) + (float64(n*n)-1)/12))
		yy += float64(n * dy * dy)
		xy += float64(n * dx * dy)
	}
	spread := math.Hypot(xx-yy, 2*xy)
	s.Major = math.Sqrt(8 * (xx + yy + spread) / area)
	s.Minor = math.Sqrt(8 * max(xx+yy-spread, 0) / area)
	s.Perimeter = m.perimeter(s.Area)
	return s
}

// Centroid returns the mean place of the pixels of a mask that is not empty.
func (m Mask) Centroid() (x, y float64) {
	var area, twiceX, sumY int64
	for _, r := range m.Runs {
		length := int64(r.X1 - r.X0)
		area += length
		twiceX += length * int64(r.X0+r.X1-1)
		sumY += length * int64(r.Y)
	}
	return float64(twiceX) / float64(2*area), float64(sumY) / float64(area)
}

// perimeter is Crofton's formula in four directions: from how often the rows, columns and diagonals cross the edge.
func (m Mask) perimeter(area int) float64 {
	across := len(m.Runs)
	down := area - m.overlapBelow(0)
	diagonal := 2*area - m.overlapBelow(-1) - m.overlapBelow(1)
	return math.Pi / 4 * (float64(across+down) + float64(diagonal)/math.Sqrt2)
}

// overlapBelow counts the target pixels that have another one row down and dx to the right.
func (m Mask) overlapBelow(dx int32) (count int) {
	for i, r := range m.Runs {
		moved := Run{r.Y + 1, r.X0 + dx, r.X1 + dx}
		first, end := Crossing(m.Runs[i:], moved)
		for _, below := range m.Runs[i+first : i+end] {
			count += moved.Overlap(below)
		}
	}
	return count
}

// Overlap returns how many pixels two runs of one row share.
func (r Run) Overlap(other Run) int { return int(max(min(r.X1, other.X1)-max(r.X0, other.X0), 0)) }

// MeanOver returns the mean of a plane of the mask's size, over a target that is not empty.
func MeanOver(m Mask, plane []uint16) float64 {
	var sum uint64
	for _, r := range m.Runs {
		for _, v := range plane[int(r.Y)*m.W:][r.X0:r.X1] {
			sum += uint64(v)
		}
	}
	return float64(sum) / float64(m.Area())
}
