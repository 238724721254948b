package detect

import (
	"image"
	"slices"

	"dorsal/lang"
	"dorsal/ops"
)

// Labels are the ground truth of one photo, in its own pixels.
type Labels struct {
	Name    string // of the photo
	Objects []Object
	Ignore  ops.Mask // the pixels that are neither target nor ground
}

// An Object is one labelled target.
type Object struct {
	Class string
	Box   image.Rectangle // the least that holds the mask
	Mask  ops.Mask
}

// holds reports whether a pixel is on the object, or has it on all four sides:
// the middle of a washer is in its hole, and that is where a detection of it belongs.
func (o Object) holds(at image.Point) bool {
	if !at.In(o.Box) {
		return false
	}
	for _, step := range [...]image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		for p := at; !o.Mask.Contains(p); p = p.Add(step) {
			if !p.In(o.Box) {
				return false
			}
		}
	}
	return true
}

// An Example is a labelled photo with a program's map of it.
type Example struct {
	Map
	Labels
}

// Wrong is the match of a detection that lies in no object, or only in those that are matched already.
const Wrong = -1

// match returns the object that holds a pixel and is not yet matched; of several, the one whose middle is nearest.
func (l Labels) match(matched []int, at image.Point) int {
	var holders []int
	for i, o := range l.Objects {
		if o.holds(at) && !slices.Contains(matched, i) {
			holders = append(holders, i)
		}
	}
	return l.nearest(holders, at)
}

// nearest returns the first of some objects whose middle is nearest to a pixel, or Wrong if there are none.
func (l Labels) nearest(objects []int, at image.Point) int {
	if len(objects) == 0 {
		return Wrong
	}
	distance := func(i int) int {
		off := l.Objects[i].Box.Min.Add(l.Objects[i].Box.Max).Sub(at.Mul(2))
		return off.X*off.X + off.Y*off.Y
	}
	return slices.MinFunc(objects, func(a, b int) int { return distance(a) - distance(b) })
}

// A Finding is what a calibrated program detects in one labelled photo.
type Finding struct {
	Labels
	Confidence float64 // of its highest peak, whether or not that is a detection
	Blank      bool    // it has no detection at any threshold
	Matches    []int   // for each detection, the object that it found, or Wrong
	Overlap    float64 // of box and object's box, as intersection over union, summed over the objects found

	// Only an outliner's have these.
	Classes   []string // of each detection
	Agreement *Agreement
}

// Right returns how many objects were found.
func (f Finding) Right() (n int) {
	for _, match := range f.Matches {
		if match != Wrong {
			n++
		}
	}
	return n
}

// IsUndetected reports whether the photo has a target and got no detection.
func (f Finding) IsUndetected() bool { return len(f.Objects) > 0 && len(f.Matches) == 0 }

// Mistakes returns how many objects were missed, and how many detections were wrong, together.
func (f Finding) Mistakes() int { return len(f.Objects) + len(f.Matches) - 2*f.Right() }

// Match detects the targets in the map, and matches them greedily to the photo's objects, the most confident first.
// A detection on an ignored pixel is left out.
func (e Example) Match(c *lang.Calibration) Finding {
	f := Finding{Labels: e.Labels, Confidence: Confidence(c, e.highest()), Blank: e.Cells.IsConstant()}
	for _, d := range e.Detect(c) {
		if e.Ignore.Contains(d.Pixel()) {
			continue
		}
		match := e.match(f.Matches, d.Pixel())
		f.Matches = append(f.Matches, match)
		if match != Wrong {
			f.Overlap += intersectionOverUnion(e.Objects[match].Box, d.Box)
		}
	}
	return f
}

// highest returns the height of the highest peak that is not ignored, or else the least of the map.
func (e Example) highest() float32 {
	lowest, highest := e.Cells.Range()
	if len(e.Ignore.Runs) == 0 {
		return highest
	}
	for _, p := range e.peaks(lowest) {
		if !e.Ignore.Contains(e.locate(p).Pixel()) {
			return p.height
		}
	}
	return lowest
}

func intersectionOverUnion(a, b image.Rectangle) float64 {
	shared := area(a.Intersect(b))
	return shared / (area(a) + area(b) - shared)
}

func area(r image.Rectangle) float64 { return float64(r.Dx() * r.Dy()) }
