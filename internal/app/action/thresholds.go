package action

import (
	"fmt"

	"dorsal/eval/detect"
	"dorsal/internal/base/text"
)

// A Sorting is how a program passes and rejects whole photos, over its thresholds.
type Sorting struct {
	Thresholds []detect.OperatingPoint `json:"thresholds"`
	Own        detect.OperatingPoint   `json:"-"` // with no threshold, since each class may have its own

	// Only where a share of escapes was given:
	Chosen      *float64 `json:"chosen_threshold,omitempty"`
	EscapeBound *float64 `json:"escape_bound,omitempty"` // see [detect.EscapeBound]
}

// addSortings gives one to each program that detects, if some photos have no target or a share of escapes is given.
func (t *Table) addSortings(maxEscapes *float64) error {
	if t.WithTarget == t.Images && maxEscapes == nil {
		return nil
	}
	for i, row := range t.Rows {
		if row.Detection == nil {
			continue
		}
		s := &Sorting{Thresholds: detect.OperatingPoints(row.Findings)}
		for _, f := range row.Findings {
			if f.IsUndetected() {
				s.Own.Escapes++
			} else if len(f.Objects) == 0 && len(f.Matches) > 0 {
				s.Own.FalseAlarms++
			}
		}
		t.Rows[i].Sorting = s
	}
	if maxEscapes == nil {
		return nil
	}
	return t.chooseThresholds(*maxEscapes)
}

func (t *Table) chooseThresholds(maxEscapes float64) error {
	for _, row := range t.Rows {
		if row.Sorting == nil {
			return fmt.Errorf("%s gives no confidence, so it has no threshold to choose", row.Name)
		}
		point, ok := detect.ChooseThreshold(row.Thresholds, t.WithTarget, maxEscapes)
		if !ok {
			return fmt.Errorf("no threshold lets so few escape: %s finds nothing at all in %d of %s with a target",
				row.Name, row.Thresholds[0].Escapes, text.Count(t.WithTarget, "photo"))
		}
		row.Chosen = &point.Threshold
		row.EscapeBound = new(detect.EscapeBound(point.Escapes, t.WithTarget))
	}
	return nil
}
