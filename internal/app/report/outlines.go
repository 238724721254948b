package report

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"dorsal/internal/app/study"
)

// This file holds what the page says of recipes that give outliners, for which false looks say little.

// Outliners returns their sections.
func (p *page) Outliners() []section {
	return slices.DeleteFunc(slices.Clone(p.Sections), func(s section) bool { return !s.Outlines() })
}

// An outlineSummary holds means over a recipe's runs, and the deviation of their merit.
type outlineSummary struct{ Merit, Deviation, ObjectF1, Precision, Recall, CountError, Seconds float64 }

func (s section) OutlineSummary() outlineSummary {
	merit, deviation := stat.MeanStdDev(s.Each((*study.Run).Merit), nil)
	return outlineSummary{
		Merit:      merit,
		Deviation:  deviation,
		ObjectF1:   s.mean(func(r *study.Run) float64 { return r.Test.ObjectF1 }),
		Precision:  s.mean(func(r *study.Run) float64 { return r.Test.Precision }),
		Recall:     s.mean(func(r *study.Run) float64 { return r.Test.Recall }),
		CountError: s.mean(func(r *study.Run) float64 { return r.Test.CountError }),
		Seconds:    s.Summary().Seconds,
	}
}
