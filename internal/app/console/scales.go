package console

import (
	"slices"
	"strings"

	"dorsal/internal/app/action"
)

const finderScales = "Fitness runs from 0 to a perfect 20, and false looks from a perfect 0 to 20."

// scales says what is best in each column of some tables, and out of what.
func scales(t *action.Table) string {
	var lines []string
	add := func(applies func(action.Row) bool, line string) {
		if slices.ContainsFunc(t.Rows, applies) {
			lines = append(lines, line)
		}
	}
	add(action.Row.HasOutlines, "Dice, IoU and object F1 run from 0 to a perfect 1.")
	if looks(t) != "" {
		lines = append(lines, finderScales)
	}
	add(func(r action.Row) bool { return r.OnPoints != nil },
		"AUC-Judd runs from 0.5, by chance, to a perfect 1. NSS is 0 by chance, and higher is better.")
	add(func(r action.Row) bool { return r.OnDensities != nil }, "CC and SIM are at best 1, and KL at best 0.")
	add(func(r action.Row) bool { return r.OnMasks != nil }, "Max F is at best 1, and MAE at best 0.")
	add(func(r action.Row) bool { return r.Detection != nil },
		"Precision, recall, F1 and box IoU run from 0 to a perfect 1. The count error is at best 0.")
	add(func(r action.Row) bool { return r.Detection != nil && r.PresenceAUC != nil },
		"Presence AUC runs from 0.5, by chance, to a perfect 1. False alarms are at best 0.")
	return strings.Join(lines, "\n")
}
