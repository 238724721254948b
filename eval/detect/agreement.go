package detect

import (
	"maps"
	"slices"

	"dorsal/internal/base/lists"
	"dorsal/ops"
)

// An Agreement counts what outlines and labels have in common. Those of several photos add up.
type Agreement struct {
	Pixels  map[string]Overlap // by class
	Objects Overlap            // two match if their intersection is over half their union, whatever their classes
}

// An Overlap counts the pixels or the objects that were found, those that are labelled, and those that are both.
type Overlap struct{ Found, Labelled, Both int }

func (o Overlap) plus(other Overlap) Overlap {
	return Overlap{o.Found + other.Found, o.Labelled + other.Labelled, o.Both + other.Both}
}

// Dice returns 2·both/(found + labelled), which is also the F1. It is 1 if there is nothing to find and nothing found.
func (o Overlap) Dice() float64 {
	if o.Found+o.Labelled == 0 {
		return 1
	}
	return ratio(2*o.Both, o.Found+o.Labelled)
}

// IoU returns the intersection over the union.
func (o Overlap) IoU() float64 { return o.Dice() / (2 - o.Dice()) }

// Add counts another photo.
func (a *Agreement) Add(other Agreement) {
	if a.Pixels == nil {
		a.Pixels = map[string]Overlap{}
	}
	for class, o := range other.Pixels {
		a.Pixels[class] = a.Pixels[class].plus(o)
	}
	a.Objects = a.Objects.plus(other.Objects)
}

// Dice returns the mean over the labelled classes of their Dice.
func (a Agreement) Dice() float64 { return a.meanOf(Overlap.Dice) }

// IoU returns the mean over the labelled classes of their IoU.
func (a Agreement) IoU() float64 { return a.meanOf(Overlap.IoU) }

func (a Agreement) meanOf(measure func(Overlap) float64) float64 {
	var all Overlap
	sum := 0.0
	labelled := 0
	for _, class := range slices.Sorted(maps.Keys(a.Pixels)) {
		o := a.Pixels[class]
		all = all.plus(o)
		if o.Labelled > 0 {
			sum += measure(o)
			labelled++
		}
	}
	if labelled == 0 {
		return measure(all)
	}
	return sum / float64(labelled)
}

// WrongPixels counts those that were missed and those that were added. One of the wrong class is both.
func (a Agreement) WrongPixels() (wrong int) {
	for _, o := range a.Pixels {
		wrong += o.Found + o.Labelled - 2*o.Both
	}
	return wrong
}

// ObjectF1 returns the F1 of the objects that match.
func (a Agreement) ObjectF1() float64 { return a.Objects.Dice() }

// Compare counts how outlines agree with a photo's labels. It leaves out the ignored
// pixels, and does not count an outline that lies mostly on them and matches nothing.
func (l Labels) Compare(outlines []Outline) Agreement {
	found := make([]Object, len(outlines))
	for i, o := range outlines {
		found[i] = Object{Class: o.Class, Mask: o.Mask.Subtract(l.Ignore)}
	}
	a := Agreement{Pixels: map[string]Overlap{}, Objects: Overlap{Labelled: len(l.Objects)}}
	for i, matches := range matchByOverlap(found, l.Objects) {
		if matches {
			a.Objects.Both++
		}
		if matches || 2*found[i].Mask.Area() > outlines[i].Mask.Area() {
			a.Objects.Found++
		}
	}
	labelled := MasksByClass(l.Objects)
	for class, mask := range labelled {
		a.Pixels[class] = Overlap{Labelled: mask.Area()}
	}
	for class, mask := range MasksByClass(found) {
		o := Overlap{Found: mask.Area(), Both: mask.Intersect(labelled[class]).Area()}
		a.Pixels[class] = a.Pixels[class].plus(o)
	}
	return a
}

// MasksByClass returns the pixels of each class's objects.
func MasksByClass(objects []Object) map[string]ops.Mask {
	masks := map[string]ops.Mask{}
	for _, o := range objects {
		masks[o.Class] = ops.Mask{W: o.Mask.W, H: o.Mask.H, Runs: append(masks[o.Class].Runs, o.Mask.Runs...)}
	}
	for class, mask := range masks {
		masks[class] = ops.Merge(mask.Size(), mask.Runs)
	}
	return masks
}

// matchByOverlap reports whether each found object matches a labelled one. The found ones do not overlap each other.
func matchByOverlap(found, labelled []Object) []bool {
	runs, owners := ops.Interleave(lists.Map(found, func(o Object) ops.Mask { return o.Mask }))
	matches := make([]bool, len(found))
	shared := map[int]int{}
	for _, o := range labelled {
		clear(shared)
		for _, r := range o.Mask.Runs {
			first, end := ops.Crossing(runs, r)
			for k := first; k < end; k++ {
				shared[owners[k]] += r.Overlap(runs[k])
			}
		}
		area := o.Mask.Area()
		for i, both := range shared {
			if 2*both > area && 3*both > area+found[i].Mask.Area() {
				matches[i] = true
			}
		}
	}
	return matches
}
