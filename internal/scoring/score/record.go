package score

import (
	"image"

	"dorsal/eval/detect"
	"dorsal/eval/stream"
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
	findings    []detect.Finding // nil for a program that does not detect
	pairing     *ClassPairing    // an outliner's
	classes     []lang.Class     // the same
}

func (s *Scorer) newRecord(key cacheKey, items []dataset.Item) *record {
	r := &record{calibration: key.calibration, measures: key.measures, items: items}
	r.outcomes = make([]Outcome, len(s.Items))
	if key.isCalibrated() {
		r.findings = make([]detect.Finding, len(items))
	}
	return r
}

// recordOf returns the record of all the measures of a program.
func (s *Scorer) recordOf(p *lang.Program, items []dataset.Item) *record {
	r := s.newRecord(keyOf(p, All), items)
	if p.IsOutliner() {
		r.findings = make([]detect.Finding, len(items))
		r.classes = p.Classes()
		r.pairing = new(PairClasses(items, r.classes))
	}
	return r
}

// addAttention scores what a program made of a photo.
func (r *record) addAttention(evaluator *Evaluator, photo int, a *stream.Attention) {
	if r.pairing != nil {
		all, _ := a.Outlines(new(0.0)) // it is an outliner
		const anyArea = 0              // the least areas have been applied
		labels, outlines := r.pairing.Apply(r.items[photo], detect.Keep(all.Objects, r.classes, anyArea))
		r.findings[photo] = labels.MatchOutlines(outlines)
		r.findings[photo].NoteCandidates(all.Objects)
	}
	r.add(evaluator, photo, a.Unstretched(), a.Frame, targetOf(r.items[photo], a.Frame))
}

// add scores an unstretched map of cells. The target is nil for a photo that has none.
func (r *record) add(evaluator *Evaluator, photo int, cells ops.Map, frame focus.Frame, target *focus.Target) {
	if r.findings != nil && r.pairing == nil {
		r.findings[photo] = Example(r.items[photo], cells, frame).Match(&r.calibration)
	}
	if target != nil {
		r.outcomes[photo] = evaluator.Outcome(cells, frame, target, r.measures)
	}
}

func (r *record) scores(name string) Scores {
	scores := Summarise(name, r.outcomes)
	scores.Detection = detect.Summarise(r.findings)
	for i := 0; i < len(r.outcomes) && scores.IsOfOutliner(); i++ {
		f := r.findings[i]
		r.outcomes[i].Merit = detect.Overlap{Found: len(f.Matches), Labelled: len(f.Objects), Both: f.Right()}.Dice()
		if scores.HasOutlines() {
			r.outcomes[i].Merit = f.Agreement.Dice()
		}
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
	return detect.Example{
		Map:    detect.Map{Cells: cells, Frame: frame, Size: image.Pt(item.Mask.W, item.Mask.H)},
		Labels: Labels(item),
	}
}
