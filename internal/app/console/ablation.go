package console

import (
	"fmt"
	"strings"

	"dorsal/internal/app/action"
	"dorsal/internal/base/text"
)

// A column of an ablation gives a score, and beside it the change from the whole program's.
type column struct {
	heading  string
	decimals int
	of       func(action.Row) float64
}

// ablation returns a line for the whole program, and one for each subtree that was knocked out.
func ablation(t *action.Table) string {
	whole := t.Rows[0]
	scores, scale := ablationColumns(whole)
	heading := "\twithout"
	for _, c := range scores {
		heading += "\t" + c.heading + "\tchange"
	}
	lines := []string{heading}
	for _, r := range t.Rows {
		line := "\tnothing"
		if k := r.Knockout; k != nil {
			label := strings.Repeat("  ", k.Depth-1) + k.Brief()
			if k.Depth == 1 {
				label = k.Tree + ": " + label
			}
			line = fmt.Sprintf("%d\t%s", k.Subtree, text.Line(label))
		}
		for _, c := range scores {
			line += fmt.Sprintf("\t%*.*f\t", c.decimals+3, c.decimals, c.of(r))
			if r.Knockout != nil {
				line += fmt.Sprintf("%+*.*f", c.decimals+4, c.decimals, c.of(r)-c.of(whole))
			}
		}
		lines = append(lines, line)
	}
	return columns(lines) + "\n\n" + scale
}

func ablationColumns(whole action.Row) (scores []column, scale string) {
	switch {
	case whole.HasOutlines():
		return []column{
			{"Dice", 3, func(r action.Row) float64 { return r.Dice }},
			{"object F1", 3, func(r action.Row) float64 { return r.ObjectF1 }},
		}, "Dice and object F1 run from 0 to a perfect 1."
	case whole.IsOfOutliner():
		return []column{{"F1", 3, func(r action.Row) float64 { return r.F1 }}}, "F1 runs from 0 to a perfect 1."
	}
	return []column{
		{"false looks", 2, func(r action.Row) float64 { return r.FalseDetections }},
		{"fitness", 2, func(r action.Row) float64 { return r.Fitness }},
	}, finderScales
}
