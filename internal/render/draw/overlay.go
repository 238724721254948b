package draw

import (
	"image"
	"slices"
	"strconv"

	"dorsal/ops"
)

// A Fixation is a step of a scan path, in the photo's pixels.
type Fixation struct {
	X, Y   float64           // pixels' centres lie at whole numbers
	Region []image.Rectangle // the cells that were attended
	// Apart marks a detection: no line leads to it, and its number stands clear of it, at its region's corner.
	Apart bool
}

// Overlay draws a scan path on photo: numbered markers joined in order, and
// the outline of each region. The first fixation is amber, the others cyan.
func Overlay(photo *ops.Image, fixations []Fixation) *image.RGBA {
	return OverlayIn(photo, fixations, photo.Size())
}

// OverlayIn is Overlay within a box.
func OverlayIn(photo *ops.Image, fixations []Fixation, box image.Point) *image.RGBA {
	out := PhotoIn(photo, box)
	zoom := ratio(out.Rect.Size(), photo.Size())
	pen := penWidth(out.Rect.Size())
	stops := make([]point, len(fixations))
	for i, f := range slices.Backward(fixations) {
		stops[i] = point{f.X + 0.5, f.Y + 0.5}.scaled(zoom)
		outlined(out, border(f.Region, zoom), pen, rankColour(i))
		if f.Apart {
			stops[i] = pointAt(f.Region[0].Min).scaled(zoom)
		}
	}
	if len(fixations) > 0 && !fixations[0].Apart {
		outlined(out, joined(stops...), 0.8*pen, white)
	}
	for i, stop := range slices.Backward(stops) {
		if cramped(out) {
			tag(out, strconv.Itoa(i+1), stop, rankColour(i))
		} else {
			badge(out, strconv.Itoa(i+1), stop, rankColour(i))
		}
	}
	return out
}

func rankColour(i int) colour {
	if i == 0 {
		return amber
	}
	return cyan
}

// badge draws a number on a disc, moved inwards if the picture's edge would cut it.
func badge(dst *image.RGBA, number string, at point, c colour) {
	size := pointAt(dst.Rect.Size())
	radius := min(3+3.6*penWidth(dst.Rect.Size()), size.x/2, size.y/2)
	at = point{min(max(at.x, radius), size.x-radius), min(max(at.y, radius), size.y-radius)}
	dot(dst, at, 1.12*radius, ink)
	dot(dst, at, radius, c)
	newTypeface(bold(), radius*min(1.45, 2.5/float64(len(number)))).write(dst, number, at, ink)
}

// tag is badge for a cramped picture. Where a number would hide too much, it draws one pixel.
func tag(dst *image.RGBA, number string, at point, c colour) {
	size := image.Pt(len(number)*(digitWidth+1)+1, digitHeight+2)
	room := dst.Rect.Size()
	if room.X < 3*size.X || room.Y < 3*size.Y {
		dst.Set(int(at.x), int(at.y), c)
		return
	}
	corner := at.minus(pointAt(size).times(0.5)).rounded()
	place := within(image.Rectangle{corner, corner.Add(size)}, room)
	fill(dst, place, c)
	writeDots(dst, number, place.Inset(1).Min, black)
}

// border returns the edge of the union of rectangles, scaled by zoom.
func border(rectangles []image.Rectangle, zoom point) []segment {
	// The rectangles' sides cut the plane into pieces, each wholly in or out.
	var xs, ys []int
	for _, r := range rectangles {
		xs, ys = append(xs, r.Min.X, r.Max.X), append(ys, r.Min.Y, r.Max.Y)
	}
	slices.Sort(xs)
	slices.Sort(ys)
	xs, ys = slices.Compact(xs), slices.Compact(ys)
	pieces := newGrid(image.Pt(len(xs), len(ys)))
	for _, r := range rectangles {
		pieces.set(image.Rect(rank(xs, r.Min.X), rank(ys, r.Min.Y), rank(xs, r.Max.X), rank(ys, r.Max.Y)))
	}
	corner := func(x, y int) point { return pointAt(image.Pt(xs[x], ys[y])).scaled(zoom) }
	var edges []segment
	for y := range ys {
		for x := range xs {
			if pieces.at(x, y) != pieces.at(x-1, y) {
				edges = append(edges, segment{corner(x, y), corner(x, y+1)})
			}
			if pieces.at(x, y) != pieces.at(x, y-1) {
				edges = append(edges, segment{corner(x, y), corner(x+1, y)})
			}
		}
	}
	return edges
}

func rank(sorted []int, v int) int {
	i, _ := slices.BinarySearch(sorted, v)
	return i
}
