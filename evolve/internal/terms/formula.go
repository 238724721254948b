package terms

import (
	"slices"

	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/lists"
)

// A formula is some terms and their weights.
type formula struct {
	features []*feature
	fit.Fit
}

func (f formula) terms() []term {
	return lists.Map(f.features, func(own *feature) term { return own.term })
}

func (f formula) columns() [][]float32 {
	return lists.Map(f.features, func(own *feature) []float32 { return own.values })
}

func (f formula) has(t term) bool {
	return slices.ContainsFunc(f.features, func(own *feature) bool { return own.text == t.text })
}

// isCollinear reports whether another term says nearly the same as term j.
func (f formula) isCollinear(j int) bool {
	for k := range f.features {
		if k != j && f.Correlation(j, k) > 0.95 {
			return true
		}
	}
	return false
}
