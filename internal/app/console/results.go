package console

import (
	"fmt"
	"strings"

	"dorsal/internal/app/action"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
)

// maxStrays is how many are named in text.
const maxStrays = 20

// ScanPath returns a line for the photo, and one for each fixation.
func ScanPath(p *action.ScanPath) string {
	noun := "fixation"
	if p.Detections {
		noun = "target"
	}
	lines := []string{text.Line(p.Photo.Name + ": " + text.Count(len(p.Fixations), noun))}
	if p.Blank != "" {
		lines[0] += text.Line("; " + p.Blank)
	}
	for i, f := range p.Fixations {
		line := fmt.Sprintf("%3d  x %-7.1f y %-7.1f saliency %.3f", i+1, f.X, f.Y, f.Saliency)
		if f.Confidence != nil {
			line += fmt.Sprintf("  confidence %.3f", *f.Confidence)
		}
		line += fmt.Sprintf("  box %d %d %d %d", f.Box.Min.X, f.Box.Min.Y, f.Box.Max.X, f.Box.Max.Y)
		if f.Class != "" {
			line += "  class " + text.Line(f.Class)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// Inspection returns what was understood of a dataset.
func Inspection(in *action.Inspection) string {
	lines := []string{in.Set.Summary()}
	add := func(format string, args ...any) { lines = append(lines, text.Line(fmt.Sprintf(format, args...))) }
	for _, split := range [...]string{dataset.Train, dataset.Val, dataset.Test} {
		if n := in.Splits[split]; n > 0 {
			add("  %s: %s", split, text.Count(n, "image"))
		}
	}
	for _, class := range in.Classes {
		add("  class %s: %s in %s", class.Name, text.Count(class.Objects, "object"), text.Count(class.Images, "image"))
	}
	for _, stray := range in.Strays[:min(len(in.Strays), maxStrays)] {
		add("  left out %s: %s", stray.Name, stray.Reason)
	}
	if more := len(in.Strays) - maxStrays; more > 0 {
		add("  and %d more left out, which --json lists", more)
	}
	for _, warning := range in.Warnings {
		add("  warning: %s", warning)
	}
	return strings.Join(lines, "\n")
}
