package detect

import (
	"image"
	"slices"

	"dorsal/internal/base/lists"
	"dorsal/ops"
)

// WrongPixels returns the labelled pixels that outlines miss, and those that they add or give the wrong class.
func (l Labels) WrongPixels(size image.Point, outlines []Outline) (missed, extra ops.Mask) {
	labelled := MasksByClass(l.Objects)
	found := MasksByClass(lists.Map(outlines, func(o Outline) Object { return o.Object }))
	var misses, extras []ops.Mask
	for class, mask := range found {
		extras = append(extras, mask.Subtract(labelled[class]).Subtract(l.Ignore))
	}
	for class, mask := range labelled {
		misses = append(misses, mask.Subtract(found[class]))
	}
	extra = ops.Union(size, extras...)
	return ops.Union(size, misses...).Subtract(extra), extra
}

// WrongObjects returns the pixels of the labelled objects that no outline finds, and of the outlines that find none.
func (l Labels) WrongObjects(size image.Point, outlines []Outline) (missed, extra ops.Mask) {
	misses := lists.Map(l.Objects, func(o Object) ops.Mask { return o.Mask })
	var extras []ops.Mask
	counted := l.counted(outlines)
	for k, match := range l.MatchOutlines(outlines).Matches {
		if match == Wrong {
			extras = append(extras, counted[k].Mask)
		} else {
			misses[match] = ops.Mask{}
		}
	}
	return ops.Union(size, misses...), ops.Union(size, extras...)
}

// counted returns the outlines whose places are not ignored, the most confident first.
func (l Labels) counted(outlines []Outline) []Outline {
	isIgnored := func(o Outline) bool { return l.Ignore.Contains(o.Detection().Pixel()) }
	return slices.DeleteFunc(byConfidence(outlines), isIgnored)
}
