package region

import (
	"cmp"
	"image"
	"math"
	"slices"

	"dorsal/internal/base/lists"
	"dorsal/ops"
)

// A Point is a place in a picture whose pixel (0, 0) spans 0 to 1 on each axis.
type Point struct{ X, Y float64 }

// An Outline is closed polygons that together make one shape.
//
// Masks lead to saved programs, so the arithmetic here has the same bits on every CPU.
type Outline [][]Point

// Box returns the rectangle between two opposite corners.
func Box(x0, y0, x1, y1 float64) Outline { return Outline{{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}}} }

// Ellipse returns the ellipse with those radii, turned from x towards y by angle in radians.
func Ellipse(centre Point, rx, ry, angle float64) Outline {
	ring := make([]Point, 128)
	axis := unit(angle)
	for i := range ring {
		p := unit(2 * math.Pi * float64(i) / float64(len(ring)))
		ring[i] = centre.along(axis, rx*p.X, ry*p.Y)
	}
	return Outline{ring}
}

// along returns the point at x and y from p, on axes turned so that the first has the given direction.
func (p Point) along(axis Point, x, y float64) Point {
	return Point{p.X + float64(x*axis.X) - float64(y*axis.Y), p.Y + float64(x*axis.Y) + float64(y*axis.X)}
}

// Radians converts an angle from degrees.
func Radians(degrees float64) float64 { return degrees * math.Pi / 180 }

// Rotate returns the outline turned about a point, from x towards y by angle in radians.
func (o Outline) Rotate(about Point, angle float64) Outline {
	if angle == 0 {
		return o
	}
	axis := unit(angle)
	return o.transform(func(p Point) Point { return about.along(axis, p.X-about.X, p.Y-about.Y) })
}

func (o Outline) transform(move func(Point) Point) Outline {
	return lists.Map(o, func(ring []Point) []Point { return lists.Map(ring, move) })
}

// unit returns an angle's cosine and sine by their series, since package math's vary by CPU.
func unit(angle float64) Point {
	angle = math.Mod(angle, 2*math.Pi)
	var sum Point
	term := Point{1, 0}
	for n := 1.0; n < 40; n++ {
		sum = Point{sum.X + term.X, sum.Y + term.Y}
		term = Point{-term.Y * angle / n, term.X * angle / n}
	}
	return sum
}

// Distance returns how far apart two points are.
func Distance(a, b Point) float64 {
	return math.Sqrt(float64((a.X-b.X)*(a.X-b.X)) + float64((a.Y-b.Y)*(a.Y-b.Y)))
}

// penRadius gives points and lines, which have no area, the size that LabelMe gives them.
const penRadius = 5

// Stroke returns a line through the points, or a dot if there is only one.
func Stroke(points ...Point) Outline { return Brush(penRadius, points...) }

// Brush is [Stroke] with any radius.
func Brush(radius float64, points ...Point) Outline {
	var outline Outline
	for i, b := range points {
		outline = append(outline, Ellipse(b, radius, radius, 0)...)
		a := points[max(i-1, 0)]
		if length := Distance(a, b); length > 0 {
			dx, dy := (b.Y-a.Y)*radius/length, (a.X-b.X)*radius/length
			outline = append(outline, []Point{
				{a.X + dx, a.Y + dy}, {b.X + dx, b.Y + dy}, {b.X - dx, b.Y - dy}, {a.X - dx, a.Y - dy},
			})
		}
	}
	return outline
}

// Scale returns the outline in pixels, if it was in fractions of a picture of that size.
func (o Outline) Scale(size image.Point) Outline {
	return o.transform(func(p Point) Point { return Point{p.X * float64(size.X), p.Y * float64(size.Y)} })
}

// Extent returns the least and the greatest coordinates.
func (o Outline) Extent() (lo, hi Point) {
	lo = Point{math.Inf(1), math.Inf(1)}
	hi = Point{math.Inf(-1), math.Inf(-1)}
	for _, ring := range o {
		for _, p := range ring {
			lo = Point{min(lo.X, p.X), min(lo.Y, p.Y)}
			hi = Point{max(hi.X, p.X), max(hi.Y, p.Y)}
		}
	}
	return lo, hi
}

// Fill returns the pixels of a picture of that size whose centres are inside
// the outline. One too thin to hold any centre marks the pixels that it passes through.
func (o Outline) Fill(size image.Point) ops.Mask {
	var runs []ops.Run
	for _, ring := range o {
		runs = fillRing(runs, ring, size)
	}
	if len(runs) == 0 {
		for _, ring := range o {
			runs = traceRing(runs, ring, size)
		}
	}
	return ops.Merge(size, runs)
}

func fillRing(runs []ops.Run, ring []Point, size image.Point) []ops.Run {
	var crossings []image.Point
	for i := range ring {
		a, b := snap(ring[i]), snap(ring[(i+1)%len(ring)])
		if a.Y > b.Y {
			a, b = b, a
		}
		for y, end := edge(a.Y, size.Y), edge(b.Y, size.Y); y < end; y++ {
			x := a.X + (float64(y)+0.5-a.Y)*(b.X-a.X)/(b.Y-a.Y)
			crossings = append(crossings, image.Pt(edge(x, size.X), y))
		}
	}
	slices.SortFunc(crossings, func(a, b image.Point) int { return cmp.Or(a.Y-b.Y, a.X-b.X) })
	for pair := range slices.Chunk(crossings, 2) {
		if pair[0].X < pair[1].X {
			runs = append(runs, ops.Run{Y: int32(pair[0].Y), X0: int32(pair[0].X), X1: int32(pair[1].X)})
		}
	}
	return runs
}

// snap hides the rounding by which one shape differs between label formats.
func snap(p Point) Point { return Point{math.Round(p.X*256) / 256, math.Round(p.Y*256) / 256} }

// edge returns the boundary between pixels, 0 to n, that is nearest to v.
func edge(v float64, n int) int { return int(min(max(math.Floor(v+0.5), 0), float64(n))) }

func traceRing(runs []ops.Run, ring []Point, size image.Point) []ops.Run {
	w, h := float64(size.X), float64(size.Y)
	for i, a := range ring {
		b := ring[(i+1)%len(ring)]
		steps := math.Floor(min(Distance(a, b), 2*(w+h))) + 1
		for step := 0.5; step < steps; step++ {
			x, y := a.X+(b.X-a.X)*step/steps, a.Y+(b.Y-a.Y)*step/steps
			if 0 <= x && x <= w && 0 <= y && y <= h {
				column := int32(min(x, w-1))
				runs = append(runs, ops.Run{Y: int32(min(y, h-1)), X0: column, X1: column + 1})
			}
		}
	}
	return runs
}
