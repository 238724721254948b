package sample

import (
	"image"
	"math"
)

// A point is a place or a direction. y runs down.
type point struct{ x, y float32 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float32) point { return point{float32(p.x * k), float32(p.y * k)} }
func (p point) dot(q point) float32   { return float32(p.x*q.x) + float32(p.y*q.y) }
func (p point) length() float32       { return sqrt(p.dot(p)) }
func (p point) unit() point           { return p.times(1 / p.length()) }

// A pose places a drawing's own coordinates in the picture.
type pose struct {
	origin point
	axis   point // the direction of the drawing's x axis, of length 1
	scale  float32
}

func upright(x, y, scale float32) pose { return pose{point{x, y}, point{1, 0}, scale} }

// facing returns p with its x axis turned to a direction.
func (p pose) facing(direction point) pose { return pose{p.origin, direction.unit(), p.scale} }

// moved returns p shifted by some pixels.
func (p pose) moved(by point) pose { return pose{p.origin.plus(by), p.axis, p.scale} }

// local returns the centre of a pixel in the drawing's coordinates.
func (p pose) local(x, y int) point {
	d := point{float32(x) + 0.5, float32(y) + 0.5}.minus(p.origin)
	return point{d.dot(p.axis), d.dot(point{-p.axis.y, p.axis.x})}.times(1 / p.scale)
}

// step returns what one pixel to the right adds to local.
func (p pose) step() point { return point{p.axis.x, -p.axis.y}.times(1 / p.scale) }

// place returns where a point of the drawing lies in the picture.
func (p pose) place(q point) point {
	turned := p.axis.times(q.x).plus(point{-p.axis.y, p.axis.x}.times(q.y))
	return p.origin.plus(turned.times(p.scale))
}

// pixels returns the part of the picture that s may touch, given a margin in pixels.
func (p pose) pixels(s shape, margin float32) image.Rectangle {
	var bounds image.Rectangle
	for _, corner := range []point{s.lo, {s.lo.x, s.hi.y}, {s.hi.x, s.lo.y}, s.hi} {
		q := p.place(corner)
		x, y := int(floor(q.x)), int(floor(q.y))
		bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
	}
	return bounds.Inset(-int(margin) - 1).Intersect(image.Rect(0, 0, width, height))
}

func sqrt(v float32) float32  { return float32(math.Sqrt(float64(v))) }
func floor(v float32) float32 { return float32(math.Floor(float64(v))) }
func abs(v float32) float32   { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// mix returns a for t = 0 and b for t = 1.
func mix(a, b, t float32) float32 { return a + float32(t*(b-a)) }

// larger is max without the cost of caring for NaN.
func larger(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

// clamp limits v to 0..1.
func clamp(v float32) float32 {
	if v > 1 {
		return 1
	}
	return larger(v, 0)
}

// fold returns the distance from v to the nearest multiple of period.
func fold(v, period float32) float32 {
	return abs(v - float32(period*floor(float32(v/period)+0.5)))
}
