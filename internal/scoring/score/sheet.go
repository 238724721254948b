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

// A sheet gathers how one program does on each photo. Different photos may be marked at once.
type sheet struct {
	calibration lang.Calibration
	measures    Measures
	items       []dataset.Item   // those with a target first
	outcomes    []Outcome        // of those with a target
	findings    []detect.Finding // nil without a calibration
}

func (s *Scorer) newSheet(q question, items []dataset.Item) *sheet {
	sh := &sheet{calibration: q.calibration, measures: q.measures, items: items, outcomes: make([]Outcome, len(s.Items))}
	if q.isCalibrated() {
		sh.findings = make([]detect.Finding, len(items))
	}
	return sh
}

// mark judges an unstretched map of cells. The target is nil for a photo that has none.
func (sh *sheet) mark(judge *Judge, photo int, cells ops.Map, frame focus.Frame, target *focus.Target) {
	if sh.findings != nil {
		sh.findings[photo] = Example(sh.items[photo], cells, frame).Match(&sh.calibration)
	}
	if target != nil {
		sh.outcomes[photo] = judge.Outcome(cells, frame, target, sh.measures)
	}
}

func (sh *sheet) scores(name string) Scores {
	scores := Summarise(name, sh.outcomes)
	if scores.Detection = detect.Summarise(sh.findings); sh.measures != All {
		scores.Outcomes = nil
	}
	return scores
}

func targetOf(item dataset.Item, frame focus.Frame) *focus.Target {
	if !item.HasTarget() {
		return nil
	}
	return focus.NewTarget(item.Mask, frame)
}

// Example returns an item with its unstretched map of cells, as detection takes them.
func Example(item dataset.Item, cells ops.Map, frame focus.Frame) detect.Example {
	objects := lists.Map(item.Objects, func(o dataset.Object) detect.Object {
		return detect.Object{Class: o.Class, Box: o.Box, Mask: o.Mask}
	})
	return detect.Example{
		Map:    detect.Map{Cells: cells, Frame: frame, Size: image.Pt(item.Mask.W, item.Mask.H)},
		Labels: detect.Labels{Name: item.Name, Objects: objects},
	}
}
