package console

import (
	"fmt"
	"strings"

	"dorsal/internal/app/action"
	"dorsal/internal/base/text"
)

// Objects returns a line for the photo, and the totals of each class.
func Objects(o *action.Objects, pixel action.Length) string {
	var lines []string
	for _, t := range o.Totals(pixel) {
		line := fmt.Sprintf("  class %s (%s)\t%s\t%s",
			text.Line(t.Class), t.Colour, text.Count(t.Count, "object"), text.Count(t.Area, "pixel"))
		if pixel.Unit != "" {
			line += fmt.Sprintf("\t%s %s²", briefNumber(t.RealArea), pixel.Unit)
		}
		lines = append(lines, fmt.Sprintf("%s\t%.3g%% of the image", line, 100*t.Share))
	}
	return text.Line(o.Photo.Name+": "+text.Count(len(o.Objects), "object")) + "\n" + columns(lines)
}

// Measurements returns the totals, and then the rows of the first objects.
func Measurements(m *action.Measurements, rows int) string {
	totals := Objects(m.Objects, m.PixelSize)
	if len(m.Rows) == 0 {
		return totals
	}
	lines := []string{"class\t" + strings.Join(m.Columns, "\t")}
	for i, row := range m.Rows[:min(len(m.Rows), rows)] {
		line := text.Line(m.Objects.Objects[i].Class)
		for _, v := range row {
			line += "\t" + briefNumber(v)
		}
		lines = append(lines, line)
	}
	table := totals + "\n\n" + columns(lines)
	if more := len(m.Rows) - rows; more > 0 {
		table += fmt.Sprintf("\nand %d more, which CSV and JSON list", more)
	}
	return table
}

// briefNumber gives four digits, or all those of the whole part.
func briefNumber(v float64) string {
	if v >= 1000 {
		return fmt.Sprintf("%.0f", v)
	}
	return fmt.Sprintf("%.4g", v)
}

// outlineScores returns a table of the outliners whose labels show outlines, or "" if there are none.
func outlineScores(t *action.Table) string {
	lines := []string{"program\tDice\tIoU\tobject F1\tcount error"}
	for _, r := range t.Rows {
		if !r.HasOutlines() {
			continue
		}
		lines = append(lines,
			fmt.Sprintf("%s\t%.3f\t%.3f\t%.3f\t%.2f", text.Line(r.Name), r.Dice, r.IoU, r.ObjectF1, r.CountError))
		for _, class := range r.Classes {
			lines = append(lines, fmt.Sprintf("  %s\t%.3f\t%.3f", text.Line(class.Class), class.Dice, class.IoU))
		}
	}
	if len(lines) == 1 {
		return ""
	}
	return columns(lines)
}
