// Package score measures how well programs find the targets of a dataset.
package score

import (
	"math"

	"dorsal/eval/detect"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// An Outcome is how a program did on one photo.
type Outcome struct {
	Fitness         float64 // the F-measure, summed over 20 thresholds
	Hits            uint8   // at how many of them the first region touches the target
	FalseDetections uint8   // the false looks under the disk focus
	Proto           uint8   // the same under the proto-object focus
	Blank           bool    // nothing was salient
	Merit           float64 // an outliner's: see [Scores.Merit]
	Own             float64 // see [Scores.OwnFitness]
}

// Scores sum up a program's outcomes on the photos that have a target.
type Scores struct {
	Name                 string  `json:"name"`
	Fitness              float64 `json:"fitness"`
	Hits                 float64 `json:"hits"`
	FalseDetections      float64 `json:"false_detections"`
	FalseDetectionsSD    float64 `json:"false_detections_sd"`
	Failures             int     `json:"failures"`
	FirstHitRate         float64 `json:"first_hit_rate"`
	ProtoFalseDetections float64 `json:"proto_false_detections"`
	ProtoSD              float64 `json:"proto_false_detections_sd"`
	ProtoFailures        int     `json:"proto_failures"`

	OwnFitness *float64 `json:"own_fitness,omitempty"` // the mean of a user's fitness, if one was measured

	*Detection // nil for a finder with no calibration

	Intervals *Intervals `json:"intervals,omitempty"` // only of cross-validated scores

	Outcomes []Outcome `json:"-"` // in the order of [Scorer.Items]
}

// Detection is the part of [Scores] that a calibration adds.
type Detection = detect.Scores

// Summarise returns the means of some outcomes.
func Summarise(name string, outcomes []Outcome) Scores {
	s := Scores{Name: name, Outcomes: outcomes}
	var disk, proto histogram
	for _, o := range outcomes {
		s.Fitness += o.Fitness
		s.Hits += float64(o.Hits)
		disk.add(o.FalseDetections)
		proto.add(o.Proto)
	}
	n := float64(len(outcomes))
	s.Fitness /= n
	s.Hits /= n
	s.FirstHitRate = float64(disk[0]) / n
	s.FalseDetections, s.FalseDetectionsSD = disk.meanAndDeviation()
	s.ProtoFalseDetections, s.ProtoSD = proto.meanAndDeviation()
	s.Failures, s.ProtoFailures = disk[focus.Attempts], proto[focus.Attempts]
	return s
}

// SummariseOwn sets [Scores.OwnFitness] from the outcomes.
func (s *Scores) SummariseOwn() {
	sum := 0.0
	for _, o := range s.Outcomes {
		sum += o.Own
	}
	s.OwnFitness = new(sum / float64(len(s.Outcomes)))
}

// Merit returns an outliner's main figure, from 0 to 1: its Dice or, where the labels are boxes or dots, its F1.
func (s Scores) Merit() float64 {
	if s.HasOutlines() {
		return s.Dice
	}
	return s.F1
}

// MeritName names that figure.
func (s Scores) MeritName() string {
	if s.HasOutlines() {
		return "Dice"
	}
	return "F1"
}

// IsOfOutliner reports whether the program outlines, so that its false looks are not its main figure.
func (s Scores) IsOfOutliner() bool { return s.Detection != nil && s.Outlining != nil }

// A histogram counts searches by their false looks.
type histogram [focus.Attempts + 1]int

func (h *histogram) add(looks uint8) { h[looks]++ }

func (h *histogram) meanAndDeviation() (mean, deviation float64) {
	var n, sum, squares int
	for looks, count := range h {
		n += count
		sum += count * looks
		squares += count * looks * looks
	}
	return float64(sum) / float64(n), math.Sqrt(float64(n*squares-sum*sum)) / float64(n)
}

// Measures say which parts of an [Outcome] to find.
type Measures uint8

const (
	Regions     Measures = 1 << iota // Fitness and Hits
	DiskSearch                       // FalseDetections
	ProtoSearch                      // Proto
	Detections                       // [Scores.Detection], which takes in the photos with no target
	All         = Regions | DiskSearch | ProtoSearch | Detections
)

// An Evaluator scores maps of cells against targets. Its zero value is ready for use.
// It is not safe for concurrent use.
type Evaluator struct {
	scanner  *focus.Scanner
	saliency ops.Map
}

func (e *Evaluator) prepare(frame focus.Frame) {
	if e.scanner == nil || e.scanner.Frame != frame {
		e.scanner = focus.NewScanner(frame)
		e.saliency = ops.NewMap(frame.Columns(), frame.Rows())
	}
}

// Outcome stretches a map of cells, and measures it.
func (e *Evaluator) Outcome(cells ops.Map, frame focus.Frame, target *focus.Target, wanted Measures) (o Outcome) {
	e.prepare(frame)
	o.Blank = wanted == All && cells.IsConstant()
	if wanted&Regions != 0 {
		target.Stretch(e.saliency, cells)
		fitness, hits := e.scanner.Fitness(e.saliency, target)
		o.Fitness, o.Hits = fitness, uint8(hits)
	}
	if wanted&(DiskSearch|ProtoSearch) != 0 {
		ops.Stretch(e.saliency, cells)
	}
	if wanted&DiskSearch != 0 {
		o.FalseDetections = uint8(e.scanner.FalseLooks(e.saliency, target, focus.Disk))
	}
	if wanted&ProtoSearch != 0 {
		o.Proto = uint8(e.scanner.FalseLooks(e.saliency, target, focus.Proto))
	}
	return o
}
