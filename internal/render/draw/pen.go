package draw

import (
	"image"
	"image/draw"
	"math"
)

// A point is a place in a picture. Pixels' corners lie at whole numbers.
type point struct{ x, y float64 }

func pointAt(p image.Point) point     { return point{float64(p.X), float64(p.Y)} }
func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
func (p point) scaled(k point) point  { return point{p.x * k.x, p.y * k.y} }
func (p point) dot(q point) float64   { return p.x*q.x + p.y*q.y }
func (p point) rounded() image.Point  { return image.Pt(round(p.x), round(p.y)) }

// ratio returns what scales a picture of one size to another.
func ratio(to, from image.Point) point {
	return point{float64(to.X) / float64(from.X), float64(to.Y) / float64(from.Y)}
}

// penWidth returns the width of line that suits a picture.
func penWidth(size image.Point) float64 {
	return max(1, math.Sqrt(float64(size.X*size.Y))/280)
}

type segment struct{ from, to point }

// joined returns the segments that run through points.
func joined(points ...point) []segment {
	var path []segment
	for i := 1; i < len(points); i++ {
		path = append(path, segment{points[i-1], points[i]})
	}
	return path
}

func circle(centre point, radius float64) []segment {
	points := make([]point, 33)
	for i := range points {
		sin, cos := math.Sincos(float64(i) * math.Pi / 16)
		points[i] = centre.plus(point{cos, sin}.times(radius))
	}
	return joined(points...)
}

// stroke draws smooth lines with round ends.
func stroke(dst *image.RGBA, path []segment, width float64, c colour) {
	for _, s := range path {
		s.draw(dst, width/2+0.5, c)
	}
}

// outlined is stroke with a dark rim, which shows on any background. Small pictures have no room for one.
func outlined(dst *image.RGBA, path []segment, width float64, c colour) {
	if !cramped(dst) {
		stroke(dst, path, 1.5*width+1, ink)
	}
	stroke(dst, path, width, c)
}

// cramped reports whether dst is too small for outlines and type, as it is in a terminal's half blocks.
func cramped(dst *image.RGBA) bool {
	return dst.Rect.Dx()*dst.Rect.Dy() < 160*120 || min(dst.Rect.Dx(), dst.Rect.Dy()) < 24
}

func dot(dst *image.RGBA, centre point, radius float64, c colour) {
	stroke(dst, []segment{{centre, centre}}, 2*radius, c)
}

// draw colours the pixels within reach of s, fading over the last pixel of that.
func (s segment) draw(dst *image.RGBA, reach float64, c colour) {
	along := s.to.minus(s.from)
	perLength := 1 / max(along.dot(along), 1e-9)
	solid, opaque := max(reach-1, 0)*max(reach-1, 0), c.bytes()
	top, bottom := min(s.from.y, s.to.y)-reach, max(s.from.y, s.to.y)+reach
	for y := max(0, int(top)); y < min(dst.Rect.Max.Y, int(bottom)+1); y++ {
		left, right := s.between(float64(y)-reach, float64(y)+1+reach)
		for x, end := max(0, int(left-reach)), min(dst.Rect.Max.X, int(right+reach)+1); x < end; x++ {
			p := point{float64(x) + 0.5, float64(y) + 0.5}.minus(s.from)
			if share := p.dot(along) * perLength; share >= 1 {
				p = p.minus(along)
			} else if share > 0 {
				p = p.minus(along.times(share))
			}
			if squared := p.dot(p); squared < solid {
				*pixel(dst.Pix[y*dst.Stride:], x) = opaque
			} else if squared < reach*reach {
				c.blend(dst.Pix[dst.PixOffset(x, y):], reach-math.Sqrt(squared))
			}
		}
	}
}

// between returns how far left and right s runs between two heights.
func (s segment) between(y0, y1 float64) (left, right float64) {
	a, b := s.from.x, s.to.x
	if along := s.to.minus(s.from); along.y != 0 {
		a = s.from.x + along.x*min(max((y0-s.from.y)/along.y, 0), 1)
		b = s.from.x + along.x*min(max((y1-s.from.y)/along.y, 0), 1)
	}
	return min(a, b), max(a, b)
}

func fill(dst *image.RGBA, r image.Rectangle, c colour) {
	draw.Draw(dst, r, image.NewUniform(c), image.Point{}, draw.Src)
}

// newPage returns a blank picture.
func newPage(size image.Point) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: size})
	fill(out, out.Rect, page)
	return out
}

// paste draws picture as large as it fits in the middle of r.
func paste(dst *image.RGBA, r image.Rectangle, picture image.Image) {
	if picture == nil || picture.Bounds().Empty() {
		return
	}
	scaled := Scale(picture, Fit(picture.Bounds().Size(), r.Size()))
	corner := r.Min.Add(r.Size().Sub(scaled.Rect.Size()).Div(2))
	draw.Draw(dst, scaled.Rect.Add(corner), scaled, image.Point{}, draw.Src)
}

func middle(r image.Rectangle) point { return pointAt(r.Min.Add(r.Max)).times(0.5) }

// below returns a strip of the given height under r.
func below(r image.Rectangle, height int) image.Rectangle {
	return image.Rect(r.Min.X, r.Max.Y, r.Max.X, r.Max.Y+height)
}

// within returns r moved just far enough to lie in a picture of the given size.
func within(r image.Rectangle, size image.Point) image.Rectangle {
	corner := image.Pt(max(min(r.Min.X, size.X-r.Dx()), 0), max(min(r.Min.Y, size.Y-r.Dy()), 0))
	return r.Add(corner.Sub(r.Min))
}
