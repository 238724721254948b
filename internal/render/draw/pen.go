package draw

import (
	"image"
	"image/draw"
	"math"

	"git.sr.ht/~sbinet/gg"
)

// A point is a place in a picture. Pixels' corners lie at whole numbers.
type point struct{ x, y float64 }

func pointAt(p image.Point) point     { return point{float64(p.X), float64(p.Y)} }
func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
func (p point) scaled(k point) point  { return point{p.x * k.x, p.y * k.y} }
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
	pen := gg.NewContextForRGBA(dst)
	for _, s := range path {
		pen.DrawLine(s.from.x, s.from.y, s.to.x, s.to.y)
	}
	pen.SetColor(c)
	pen.SetLineWidth(width)
	pen.Stroke()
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
	pen := gg.NewContextForRGBA(dst)
	pen.DrawCircle(centre.x, centre.y, radius)
	pen.SetColor(c)
	pen.Fill()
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
