package score

import (
	"context"
	"fmt"
	"slices"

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
	return slices.ContainsFunc(set.Items, func(item dataset.Item) bool { return len(item.Points) > 0 || item.HasDensity() })
}

// WithMetrics is [Programs] that also returns each program's metrics. It reads each photo once.
func WithMetrics(ctx context.Context, set *dataset.Set, resources Resources, programs ...*lang.Program) ([]Scores, []Metrics, error) {
	s, err := NewScorer(set, resources)
	if err != nil {
		return nil, nil, err
	}
	items := s.itemsOf(albumShape{withEmpty: slices.ContainsFunc(programs, func(p *lang.Program) bool { return p.Calibration != nil })})
	entrants := make([]entrant, len(programs))
	for k, p := range programs {
		if entrants[k].Stream, err = stream.Compile(p); err != nil {
			return nil, nil, err
		}
		entrants[k].sheet = s.newSheet(ask(p, All), items)
	}
	job := stream.Job[[]total]{Copies: metricCopies}
	job.Do = func(ctx context.Context, i int, photo stream.Photo) ([]total, error) {
		return measureEntrants(ctx, entrants, i, photo, items[i])
	}
	for parts, err := range stream.Each(ctx, s.Memory, slices.Values(Photos(items, s.Bands)), job) {
		if err != nil {
			return nil, nil, err
		}
		for k := range parts {
			entrants[k].total.add(&parts[k])
		}
	}
	scores, metrics := make([]Scores, len(programs)), make([]Metrics, len(programs))
	for k := range entrants {
		scores[k], metrics[k] = entrants[k].sheet.scores(programs[k].Name), entrants[k].total.means()
	}
	return scores, metrics, nil
}

type entrant struct {
	*stream.Stream
	sheet *sheet
	total total
}

// measureEntrants marks photo i on each entrant's sheet, and returns their metrics on it.
func measureEntrants(ctx context.Context, entrants []entrant, i int, photo stream.Photo, item dataset.Item) ([]total, error) {
	im, err := photo.Load()
	if err != nil {
		return nil, err
	}
	truth, err := truthOf(item)
	if err != nil {
		return nil, err
	}
	var judge Judge
	parts := make([]total, len(entrants))
	for k := range entrants {
		a, err := entrants[k].Attend(ctx, photo.Holding(im))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", photo.Name, err)
		}
		if entrants[k].sheet.mark(&judge, i, a.Unstretched(), a.Frame, targetOf(item, a.Frame)); item.HasTarget() {
			parts[k] = truth.measure(a.Map())
		}
	}
	return parts, nil
}

// metricCopies counts the photo, its density, and a map before and after it is resized.
const metricCopies = 4

// A truth is an item with its density at hand, if it has one.
type truth struct {
	dataset.Item
	density ops.Map
}

func truthOf(item dataset.Item) (t truth, err error) {
	if t.Item = item; item.HasDensity() {
		t.density, err = item.Density()
	}
	return t, err
}

// measure scores a map of the item's size.
func (t truth) measure(m ops.Map) (one total) {
	if len(t.Points) > 0 {
		one.points, one.aucJudd, one.nss = 1, metric.AUCJudd(m, t.Points), metric.NSS(m, t.Points)
	}
	if t.HasDensity() {
		one.densities, one.cc, one.sim, one.kl = 1, metric.CC(m, t.density), metric.SIM(m, t.density), metric.KL(m, t.density)
	}
	if one.points+one.densities == 0 {
		one.masks, one.f, one.mae = 1, metric.F(m, t.Mask), metric.MAE(m, t.Mask)
	}
	return one
}

// A total is the sum of the metrics of some photos.
type total struct {
	points, densities, masks       float64 // how many have that kind of label
	aucJudd, nss, cc, sim, kl, mae float64
	f                              metric.FCurve
}

func (t *total) add(u *total) {
	t.points, t.aucJudd, t.nss = t.points+u.points, t.aucJudd+u.aucJudd, t.nss+u.nss
	t.densities, t.cc, t.sim, t.kl = t.densities+u.densities, t.cc+u.cc, t.sim+u.sim, t.kl+u.kl
	t.masks, t.mae = t.masks+u.masks, t.mae+u.mae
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
