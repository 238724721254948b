package sample

import (
	"image"
	"image/draw"

	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// A shape is known by the distance to its edge, which is negative inside.
// The distance need be right only near the edge.
type shape struct {
	lo, hi   point // the corners of a box that holds it
	distance func(point) float32
}

// everywhere covers the picture when it is drawn upright at the origin.
func everywhere() shape {
	return shape{point{}, point{width, height}, func(point) float32 { return -width }}
}

// box returns a rectangle with corners of the given radius.
func box(x0, y0, x1, y1, radius float32) shape {
	lo := point{x0, y0}
	hi := point{x1, y1}
	centre := lo.plus(hi).times(0.5)
	half := hi.minus(lo).times(0.5).minus(point{radius, radius})
	return shape{lo, hi, func(p point) float32 {
		out := point{abs(p.x-centre.x) - half.x, abs(p.y-centre.y) - half.y}
		if out.x > 0 && out.y > 0 {
			return out.length() - radius
		}
		return larger(out.x, out.y) - radius
	}}
}

//go:noinline
func disc(x, y, radius float32) shape {
	centre := point{x, y}
	half := point{radius, radius}
	return shape{centre.minus(half), centre.plus(half), func(p point) float32 {
		return p.minus(centre).length() - radius
	}}
}

//go:noinline
func ellipse(x, y, rx, ry float32) shape {
	centre := point{x, y}
	half := point{rx, ry}
	return shape{centre.minus(half), centre.plus(half), func(p point) float32 {
		q := point{(p.x - x) / rx, (p.y - y) / ry}
		radius := q.length()
		slope := point{q.x / rx, q.y / ry}.length()
		if slope == 0 {
			return -min(rx, ry)
		}
		return float32(radius * (radius - 1) / slope)
	}}
}

// stroke returns a line with round ends.
func stroke(from, to point, radius float32) shape {
	along := to.minus(from)
	reach := along.times(1 / along.dot(along))
	lo := point{min(from.x, to.x) - radius, min(from.y, to.y) - radius}
	hi := point{max(from.x, to.x) + radius, max(from.y, to.y) + radius}
	return shape{lo, hi, func(p point) float32 {
		p = p.minus(from)
		return p.minus(along.times(clamp(p.dot(reach)))).length() - radius
	}}
}

// and returns s and t together.
func (s shape) and(t shape) shape {
	lo := point{min(s.lo.x, t.lo.x), min(s.lo.y, t.lo.y)}
	hi := point{max(s.hi.x, t.hi.x), max(s.hi.y, t.hi.y)}
	return shape{lo, hi, func(p point) float32 { return min(s.distance(p), t.distance(p)) }}
}

// without returns s with t cut out of it.
func (s shape) without(t shape) shape {
	return shape{s.lo, s.hi, func(p point) float32 { return larger(s.distance(p), -t.distance(p)) }}
}

// outline returns a line along the edge of s.
func (s shape) outline(radius float32) shape {
	margin := point{radius, radius}
	return shape{s.lo.minus(margin), s.hi.plus(margin), func(p point) float32 { return abs(s.distance(p)) - radius }}
}

// A profile is the right half of something turned on a lathe, which stands on
// the origin. Its points run from the top down.
type profile []point

// radius returns the profile's half-width at y.
func (f profile) radius(y float32) float32 {
	for i := 1; i < len(f); i++ {
		if above, below := f[i-1], f[i]; y < below.y {
			return mix(above.x, below.x, clamp((y-above.y)/(below.y-above.y)))
		}
	}
	return f[len(f)-1].x
}

// sag is how far below its ends the middle of a level ring of radius 1 is seen.
const sag = 0.22

// level returns the height of the ring of the given radius that is seen at p.
func level(p point, radius float32) float32 {
	return p.y - float32(sag*(radius-float32(p.x*p.x/radius)))
}

//go:noinline
func (f profile) shape() shape {
	top, foot := f[0], f[len(f)-1]
	var widest float32
	for _, p := range f {
		widest = max(widest, p.x)
	}
	return shape{point{-widest, top.y}, point{widest, float32(sag * foot.x)}, func(p point) float32 {
		ends := top.y - p.y
		if p.y > -foot.x {
			ends = level(p, foot.x)
		}
		return larger(abs(p.x)-f.radius(p.y), ends)
	}}
}

// lettering returns a word in capitals of the given height, centred on x, y.
func lettering(word string, x, y, size float32) shape {
	const capitals = 9 // their height in the font's dots
	face := basicfont.Face7x13
	dots := image.NewAlpha(image.Rect(0, 0, len(word)*face.Advance, face.Height))
	for i, letter := range word {
		to, glyph, from, _, _ := face.Glyph(fixed.P(i*face.Advance, face.Ascent), letter)
		draw.Draw(dots, to, glyph, from, draw.Src)
	}
	dot := size / capitals
	half := point{float32(dots.Rect.Dx()), float32(dots.Rect.Dy())}.times(dot / 2)
	lo := point{x, y}.minus(half)
	return shape{lo, point{x, y}.plus(half), func(p point) float32 {
		return float32(1.5 * dot * (0.33 - ink(dots, p.minus(lo).times(1/dot))))
	}}
}

// ink interpolates between the centres of dots, giving 0 to 1.
func ink(dots *image.Alpha, p point) float32 {
	p = p.minus(point{0.5, 0.5})
	left, top := floor(p.x), floor(p.y)
	row := func(x, y int) float32 {
		return mix(float32(dots.AlphaAt(x, y).A), float32(dots.AlphaAt(x+1, y).A), p.x-left)
	}
	return mix(row(int(left), int(top)), row(int(left), int(top)+1), p.y-top) / 255
}
