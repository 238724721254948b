package dataset

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"dorsal/internal/base/text"
	"dorsal/internal/data/label"
)

func (d *draft) parts() iter.Seq[*part] {
	return func(yield func(*part) bool) {
		for _, e := range d.entries {
			for i := range e.parts {
				if !yield(&e.parts[i]) {
					return
				}
			}
		}
	}
}

// nameClasses gives YOLO's numbers their names.
func (d *draft) nameClasses(names map[string]string) {
	for p := range d.parts() {
		if name := names[p.number]; name != "" {
			p.Class = name
		}
	}
}

// withoutCount returns "can" for "can_2", which is how LabelMe's users tell objects apart.
func withoutCount(class string) string {
	if bare := strings.TrimRight(class, "0123456789"); bare != class && bare != "" {
		return strings.TrimRight(bare, " _-#.")
	}
	return class
}

// joinCounted files can_2 under can, where both are used.
func (d *draft) joinCounted() {
	used := map[string]bool{}
	for p := range d.parts() {
		used[p.Class] = true
	}
	for p := range d.parts() {
		if bare := withoutCount(p.Class); used[bare] {
			p.alias, p.Class = p.Class, bare
		} else {
			p.alias = bare
		}
	}
}

// chooseClasses returns whether a part is of the classes asked for, or nil if none was.
func (d *draft) chooseClasses(asked []string) (func(part) bool, error) {
	if d.layout == label.LabelMe {
		d.joinCounted()
	}
	if len(asked) == 0 {
		return nil, nil
	}
	names, numbers := map[string]bool{}, map[string]bool{}
	for _, class := range asked {
		class = fold(strings.TrimSpace(class))
		switch {
		case class == "":
			return nil, fmt.Errorf("--class needs a name or a number; %s", d.classesPresent())
		case d.has(func(p *part) bool { return p.Class != p.number && (fold(p.Class) == class || fold(p.alias) == class) }):
			names[class] = true
		case d.has(func(p *part) bool { return fold(p.number) == class }):
			numbers[class] = true
		default:
			return nil, fmt.Errorf("--class %s: no object is of that class; %s", class, d.classesPresent())
		}
	}
	return func(p part) bool {
		return names[fold(p.Class)] || names[fold(p.alias)] || numbers[fold(p.number)]
	}, nil
}

func (d *draft) has(holds func(*part) bool) bool {
	for p := range d.parts() {
		if holds(p) {
			return true
		}
	}
	return false
}

func (d *draft) classesPresent() string {
	present := map[string]bool{}
	for p := range d.parts() {
		if p.Class != "" && p.number != "" && p.number != p.Class {
			present[fmt.Sprintf("%s (%s)", p.Class, p.number)] = true
		} else if p.Class != "" {
			present[p.Class] = true
		}
	}
	if len(present) == 0 {
		return "these labels have no classes"
	}
	return "present: " + text.List(atMost(100, slices.SortedFunc(maps.Keys(present), compareNames)), "and")
}

// leftOut returns a warning if the entry has parts that are no target, and the user may not expect that.
func (e entry) leftOut(classesChosen bool) string {
	for _, p := range e.parts {
		switch {
		case classesChosen && p.Class == "" && p.number == "":
			return "has an object with no class, which --class leaves out"
		case !classesChosen && p.dim:
			return "its mask has grey areas of 127 or less beside lighter ones, and only the lighter are target; --class picks levels by number"
		}
	}
	return ""
}
