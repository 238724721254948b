package scorecard

import (
	"cmp"
	"image"
	"maps"
	"math"
	"slices"
	"strconv"

	"dorsal/eval/detect"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/label"
	"dorsal/lang"
	"dorsal/ops"
)

// A labelStyle is what an outliner makes of a set's labels.
type labelStyle struct {
	classes []classStyle
	boxes   bool // the objects are boxes or dots, and not outlines
	detects bool // an object is found by a point inside it, whatever its outline
	strokes bool // most pixels are unlabelled
	counts  bool // objects matter more than their pixels
	dot     int  // the radius of the box that stands for a dot, in the photo's pixels; 0 unless the labels are dots
}

// A classStyle describes the objects of one class.
type classStyle struct {
	lang.Class
	area    float64 // the mean, in the photos' pixels
	touches bool    // some must be parted from others
	width   float64 // the median of their narrower mean extent, as a share of the photo's longer side
}

// largestSpeck, in pixels, bounds the least area that is inferred from strokes.
const largestSpeck = 50

func className(o dataset.Object) string { return cmp.Or(o.Class, label.DefaultClass) }

func styleOf(set *dataset.Set, aim Aim) (style labelStyle) {
	type tally struct {
		number         string
		objects, parts int
		areas, widths  []float64
	}
	tallies := map[string]*tally{}
	var objects, boxes, dots int
	for _, item := range set.Items {
		masks := map[string][]ops.Mask{}
		for _, o := range item.Objects {
			name := className(o)
			if tallies[name] == nil {
				tallies[name] = &tally{}
			}
			t := tallies[name]
			area := o.Mask.Area()
			if o.Class != "" {
				t.number = o.Number
			}
			width := float64(area) / float64(max(o.Box.Dx(), o.Box.Dy(), 1))
			t.widths = append(t.widths, width/float64(max(item.Mask.W, item.Mask.H)))
			t.areas = append(t.areas, float64(area))
			masks[name] = append(masks[name], o.Mask)
			objects++
			if area == o.Box.Dx()*o.Box.Dy() {
				boxes++
			}
			if area == 1 {
				dots++
			}
		}
		for name, own := range masks {
			tallies[name].objects += len(own)
			tallies[name].parts += len(ops.Union(item.Mask.Size(), own...).Parts())
		}
	}
	style.strokes = hasStrokes(set)
	style.boxes = 2*boxes > objects && !style.strokes // in a mask, boxes that overlap are one other shape
	style.counts = style.boxes
	style.detects = style.boxes || aim == Detect
	if style.boxes && 10*dots >= 9*objects {
		style.dot = dotRadius(set.Items)
	}
	for _, name := range slices.SortedFunc(maps.Keys(tallies), compareNames) {
		t := tallies[name]
		class := classStyle{Class: lang.Class{Name: name}, width: median(t.widths)}
		class.area = lists.Sum(t.areas) / float64(t.objects)
		class.touches = style.boxes || 50*(t.objects-t.parts) > t.objects
		if number, err := strconv.Atoi(t.number); err == nil && number >= 1 && number <= lang.MaxClasses {
			class.Number = number
		}
		if style.strokes { // a stroke lies within an object, so what is much smaller than a stroke is a speck
			class.LeastArea = min(math.Floor(median(t.areas)/4), largestSpeck)
		}
		style.counts = style.counts || class.touches
		style.classes = append(style.classes, class)
	}
	style.checkNumbers()
	return style
}

// indexOf returns the place of a class, or -1.
func (s labelStyle) indexOf(class string) int {
	return slices.IndexFunc(s.classes, func(c classStyle) bool { return c.Name == class })
}

// isBox reports whether an object stands for the ellipse inside it. Among strokes, a thin one is a straight stroke.
func (s labelStyle) isBox(o detect.Object) bool {
	const widestStroke = 8
	fills := o.Mask.Area() == o.Box.Dx()*o.Box.Dy()
	return fills && (s.boxes || s.strokes && min(o.Box.Dx(), o.Box.Dy()) > widestStroke)
}

// hasStrokes reports whether most pixels are unlabelled, so that an object is a stroke and not the whole of a thing.
func hasStrokes(set *dataset.Set) bool {
	var ignored, all int
	for _, item := range set.Items {
		ignored += item.Ignore.Area()
		all += item.Mask.W * item.Mask.H
	}
	return 2*ignored > all
}

// checkNumbers drops the labels' own numbers unless each class has one of its own.
func (s *labelStyle) checkNumbers() {
	seen := map[int]bool{0: true}
	for _, class := range s.classes {
		if seen[class.Number] {
			for i := range s.classes {
				s.classes[i].Number = 0
			}
			return
		}
		seen[class.Number] = true
	}
}

// compareNames puts "2" before "10".
func compareNames(a, b string) int {
	m, errA := strconv.Atoi(a)
	n, errB := strconv.Atoi(b)
	if errA == nil && errB == nil {
		return cmp.Or(cmp.Compare(m, n), cmp.Compare(a, b))
	}
	return cmp.Compare(a, b)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// dotRadius is about a third of the usual distance between neighbouring dots.
func dotRadius(items []dataset.Item) int {
	const mostTried, least, greatest = 50, 3, 12
	distances := []float64{3 * greatest}
	for _, item := range items {
		for _, o := range lists.Spread(item.Objects, mostTried) {
			nearest := math.MaxInt
			for _, other := range item.Objects {
				if d := other.Box.Min.Sub(o.Box.Min); d != (image.Point{}) {
					nearest = min(nearest, d.X*d.X+d.Y*d.Y)
				}
			}
			distances = append(distances, math.Sqrt(float64(nearest)))
		}
	}
	return int(min(max(median(distances)/3, least), greatest))
}

// objects returns an item's, each with a name for its class, and a box around each dot.
func (s labelStyle) objects(item dataset.Item) (objects []detect.Object) {
	for _, o := range item.Objects {
		own := detect.Object{Class: className(o), Box: o.Box, Mask: o.Mask}
		if s.dot > 0 {
			own.Box = o.Box.Inset(-s.dot).Intersect(image.Rectangle{Max: o.Mask.Size()})
			own.Mask.Runs = nil
			for y := own.Box.Min.Y; y < own.Box.Max.Y; y++ {
				run := ops.Run{Y: int32(y), X0: int32(own.Box.Min.X), X1: int32(own.Box.Max.X)}
				own.Mask.Runs = append(own.Mask.Runs, run)
			}
		}
		objects = append(objects, own)
	}
	return objects
}

// OutlineSize returns the working size for an outliner: the photos' own,
// unless even the narrowest class is so wide that fewer pixels will do.
func OutlineSize(set *dataset.Set) int {
	style := styleOf(set, Outline)
	enough := 128.0 // pixels across an object
	if style.boxes {
		enough = 20 // a box says little of the outline, so it asks for few
	}
	var sides []float64
	for _, item := range set.Items {
		sides = append(sides, float64(max(item.Mask.W, item.Mask.H)))
	}
	narrowest := slices.MinFunc(style.classes, func(a, b classStyle) int { return cmp.Compare(a.width, b.width) })
	size := enough / narrowest.width
	if style.dot > 0 || size > 0.75*median(sides) {
		return lang.OwnSize
	}
	return min(int(math.Ceil(size/32))*32, 8192)
}

// CallsForOutliner reports whether detecting is better done on pixels than
// on cells: where there are classes to tell apart, dots, or objects to count.
func CallsForOutliner(set *dataset.Set) bool {
	style := styleOf(set, Detect)
	objects := 0
	for _, item := range set.Items {
		objects += len(item.Objects)
	}
	return len(style.classes) > 1 || style.dot > 0 || objects >= 2*set.WithTarget()
}
