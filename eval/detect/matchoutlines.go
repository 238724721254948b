package detect

import (
	"cmp"
	"image"
	"math"
	"slices"

	"dorsal/internal/base/lists"
	"dorsal/ops"
)

// Detection returns the outline as one. Its place is the centroid, or the nearest pixel of an outline that misses that.
func (o Outline) Detection() Detection {
	d := Detection{Class: o.Class, Height: float32(o.Confidence), Confidence: o.Confidence, Box: o.Box}
	d.X, d.Y = o.Mask.Centroid()
	centre := d.Pixel()
	if o.Mask.Contains(centre) {
		return d
	}
	least := math.MaxInt
	for _, r := range o.Mask.Runs {
		at := image.Pt(min(max(centre.X, int(r.X0)), int(r.X1)-1), int(r.Y))
		off := at.Sub(centre)
		if distance := off.X*off.X + off.Y*off.Y; distance < least {
			least = distance
			d.X, d.Y = float64(at.X), float64(at.Y)
		}
	}
	return d
}

// Detections returns those of some outlines, the most confident first.
func Detections(outlines []Outline) []Detection {
	return lists.Map(byConfidence(outlines), Outline.Detection)
}

func byConfidence(outlines []Outline) []Outline {
	sorted := slices.Clone(outlines)
	slices.SortStableFunc(sorted, func(a, b Outline) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return sorted
}

// MatchOutlines is [Example.Match] for an outliner's objects, each of which can match only a label of its own class.
// The finding's confidence is that of the most confident, and it has their [Agreement] too.
func (l Labels) MatchOutlines(outlines []Outline) Finding {
	found := lists.Map(l.counted(outlines), Outline.Detection)
	f := Finding{Labels: l, Agreement: new(l.Compare(outlines))}
	taken := make([]bool, len(l.Objects))
	for k, holders := range l.holders(found) {
		d := found[k]
		holders = slices.DeleteFunc(holders, func(i int) bool { return taken[i] || l.Objects[i].Class != d.Class })
		match := l.nearest(holders, d.Pixel())
		if match != Wrong {
			taken[match] = true
			f.Overlap += intersectionOverUnion(l.Objects[match].Box, d.Box)
		}
		f.Matches = append(f.Matches, match)
		f.Classes = append(f.Classes, d.Class)
		f.Confidence = max(f.Confidence, d.Confidence)
	}
	return f
}

// holders returns, for each detection, the objects that hold its pixel. No two detections share a pixel.
func (l Labels) holders(found []Detection) [][]int {
	dots := make([]ops.Mask, len(found))
	for k, d := range found {
		at := d.Pixel()
		dots[k].Runs = []ops.Run{{Y: int32(at.Y), X0: int32(at.X), X1: int32(at.X + 1)}}
	}
	runs, owners := ops.Interleave(dots)
	holders := make([][]int, len(found))
	for i, o := range l.Objects {
		for y := o.Box.Min.Y; y < o.Box.Max.Y; y++ {
			first, end := ops.Crossing(runs, ops.Run{Y: int32(y), X0: int32(o.Box.Min.X), X1: int32(o.Box.Max.X)})
			for _, k := range owners[first:end] {
				if o.holds(found[k].Pixel()) {
					holders[k] = append(holders[k], i)
				}
			}
		}
	}
	return holders
}

// AreMarks reports whether labelled objects only mark places, being mostly boxes or dots, and show no outline.
func AreMarks(objects []Object) bool {
	const dotSide = 11 // a point is drawn as a disk of radius 5
	marks := 0
	for _, o := range objects {
		area, size := o.Mask.Area(), o.Box.Size()
		isDot := max(size.X, size.Y) <= dotSide && min(size.X, size.Y) >= dotSide-2 && area >= 74 && area <= 82
		if isDot || area == size.X*size.Y {
			marks++
		}
	}
	return 2*marks > len(objects) // in a mask some run together, and edges and ignored regions cut others
}
