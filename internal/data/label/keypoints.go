package label

import (
	"errors"
	"math"

	"dorsal/internal/data/region"
)

// ErrKeypoints is the cause of a refusal of YOLO's pose format. Its line is a class, a box, and points
// with or without a visibility, and nothing in it says that it is not a polygon.
var ErrKeypoints = errors.New("holds keypoints, which cannot be read; export boxes or polygons")

// hasVisibilities reports whether numbers are a box, and then triples of x, y and a visibility of 0, 1 or 2.
func hasVisibilities(v []float64) bool {
	const box, triple = 4, 3
	if len(v) < box+triple || (len(v)-box)%triple != 0 {
		return false
	}
	highest := 0.0
	for i := box + 2; i < len(v); i += triple {
		if v[i] != 0 && v[i] != 1 && v[i] != 2 {
			return false
		}
		highest = max(highest, v[i])
	}
	return highest == 2 || len(v) >= box+3*triple // a short polygon may lie on the picture's edge
}

// AreKeypoints reports whether all the polygons of a YOLO set are really a box and its keypoints.
// They are if all have as many points, the first two points as a box hold the others,
// and most would make no sense as polygons.
func AreKeypoints(marks []Mark) bool {
	var inBox, senseless int
	for _, m := range marks {
		ring := m.Outline[0]
		if m.IsBox || len(ring) != len(marks[0].Outline[0]) {
			return false
		}
		centre := ring[0]
		size := ring[1]
		var seen []region.Point
		for _, p := range ring[2:] {
			if p != (region.Point{}) { // which stands for a hidden keypoint
				seen = append(seen, p)
			}
		}
		lo, hi := region.Outline{seen}.Extent()
		const slack = 0.6 // a little more than half the box
		if seen != nil && !(isNear(lo, centre, size, slack) && isNear(hi, centre, size, slack)) {
			continue
		}
		inBox++
		// As corners of a polygon, the size would be a spike, or the centre would lie deep inside.
		middle := region.Point{X: (lo.X + hi.X) / 2, Y: (lo.Y + hi.Y) / 2}
		spread := region.Point{X: hi.X - lo.X, Y: hi.Y - lo.Y}
		if !isNear(size, centre, size, slack) || isNear(centre, middle, spread, 0.25) {
			senseless++
		}
	}
	return 10*inBox >= 9*len(marks) && 2*senseless > len(marks)
}

// isNear reports whether p is within a share of size from centre, on both axes.
func isNear(p, centre, size region.Point, share float64) bool {
	return math.Abs(p.X-float64(centre.X)) <= share*size.X && math.Abs(p.Y-float64(centre.Y)) <= share*size.Y
}
