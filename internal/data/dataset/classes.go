package dataset

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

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

func (d *draft) has(holds func(*part) bool) bool {
	for p := range d.parts() {
		if holds(p) {
			return true
		}
	}
	return false
}

// nameClasses gives YOLO's numbers their names.
func (d *draft) nameClasses(names map[string]string) {
	for p := range d.parts() {
		if name := names[p.Number]; name != "" {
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
		p.alias = withoutCount(p.Class)
		if p.alias != "" && used[p.alias] {
			p.alias, p.Class = p.Class, p.alias
		}
	}
}

func plainSpelling(class string) string {
	return strings.TrimSuffix(fold(norm.NFKC.String(class)), ".")
}

// AreOneClass reports whether two names would be read as spellings of one class.
func AreOneClass(a, b string) bool { return plainSpelling(a) == plainSpelling(b) }

// joinSpellings gives classes that differ only in case, accents' encoding, width or a final full stop
// their commonest spelling, unless the labels number them apart.
func (d *draft) joinSpellings() {
	type class struct{ name, number string }
	uses := map[class]int{}
	for p := range d.parts() {
		uses[class{p.Class, p.Number}]++
	}
	plain := func(c class) class { return class{plainSpelling(c.name), c.number} }
	commonestFirst := func(a, b class) int { return cmp.Or(uses[b]-uses[a], strings.Compare(a.name, b.name)) }
	usual := map[class]string{}
	spelling := map[class]string{}
	for _, c := range slices.SortedFunc(maps.Keys(uses), commonestFirst) {
		usual[plain(c)] = cmp.Or(usual[plain(c)], c.name)
		spelling[c] = usual[plain(c)]
		if norm.NFC.String(c.name) != norm.NFC.String(spelling[c]) {
			d.notes.add("class "+c.name, "is taken as a spelling of "+spelling[c])
		}
	}
	for p := range d.parts() {
		if name := spelling[class{p.Class, p.Number}]; name != p.Class {
			p.alias = p.Class
			p.Class = name
		}
	}
}

// className returns a class as it is compared.
func className(asked string) string { return fold(strings.TrimSpace(asked)) }

// A classSet is the classes that a flag names.
type classSet struct{ names, numbers map[string]bool }

func (c classSet) isEmpty() bool { return len(c.names)+len(c.numbers) == 0 }

func (c classSet) holds(p *part) bool {
	return !c.isEmpty() && (c.names[fold(p.Class)] || c.names[fold(p.alias)] || c.numbers[fold(p.Number)])
}

// A choice says which parts are targets and which are ignored. The rest are ground.
type choice struct {
	targets, ignored classSet
	allDifficult     bool // then the flag says nothing, as in some of CVAT's exports
}

func (c choice) kindOf(p *part) label.Kind {
	switch {
	case p.kind == label.Void || c.ignored.holds(p):
		return label.Void
	case !c.targets.isEmpty() && !c.targets.holds(p):
		return label.Ground
	case p.kind == label.Difficult && !c.allDifficult:
		return label.Void
	}
	return label.Object
}

// remark returns a warning if the entry has parts that are no target, and the user may not expect that.
func (c choice) remark(e entry) string {
	for i := range e.parts {
		if p := &e.parts[i]; p.Class == "" && p.Number == "" && c.kindOf(p) == label.Ground {
			return "has an object with no class, which --class leaves out"
		}
	}
	return ""
}

func (d *draft) chooseClasses(opts Options) (c choice, err error) {
	d.joinSpellings()
	if d.layout == label.LabelMe {
		d.joinCounted()
	}
	for _, class := range opts.Ignore {
		if slices.ContainsFunc(opts.Classes, func(other string) bool { return className(other) == className(class) }) {
			return c, fmt.Errorf("both --class and --ignore name %s", class)
		}
	}
	if c.targets, err = d.findClasses("--class", opts.Classes); err != nil {
		return c, err
	}
	// A mask's unlabelled value need not occur: the test photos may be labelled in full.
	ignore := slices.DeleteFunc(slices.Clone(opts.Ignore), func(class string) bool {
		return d.layout == Masks && class != "" && isNumber(class)
	})
	if c.ignored, err = d.findClasses("--ignore", ignore); err != nil {
		return c, err
	}
	c.allDifficult = !d.has(func(p *part) bool { return c.kindOf(p) == label.Object })
	return c, nil
}

// findClasses takes each class as a name if there is such a one, and else as a number.
func (d *draft) findClasses(flag string, asked []string) (classSet, error) {
	found := classSet{map[string]bool{}, map[string]bool{}}
	for _, class := range asked {
		class = className(class)
		isNamed := func(p *part) bool {
			return p.Class != p.Number && (fold(p.Class) == class || fold(p.alias) == class)
		}
		switch {
		case class == "":
			return found, fmt.Errorf("%s needs a name or a number; %s", flag, d.classesPresent())
		case d.has(isNamed):
			found.names[class] = true
		case d.has(func(p *part) bool { return fold(p.Number) == class }):
			found.numbers[class] = true
		default:
			return found, fmt.Errorf("%s %s: no object is of that class; %s", flag, class, d.classesPresent())
		}
	}
	return found, nil
}

func (d *draft) classesPresent() string {
	present := map[string]bool{}
	for p := range d.parts() {
		if p.Class != "" && p.Number != "" && p.Number != p.Class {
			present[fmt.Sprintf("%s (%s)", p.Class, p.Number)] = true
		} else if p.Class != "" {
			present[p.Class] = true
		}
	}
	if len(present) == 0 {
		return "these labels have no classes"
	}
	return "present: " + text.List(atMost(100, slices.SortedFunc(maps.Keys(present), compareNames)), "and")
}
