package score

import (
	"slices"
	"strconv"
	"strings"

	"dorsal/eval/detect"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
)

// Labels returns an item's labels, as detection takes them.
func Labels(item dataset.Item) detect.Labels {
	objects := lists.Map(item.Objects, func(o dataset.Object) detect.Object {
		return detect.Object{Class: o.Class, Box: o.Box, Mask: o.Mask}
	})
	return detect.Labels{Name: item.Name, Objects: objects, Ignore: item.Ignore}
}

// A ClassPairing says which of an outliner's classes each class of some labels is.
type ClassPairing struct {
	names map[string]string // the program's, by the labels'
	// Merged is the name of the one class that all count as, if the labels do not tell the program's apart.
	Merged string
	// Unpaired are the labels' classes, if they have several and none is one of the program's.
	Unpaired []string
}

// PairClasses pairs classes by name, and else by number if one side has only that.
// Where none pairs, it merges them all: masks of 0 and 255 have a class, but not by any name.
func PairClasses(items []dataset.Item, classes []lang.Class) ClassPairing {
	classes = lang.Chosen(classes)
	p := ClassPairing{names: map[string]string{}}
	var unpaired []string
	for _, item := range items {
		for _, o := range item.Objects {
			if _, seen := p.names[o.Class]; seen {
				continue
			}
			p.names[o.Class] = o.Class
			if i := pairOf(o, classes); i >= 0 {
				p.names[o.Class] = classes[i].Name
			} else {
				unpaired = append(unpaired, o.Class)
			}
		}
	}
	if len(unpaired) < len(p.names) {
		return p
	}
	p.Merged = strings.Join(lists.Map(classes, func(c lang.Class) string { return c.Name }), "+")
	if len(unpaired) > 1 {
		p.Unpaired = unpaired
	}
	return p
}

func pairOf(o dataset.Object, classes []lang.Class) int {
	byName := func(c lang.Class) bool { return strings.EqualFold(c.Name, o.Class) }
	byNumber := func(c lang.Class) bool {
		number := strconv.Itoa(c.Number)
		return o.Class == number || o.Class != "" && c.Name == o.Number
	}
	if i := slices.IndexFunc(classes, func(c lang.Class) bool { return c.Name == o.Class }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(classes, byName); i >= 0 {
		return i
	}
	return slices.IndexFunc(classes, byNumber)
}

// Apply returns an item's labels and a program's outlines of it, with the same names for the same classes.
func (p ClassPairing) Apply(item dataset.Item, outlines []detect.Outline) (detect.Labels, []detect.Outline) {
	labels := Labels(item)
	for i, o := range labels.Objects {
		labels.Objects[i].Class = p.names[o.Class]
		if p.Merged != "" {
			labels.Objects[i].Class = p.Merged
		}
	}
	if p.Merged != "" {
		outlines = slices.Clone(outlines)
		for i := range outlines {
			outlines[i].Class = p.Merged
		}
	}
	return labels, outlines
}
