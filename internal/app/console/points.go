package console

import (
	"fmt"
	"strings"

	"dorsal/internal/app/action"
	"dorsal/internal/base/text"
)

// Explanation returns the figures of a page of points, or the caption of a diagram.
func Explanation(e *action.Explanation) string {
	p := e.Points
	if p == nil {
		return text.Line(fmt.Sprintf("%s on %s, in %d steps", e.Program, e.Photo, e.Steps))
	}
	const cell = "%8s"
	lines := []string{p.Title()}
	var labels string
	for _, place := range p.Places {
		lines = append(lines, fmt.Sprintf("%3s  %s", place.Label, place.Verdict))
		labels += fmt.Sprintf(cell, place.Label)
	}
	for _, sum := range p.Sums {
		lines = append(lines, "", labels+"       "+sum.Heading())
		for _, row := range sum.Rows() {
			var figures, chances string
			for _, points := range row.Points {
				figures += fmt.Sprintf(cell, text.Signed(points))
			}
			for _, chance := range row.Chances {
				chances += fmt.Sprintf(cell, text.Percent(chance))
			}
			lines = append(lines, fmt.Sprintf("%s  %3s  %s", figures, row.Label, row.Sentence))
			if chances != "" {
				lines = append(lines, chances)
			}
		}
	}
	for i, line := range lines {
		lines[i] = text.Line(line)
	}
	return strings.Join(lines, "\n")
}

// Simplification returns how much smaller a program has become, and its scores before and after.
func Simplification(s *action.Simplification) string {
	nodes := s.Program.Nodes()
	summary := text.Line(fmt.Sprintf("%s: from %s to %d", s.Program.Name, text.Count(s.NodesBefore, "node"), nodes))
	if s.Before == nil {
		return summary
	}
	both := *s.Before
	both.Rows = []action.Row{s.Before.Rows[0], s.After.Rows[0]}
	both.Rows[0].Name = "before"
	both.Rows[1].Name = "after"
	return summary + "\n" + Table(&both)
}
