package terms

import (
	"slices"

	"dorsal/evolve/fit"
)

// A formula is some terms and their weights.
type formula struct {
	features []*feature
	fit.Fit
}

func (f formula) terms() (terms []term) {
	for _, feature := range f.features {
		terms = append(terms, feature.term)
	}
	return terms
}

func (f formula) columns() (columns [][]float32) {
	for _, feature := range f.features {
		columns = append(columns, feature.values)
	}
	return columns
}

func (f formula) has(t term) bool {
	return slices.ContainsFunc(f.features, func(own *feature) bool { return own.text == t.text })
}

// hasTwin reports whether another term says nearly the same as term j.
func (f formula) hasTwin(j int) bool {
	for k := range f.features {
		if k != j && f.Likeness(j, k) > 0.95 {
			return true
		}
	}
	return false
}
