package scorecard

import (
	"context"
	"slices"

	"dorsal/eval/detect"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
	"dorsal/internal/base/portable"
	"dorsal/lang"
	"dorsal/ops"
)

// calibrate chooses how each class's pixels become objects, and moves the biases of the cards to suit.
func (o *outliner) calibrate(ctx context.Context, cards []finished) (classes []lang.Class, err error) {
	if o.style.strokes { // a stroke says nothing of an object's extent
		return o.plainClasses(), nil
	}
	points, err := o.pointsOf(ctx, cards)
	if err != nil {
		return nil, err
	}
	for _, class := range o.style.classes {
		inside := slices.Index(o.goals, goal{class: class.Name})
		cores := slices.Index(o.goals, goal{class.Name, true})
		column := func(g int) []ops.Map {
			if g < 0 {
				return make([]ops.Map, len(points))
			}
			return lists.Map(points, func(own []ops.Map) ops.Map { return own[g] })
		}
		best, err := o.calibrateClass(ctx, class.Class, column(inside), column(cores))
		if err != nil {
			return nil, err
		}
		cards[inside].card = cards[inside].shifted(best.shift)
		if cores >= 0 {
			cards[cores].card = cards[cores].shifted(best.coreShift)
		}
		classes = append(classes, best.class)
	}
	return classes, nil
}

// calibrateClass takes the log-odds of a class and of its cores on each canvas. Those of no cores are zero maps.
func (o *outliner) calibrateClass(ctx context.Context, class lang.Class, points, cores []ops.Map) (setting, error) {
	class.FillHoles = false
	c := calibrator{style: o.style, class: class}
	for i := range points {
		c.add(outlineExample{o.canvases[i].Labels, points[i], cores[i]})
	}
	return c.search(ctx)
}

func (c card) shifted(points float64) card {
	c.Weights = slices.Clone(c.Weights)
	c.Weights[0] += points
	return c
}

// A calibrator finds the settings of one class by coordinate ascent on the training photos.
type calibrator struct {
	style    labelStyle
	class    lang.Class
	examples []outlineExample
	areas    []float64 // of the labelled objects
}

// An outlineExample is labels, with the log-odds of a class and of its cores. cores may be the zero map.
type outlineExample struct {
	detect.Labels
	points, cores ops.Map
}

// A setting is what a calibrator chooses, and how well that does.
type setting struct {
	class            lang.Class
	shift, coreShift float64
	merit            float64
}

func (c *calibrator) add(e outlineExample) {
	isOther := func(o detect.Object) bool { return o.Class != c.class.Name }
	e.Objects = slices.DeleteFunc(slices.Clone(e.Objects), isOther)
	for _, o := range e.Objects {
		c.areas = append(c.areas, float64(o.Mask.Area()))
	}
	c.examples = append(c.examples, e)
}

func (c *calibrator) search(ctx context.Context) (best setting, err error) {
	best = setting{class: c.class, merit: -1}
	if len(c.areas) == 0 {
		return best, nil
	}
	hasCores := c.examples[0].cores.Pix != nil
	// climb tries steps each way, and goes on in the direction that gains.
	climb := func(step func(s *setting, sign float64)) {
		for _, sign := range [...]float64{-1, +1} {
			moved := false
			for range 4 {
				next := best
				step(&next, sign)
				next = c.try(ctx, next)
				if next.merit <= best.merit+leastGain {
					break
				}
				best = next
				moved = true
			}
			if moved {
				return
			}
		}
	}
	best = c.try(ctx, best)
	for best.merit <= 0 && best.shift < 6 { // a weak cue for a rare class finds nothing, and no small step gains
		best.shift++
		best = c.try(ctx, best)
	}
	filled := best
	filled.class.FillHoles = true
	filled = c.try(ctx, filled)
	if filled.merit >= best.merit {
		best = filled
	}
	if hasCores {
		climb(func(s *setting, sign float64) { s.coreShift += float64(0.6 * sign) })
	}
	climb(func(s *setting, sign float64) { s.shift += float64(0.5 * sign) })
	return best, context.Cause(ctx)
}

// leastGain keeps a setting plain unless another is clearly better.
const leastGain = 0.001

// try fills in the best least area and threshold for a setting, and its merit.
func (c *calibrator) try(ctx context.Context, s setting) setting {
	class := s.class
	if c.examples[0].cores.Pix != nil {
		class.Cores = "cores"
	}
	candidates := make([][]detect.Outline, len(c.examples))
	_ = parallel.For(ctx, len(candidates), func(_, i int) error { // the caller asks the context
		e := c.examples[i]
		segmentation := detect.Segment([]ops.Map{chances(e.points, s.shift)}, []ops.Map{chances(e.cores, s.coreShift)})
		candidates[i] = segmentation.Candidates([]lang.Class{class})
		return nil
	})
	s.class.LeastArea, s.class.Threshold = 0, 0
	comparisons := make([]comparison, len(candidates))
	s.merit = c.merit(ctx, candidates, s.class, comparisons)
	improve := func(change func(*lang.Class)) {
		next := s
		change(&next.class)
		next.merit = c.merit(ctx, candidates, next.class, comparisons)
		if next.merit > s.merit+leastGain {
			s = next
		}
	}
	for _, share := range [...]float64{0.03, 0.08, 0.15, 0.25, 0.4} {
		improve(func(class *lang.Class) { class.LeastArea = roundTo(portable.Round(share*median(c.areas), 2), 0) })
	}
	for _, threshold := range [...]float64{0.6, 0.65, 0.7, 0.75, 0.8, 0.85} {
		improve(func(class *lang.Class) { class.Threshold = threshold })
	}
	return s
}

// chances returns those of some log-odds after a shift, or the zero map for the zero map.
func chances(points ops.Map, shift float64) ops.Map {
	if points.Pix == nil {
		return points
	}
	m := ops.NewMap(points.W, points.H)
	scratch := make([]float32, points.W)
	for y := range m.H {
		kernel.Rescale(scratch, points.Row(y), float32(-shift), 1)
		kernel.Logistic(m.Row(y), scratch, scratch)
	}
	return m
}

// A comparison is that of some outlines with an example's labels.
type comparison struct {
	isMade    bool
	outlines  []detect.Outline
	finding   detect.Finding
	agreement detect.Agreement
}

// compare brings a comparison up to date. Most settings keep the same candidates as the last did.
func (c *calibrator) compare(last *comparison, e outlineExample, kept []detect.Outline) {
	same := func(a, b detect.Outline) bool { return a.Mask.Runs[0] == b.Mask.Runs[0] }
	if last.isMade && slices.EqualFunc(last.outlines, kept, same) {
		return
	}
	*last = comparison{isMade: true, outlines: kept}
	if c.style.detects {
		last.finding = e.MatchOutlines(kept)
	} else {
		last.agreement = e.Compare(kept)
	}
}

// merit is mostly what the labels call for: Dice for regions, the F1 of outlines where objects touch, and for
// boxes the F1 of detections, less some of the error in the count. last holds each example's latest comparison.
func (c *calibrator) merit(
	ctx context.Context, candidates [][]detect.Outline, class lang.Class, last []comparison,
) float64 {
	_ = parallel.For(ctx, len(last), func(_, i int) error { // the caller asks the context
		c.compare(&last[i], c.examples[i], detect.Keep(candidates[i], []lang.Class{class}, 1))
		return nil
	})
	var agreement detect.Agreement
	var findings []detect.Finding
	for _, own := range last {
		findings = append(findings, own.finding)
		agreement.Add(own.agreement)
	}
	switch {
	case c.style.detects:
		scores := detect.Summarise(findings)
		return scores.F1 - float64(0.3*scores.CountError*float64(len(findings))/float64(len(c.areas)))
	case c.style.counts:
		return agreement.ObjectF1() + float64(0.25*agreement.Dice())
	}
	return agreement.Dice() + float64(0.1*agreement.ObjectF1())
}
