package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"dorsal/internal/data/label"
	"dorsal/internal/data/maskfile"
	"dorsal/internal/data/region"
	"dorsal/ops"
)

// voidValue marks unlabelled pixels, and the borders of objects, in Pascal VOC and many sets after it.
const voidValue = "255"

// A maskLabel is an upright mask file whose values are not yet understood.
type maskLabel struct {
	maskfile.Mask
	name  string
	parts [][]ops.Mask // the connected parts of each layer but the ground
}

// valueRules say what the values of a set's masks stand for. One file seldom tells, so all are counted.
type valueRules struct {
	kinds   map[string]label.Kind // of the values that are not what their files say
	chosen  bool                  // the user has listed the targets
	objects bool                  // each value in a file is one object, with no class
	plain   bool                  // the values only tell target from ground
	dots    bool                  // each pixel is an object
}

// interpretMasks turns the masks' layers into parts.
func (d *draft) interpretMasks(opts Options) {
	var masks []maskLabel
	for _, e := range d.entries {
		masks = append(masks, e.masks...)
	}
	if masks == nil {
		return
	}
	rules := valueRules{kinds: map[string]label.Kind{}, chosen: len(opts.Classes) > 0}
	for _, value := range opts.Classes {
		rules.kinds[className(value)] = label.Object
	}
	for _, value := range opts.Ignore {
		rules.kinds[className(value)] = label.Void
	}
	d.notes.add(Masks, rules.findVoid(masks))
	if !rules.chosen {
		d.notes.add(Masks, rules.findGround(masks))
	}
	c := rules.census(masks)
	rules.plain = c.plain
	rules.dots = c.areDots()
	rules.objects = opts.Values == ObjectValues
	if opts.Values == "" && !rules.chosen {
		filePerObject := len(masks) >= 2*len(d.entries) && c.plain
		rules.objects = c.areWhole() && (filePerObject || c.areObjects())
		d.notes.add(Masks, c.doubt(rules.objects))
	}
	for i := range d.entries {
		e := &d.entries[i]
		for _, mask := range e.masks {
			e.addLayers(mask, rules)
		}
		e.masks = nil
	}
}

func (r valueRules) kindOf(layer maskfile.Layer) label.Kind {
	if kind, known := r.kinds[layer.Value]; known && layer.Value != "" {
		return kind
	}
	if layer.Ground {
		return label.Ground
	}
	return label.Object
}

// areas returns the area of each value that is a target so far, and whether any mask has a ground.
func (r valueRules) areas(masks []maskLabel) (areas map[string]int, hasGround bool) {
	areas = map[string]int{}
	for _, mask := range masks {
		for _, layer := range mask.Layers {
			hasGround = hasGround || r.kindOf(layer) == label.Ground
			if r.kindOf(layer) == label.Object {
				areas[layer.Value] += layer.Mask.Area()
			}
		}
	}
	return areas, hasGround
}

// findVoid ignores 255 where it stands apart from other targets: in a palette, as a fence,
// or far above numbers that count from 1. It returns a warning if that is only likely.
func (r valueRules) findVoid(masks []maskLabel) (warning string) {
	if _, known := r.kinds[voidValue]; known {
		return ""
	}
	var withVoid, withOthers, certain int
	for _, mask := range masks {
		if slices.ContainsFunc(mask.Layers, func(l maskfile.Layer) bool { return l.Value == voidValue }) {
			withVoid++
			withOthers += count(len(mask.Layers) > 2)
			certain += count(mask.Indexed || mask.Fenced)
		}
	}
	areas, hasGround := r.areas(masks)
	_, isTarget := areas[voidValue]
	delete(areas, voidValue)
	highest := 0
	for value := range areas {
		number, _ := strconv.Atoi(value)
		highest = max(highest, number)
	}
	switch {
	case !isTarget, highest == 0, highest >= 254, !hasGround && len(areas) < 2, 2*withOthers < withVoid:
		return ""
	case 2*certain > withVoid && highest < 128:
	case highest < 32 || highest <= 2*len(areas):
		warning = "255 stands far above their other numbers, so it is taken as unlabelled; " +
			"confirm that with --ignore 255, or list the targets with --class"
	default:
		return ""
	}
	r.kinds[voidValue] = label.Void
	return warning
}

// findGround takes the commonest value as the ground of a set that has no 0, and returns a warning of that.
func (r valueRules) findGround(masks []maskLabel) (warning string) {
	areas, hasGround := r.areas(masks)
	if hasGround || len(areas) < 2 {
		return ""
	}
	values := slices.SortedFunc(maps.Keys(areas), compareNames)
	ground := slices.MaxFunc(values, func(a, b string) int { return areas[a] - areas[b] })
	r.kinds[ground] = label.Ground
	return fmt.Sprintf("have no 0 for the ground, so their commonest value, %s, is taken for it; "+
		"if that is a target, list the targets with --class", ground)
}

// A census counts what tells the numbers of objects from those of classes, over the layers that are targets.
type census struct {
	values              map[string]bool
	lengths             map[int]bool // how many values a file has
	files, consecutive  int          // those with a target, and those whose values are 1 to n
	layers, whole       int          // all, and those in one part
	parts, lone, widest int          // all, those of one pixel, and the greatest area
	deep, plain         bool
}

func (r valueRules) census(masks []maskLabel) census {
	c := census{values: map[string]bool{}, lengths: map[int]bool{}, plain: true}
	for _, mask := range masks {
		var length, highest int
		for i, layer := range mask.Layers {
			if r.kindOf(layer) != label.Object || layer.Ground {
				continue
			}
			c.addLayer(layer, mask.parts[i])
			number, _ := strconv.Atoi(layer.Value)
			highest = max(highest, number)
			length++
		}
		if length > 0 {
			c.files++
			c.consecutive += count(highest == length)
			c.lengths[length] = true
			c.deep = c.deep || mask.Deep
		}
	}
	return c
}

func (c *census) addLayer(layer maskfile.Layer, parts []ops.Mask) {
	if layer.Value != "" {
		c.values[layer.Value] = true
		c.plain = c.plain && layer.Plain
	}
	c.layers++
	c.whole += count(len(parts) == 1)
	c.parts += len(parts)
	for _, part := range parts {
		c.lone += count(part.Area() == 1)
		c.widest = max(c.widest, part.Area())
	}
}

// Sets seldom have more than manyValues classes, and with up to fewValues, counting looks like classing.
const (
	fewValues  = 4
	manyValues = 32
)

// areWhole allows for some objects that others cut in two.
func (c census) areWhole() bool { return 4*c.whole >= 3*c.layers }

func (c census) areCounted() bool { return len(c.values) > 1 && 10*c.consecutive >= 9*c.files }

func (c census) areObjects() bool {
	if len(c.values) > manyValues {
		return true
	}
	return c.areCounted() && (c.deep || len(c.values) > fewValues && len(c.lengths) > 1)
}

// areDots allows for a few dots that touch.
func (c census) areDots() bool { return c.widest <= 4 && 4*c.lone >= 3*c.parts }

// doubt returns a warning if the numbers could stand for either.
func (c census) doubt(objects bool) string {
	if !c.areCounted() || 10*c.whole < 9*c.layers || objects && len(c.values) > fewValues {
		return ""
	}
	taken := ClassValues
	if objects {
		taken = ObjectValues
	}
	return "their numbers could stand for objects or classes, and are taken as " + taken + "; say which with --values"
}

func (e *entry) addLayers(mask maskLabel, rules valueRules) {
	for i, layer := range mask.Layers {
		like := part{Object: Object{Number: layer.Value}, kind: rules.kindOf(layer)}
		if !rules.objects && !rules.plain {
			like.Class = layer.Value
		}
		pieces := mask.parts[i]
		switch {
		case like.kind == label.Ground:
			continue
		case like.kind == label.Void || rules.objects && !layer.Ground:
			pieces = []ops.Mask{layer.Mask}
		case layer.Ground:
			pieces = layer.Mask.Parts()
		case rules.dots:
			pieces = region.Pixels(layer.Mask)
		}
		if like.kind == label.Object && !rules.chosen && 4*layer.Mask.Area() > 3*mask.Size.X*mask.Size.Y {
			e.notes.add(mask.name, "marks most of the picture; if its targets are dark on light, give --target dark")
		}
		e.addParts(like, pieces...)
	}
}
