package score

import (
	"image"

	"dorsal/eval/detect"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// A record gathers how one program does on each photo. Different photos may be added at once.
type record struct {
	calibration lang.Calibration
	measures    Measures
	items       []dataset.Item   // those with a target first
	outcomes    []Outcome        // of those with a target
	findings    []detect.Finding // nil without a calibration
}

func (s *Scorer) newRecord(key cacheKey, items []dataset.Item) *record {
	r := &record{calibration: key.calibration, measures: key.measures, items: items}
	r.outcomes = make([]Outcome, len(s.Items))
	if key.isCalibrated() {
		r.findings = make([]detect.Finding, len(items))
	}
	return r
}

// add scores an unstretched map of cells. The target is nil for a photo that has none.
func (r *record) add(evaluator *Evaluator, photo int, cells ops.Map, frame focus.Frame, target *focus.Target) {
	if r.findings != nil {
		r.findings[photo] = Example(r.items[photo], cells, frame).Match(&r.calibration)
	}
	if target != nil {
		r.outcomes[photo] = evaluator.Outcome(cells, frame, target, r.measures)
	}
}

func (r *record) scores(name string) Scores {
	scores := Summarise(name, r.outcomes)
	scores.Detection = detect.Summarise(r.findings)
	if r.measures != All {
		scores.Outcomes = nil
	}
	return scores
}

func targetOf(item dataset.Item, frame focus.Frame) *focus.Target {
	if !item.HasTarget() {
		return nil
	}
	return focus.NewTarget(item.Mask, item.Ignore, frame)
}

// Example returns an item with its unstretched map of cells, as detection takes them.
func Example(item dataset.Item, cells ops.Map, frame focus.Frame) detect.Example {
	objects := lists.Map(item.Objects, func(o dataset.Object) detect.Object {
		return detect.Object{Class: o.Class, Box: o.Box, Mask: o.Mask}
	})
	return detect.Example{
		Map:    detect.Map{Cells: cells, Frame: frame, Size: image.Pt(item.Mask.W, item.Mask.H)},
		Labels: detect.Labels{Name: item.Name, Objects: objects, Ignore: item.Ignore},
	}
}
