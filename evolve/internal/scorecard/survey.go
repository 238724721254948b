package scorecard

import (
	"math/rand/v2"
	"slices"

	"dorsal/internal/base/lists"
	"dorsal/lang"
	"dorsal/ops"
)

// A survey lists the simplest trees: each band, by itself and under each detector. There are only a few hundred,
// and they do best on new photos, so a finder tries them all in turn and leaves none to chance.
type survey []*lang.Node

// newSurvey puts the bands first, and then the rest at random, so that a short run meets some of every kind.
// The trees of one band and size stay together, since they share most of their filters.
func (b *breeder) newSurvey(rng *rand.Rand) survey {
	var groups [][]*lang.Node
	for _, band := range b.bands {
		groups = append(groups, b.slopes(band))
		for _, sigma := range [...]float64{2, 4, 8, 16} {
			groups = append(groups, b.detectors(band, sigma))
		}
	}
	rng.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
	return slices.Concat(b.bands, slices.Concat(groups...))
}

// operators returns the facts of each function of one argument that trees may use.
func (b *breeder) operators() []*lang.Operator {
	return lists.Map(slices.Compact(slices.Clone(b.trees.unary)), b.operator)
}

// slopes returns the size of a band's change in each direction.
func (b *breeder) slopes(band *lang.Node) (trees []*lang.Node) {
	for _, op := range b.operators() {
		if op.Oriented && slices.Contains(b.trees.unary, "abs") {
			trees = append(trees, lang.Call("abs", lang.Call(op.Name, band)))
		}
	}
	return trees
}

// detectors returns a band under each detector that has a σ.
func (b *breeder) detectors(band *lang.Node, sigma float64) (trees []*lang.Node) {
	for _, op := range b.operators() {
		if op.Detects && op.Tuning != nil && op.Tuning.Param == "sigma" {
			trees = append(trees, op.Tuned(band, sigma))
		}
	}
	return trees
}

// surveyed returns the readings of so many of the survey's trees, from the first on. After its end it begins again.
func (b *breeder) surveyed(rng *rand.Rand, first, count int) (found []*measurement) {
	for i := range min(count, len(b.survey)) {
		view := newView(b.survey[(first+i)%len(b.survey)], b.level)
		for _, n := range b.readings(rng, view) {
			if b.isSound(n) {
				found = append(found, newMeasurement(n))
			}
		}
	}
	return found
}

// oriented returns the first band's steepest changes in each direction. They alone can tell a target from its mirror.
func (b *breeder) oriented() (found []*measurement) {
	const radius = ops.Cell // so that a cell holds the steepest, and not the mean
	for _, op := range b.operators() {
		for _, extreme := range [...]string{"local-max", "local-min"} {
			if op.Oriented && slices.Contains(b.trees.unary, extreme) {
				tree := lang.Call(extreme, lang.Call(op.Name, b.bands[0]), lang.Num(radius))
				found = append(found, newMeasurement(newView(tree, b.level)))
			}
		}
	}
	return found
}
