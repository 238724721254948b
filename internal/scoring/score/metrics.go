package score

import (
	"context"
	"fmt"
	"image"
	"slices"

	"dorsal/eval/detect"
	"dorsal/eval/stream"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/metric"
	"dorsal/lang"
	"dorsal/ops"
)

// Metrics are the field's, on maps at the size of the photos that have a target.
// Each group is nil unless some photo has its kind of label.
type Metrics struct {
	*OnPoints
	*OnDensities
	*OnMasks
}

// OnPoints are means over the photos with fixation points.
type OnPoints struct {
	AUCJudd float64 `json:"auc_judd"`
	NSS     float64 `json:"nss"`
}

// OnDensities are means over the photos with a fixation density.
type OnDensities struct {
	CC  float64 `json:"cc"`
	SIM float64 `json:"sim"`
	KL  float64 `json:"kl"`
}

// OnMasks are over the photos whose labels are objects.
type OnMasks struct {
	MaxF float64 `json:"max_f"` // at the one threshold that is best for the set
	MAE  float64 `json:"mae"`
}

// HasFixations reports whether a set's labels say where viewers looked.
func HasFixations(set *dataset.Set) bool {
	return slices.ContainsFunc(set.Items, func(item dataset.Item) bool {
		return len(item.Points) > 0 || item.HasDensity()
	})
}

// WithMetrics is [Programs] that also returns each program's metrics. It reads each photo once.
func WithMetrics(
	ctx context.Context, set *dataset.Set, resources Resources, programs ...*lang.Program,
) ([]Scores, []Metrics, error) {
	s, err := NewScorer(set, resources)
	if err != nil {
		return nil, nil, err
	}
	return s.scoreEach(ctx, programs, true)
}

// scoreEach runs programs on one photo after another, and caches nothing.
func (s *Scorer) scoreEach(
	ctx context.Context, programs []*lang.Program, withMetrics bool,
) (_ []Scores, _ []Metrics, err error) {
	detects := func(p *lang.Program) bool { return detect.Check(p) == nil }
	items := s.itemsOf(runnerShape{withEmpty: slices.ContainsFunc(programs, detects)})
	measured := make([]measuredProgram, len(programs))
	for k, p := range programs {
		if measured[k].Stream, err = stream.Compile(p); err != nil {
			return nil, nil, err
		}
		measured[k].record = s.recordOf(p, items)
		measured[k].withMetrics = withMetrics
	}
	job := stream.Job[[]total]{Copies: metricCopies, Extra: measured[0].OutlineBytes}
	job.Do = func(ctx context.Context, i int, photo stream.Photo) ([]total, error) {
		return measurePrograms(ctx, measured, i, s.kept.photo(i, photo), items[i])
	}
	for parts, err := range stream.Each(ctx, s.Memory, slices.Values(Photos(items, s.Bands)), job) {
		if err != nil {
			return nil, nil, err
		}
		for k := range parts {
			measured[k].total.add(&parts[k])
		}
	}
	scores, metrics := make([]Scores, len(programs)), make([]Metrics, len(programs))
	for k := range measured {
		scores[k] = measured[k].record.scores(programs[k].Name)
		metrics[k] = measured[k].total.means()
	}
	return scores, metrics, nil
}

type measuredProgram struct {
	*stream.Stream
	record      *record
	total       total
	withMetrics bool
}

// measurePrograms adds photo i to each program's record, and returns their metrics on it.
func measurePrograms(
	ctx context.Context, measured []measuredProgram, i int, photo stream.Photo, item dataset.Item,
) ([]total, error) {
	im, err := photo.Load()
	if err != nil {
		return nil, err
	}
	truth, err := groundTruthOf(item)
	if err != nil {
		return nil, err
	}
	var evaluator Evaluator
	parts := make([]total, len(measured))
	for k := range measured {
		a, err := measured[k].Attend(ctx, photo.Holding(im))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", photo.Name, err)
		}
		measured[k].record.addAttention(&evaluator, i, a)
		if measured[k].withMetrics && item.HasTarget() {
			parts[k] = truth.measure(a.Map())
		}
	}
	return parts, nil
}

// metricCopies counts the photo, its density, and a map before and after it is resized.
const metricCopies = 4

// A groundTruth is an item with its density at hand, if it has one.
type groundTruth struct {
	dataset.Item
	density ops.Map
}

func groundTruthOf(item dataset.Item) (t groundTruth, err error) {
	t.Item = item
	if item.HasDensity() {
		t.density, err = item.Density()
	}
	return t, err
}

// measure scores a map of the item's size.
func (t groundTruth) measure(m ops.Map) (one total) {
	if len(t.Ignore.Runs) > 0 {
		t, m = t.labelledPart(m)
	}
	if len(t.Points) > 0 {
		one.points = 1
		one.aucJudd = metric.AUCJudd(m, t.Points)
		one.nss = metric.NSS(m, t.Points)
	}
	if t.HasDensity() {
		one.densities = 1
		one.cc = metric.CC(m, t.density)
		one.sim = metric.SIM(m, t.density)
		one.kl = metric.KL(m, t.density)
	}
	if one.points+one.densities == 0 {
		one.masks = 1
		one.f = metric.F(m, t.Mask)
		one.mae = metric.MAE(m, t.Mask)
	}
	return one
}

// labelledPart returns the truth and a map with only the pixels that are not ignored, laid end to end in one row.
func (t groundTruth) labelledPart(m ops.Map) (groundTruth, ops.Map) {
	labelled := t.Ignore.Complement()
	gather := func(m ops.Map) ops.Map {
		row := ops.Map{W: labelled.Area(), H: 1}
		for _, run := range labelled.Runs {
			row.Pix = append(row.Pix, m.Row(int(run.Y))[run.X0:run.X1]...)
		}
		return row
	}
	part := t
	part.Mask = ops.Mask{W: labelled.Area(), H: 1}
	for x, v := range gather(t.Mask.Map()).Pix {
		if v > 0 {
			part.Mask.Runs = ops.Extend(part.Mask.Runs, ops.Run{X0: int32(x), X1: int32(x + 1)})
		}
	}
	part.Points = nil
	first := 0
	for _, run := range labelled.Runs {
		for _, p := range t.Points {
			if p.In(image.Rect(int(run.X0), int(run.Y), int(run.X1), int(run.Y)+1)) {
				part.Points = append(part.Points, image.Pt(first+p.X-int(run.X0), 0))
			}
		}
		first += int(run.X1 - run.X0)
	}
	if t.HasDensity() {
		part.density = gather(t.density)
	}
	return part, gather(m)
}

// A total is the sum of the metrics of some photos.
type total struct {
	points, densities, masks       float64 // how many have that kind of label
	aucJudd, nss, cc, sim, kl, mae float64
	f                              metric.FCurve
}

func (t *total) add(u *total) {
	t.points += u.points
	t.aucJudd += u.aucJudd
	t.nss += u.nss
	t.densities += u.densities
	t.cc += u.cc
	t.sim += u.sim
	t.kl += u.kl
	t.masks += u.masks
	t.mae += u.mae
	t.f.Add(u.f)
}

func (t *total) means() (m Metrics) {
	if n := t.points; n > 0 {
		m.OnPoints = &OnPoints{t.aucJudd / n, t.nss / n}
	}
	if n := t.densities; n > 0 {
		m.OnDensities = &OnDensities{t.cc / n, t.sim / n, t.kl / n}
	}
	if n := t.masks; n > 0 {
		m.OnMasks = &OnMasks{t.f.Max() / n, t.mae / n}
	}
	return m
}
