package workbench

import (
	"image"
	"slices"

	"dorsal/eval/detect"
	"dorsal/internal/data/dataset"
	"dorsal/ops"
)

// This file holds what the tools do to a painting. None changes the one that it is given, which undo still needs.

// background stands for it where a class is wanted.
const background = ""

func newObject(class string, mask ops.Mask) dataset.Object {
	return dataset.Object{Class: class, Box: mask.Bounds(), Mask: mask}
}

// cleared returns the painting without some pixels, which the objects of one class keep.
// An object that is cut in two becomes two.
func cleared(p dataset.Painting, pixels ops.Mask, spared string) dataset.Painting {
	rest := dataset.Painting{Background: p.Background.Subtract(pixels)}
	box := pixels.Bounds()
	for _, o := range p.Objects {
		if o.Class == spared || !overlaps(o, pixels, box) {
			rest.Objects = append(rest.Objects, o)
			continue
		}
		for _, part := range o.Mask.Subtract(pixels).Parts() {
			rest.Objects = append(rest.Objects, newObject(o.Class, part))
		}
	}
	return rest
}

func overlaps(o dataset.Object, pixels ops.Mask, box image.Rectangle) bool {
	return o.Box.Overlaps(box) && len(o.Mask.Intersect(pixels).Runs) > 0
}

func erased(p dataset.Painting, pixels ops.Mask) dataset.Painting {
	return cleared(p, pixels, background)
}

// marked returns the painting with some pixels as background, or as an object of their own.
func marked(p dataset.Painting, class string, pixels ops.Mask) dataset.Painting {
	p = cleared(p, pixels, class)
	isRepeat := func(o dataset.Object) bool { return slices.Equal(o.Mask.Runs, pixels.Runs) }
	switch {
	case class == background:
		p.Background = ops.Union(pixels.Size(), p.Background, pixels)
	case len(pixels.Runs) > 0 && !slices.ContainsFunc(p.Objects, isRepeat):
		p.Objects = append(p.Objects, newObject(class, pixels))
	}
	return p
}

// brushed is [marked] where the stroke becomes one with the objects of its class that it crosses.
func brushed(p dataset.Painting, class string, stroke ops.Mask) dataset.Painting {
	joined := []ops.Mask{stroke}
	box := stroke.Bounds()
	var others []dataset.Object
	for _, o := range p.Objects {
		if o.Class == class && overlaps(o, stroke, box) {
			joined = append(joined, o.Mask)
		} else {
			others = append(others, o)
		}
	}
	p.Objects = others
	return marked(p, class, ops.Union(stroke.Size(), joined...))
}

// accepted returns the painting with outlines as objects. What is painted as anything else stays so,
// and an object of an outline's class that lies in it becomes part of it.
func accepted(p dataset.Painting, outlines []detect.Outline) dataset.Painting {
	size := p.Background.Size()
	result := dataset.Painting{Objects: slices.Clone(p.Objects), Background: p.Background}
	for _, outline := range outlines {
		pixels := outline.Mask.Subtract(p.Background)
		var absorbed []ops.Mask
		result.Objects = slices.DeleteFunc(result.Objects, func(o dataset.Object) bool {
			if !overlaps(o, outline.Mask, outline.Box) {
				return false
			}
			if o.Class != outline.Class || 2*o.Mask.Intersect(outline.Mask).Area() < o.Mask.Area() {
				pixels = pixels.Subtract(o.Mask)
				return false
			}
			absorbed = append(absorbed, o.Mask)
			return true
		})
		if whole := ops.Union(size, append(absorbed, pixels)...); len(whole.Runs) > 0 {
			result.Objects = append(result.Objects, newObject(outline.Class, whole))
		}
	}
	return result
}

// completed returns the painting with all that is unpainted as background.
func completed(p dataset.Painting) dataset.Painting {
	p.Background = p.Targets().Complement()
	return p
}

// renamed returns the painting with another name for one class.
func renamed(p dataset.Painting, from, to string) dataset.Painting {
	p.Objects = slices.Clone(p.Objects)
	for i, o := range p.Objects {
		if o.Class == from {
			p.Objects[i].Class = to
		}
	}
	return p
}

// named returns an item's labels as a painting in which every object has a class.
func named(it dataset.Item) dataset.Painting {
	return renamed(dataset.PaintingOf(it), "", dataset.Object{}.ClassName())
}

func hasClass(objects []dataset.Object, class string) bool {
	return slices.ContainsFunc(objects, func(o dataset.Object) bool { return o.ClassName() == class })
}
