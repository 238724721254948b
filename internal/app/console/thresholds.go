package console

import (
	"fmt"
	"strconv"
	"strings"

	"dorsal/eval/detect"
	"dorsal/internal/app/action"
	"dorsal/internal/base/intmath"
	"dorsal/internal/base/text"
)

// shownThresholds is about the most that are printed for a program.
const shownThresholds = 10

// sortings returns the escapes and false alarms of each program that has them.
func sortings(t *action.Table) string {
	var tables []string
	for _, r := range t.Rows {
		if r.Sorting != nil {
			tables = append(tables, sorting(t, r))
		}
	}
	return strings.Join(tables, "\n\n")
}

func sorting(t *action.Table, r action.Row) string {
	faultless := t.Images - t.WithTarget
	share := func(n, of int) string { return fmt.Sprintf("%d (%.0f%%)", n, 100*float64(n)/float64(max(of, 1))) }
	line := func(threshold string, p detect.OperatingPoint) string {
		return fmt.Sprintf("  %s\t%s\t%s", threshold, share(p.Escapes, t.WithTarget), share(p.FalseAlarms, faultless))
	}
	lines := []string{"  threshold\tescapes\tfalse alarms", line("its own", r.Own)}
	var advice string
	step := intmath.CeilDiv(len(r.Thresholds), shownThresholds)
	for i, p := range r.Thresholds {
		threshold := strconv.FormatFloat(p.Threshold, 'f', -1, 64)
		switch {
		case r.Chosen != nil && *r.Chosen == p.Threshold:
			lines = append(lines, line(threshold, p)+"\tchosen")
			const format = "\nGive --threshold %s. " +
				"Of new photos with a target, up to %.1f%% may escape (95%% confidence)."
			advice = fmt.Sprintf(format, threshold, 100**r.EscapeBound)
		case i%step == 0 || i == len(r.Thresholds)-1:
			lines = append(lines, line(threshold, p))
		}
	}
	faulty := text.Count(t.WithTarget, "photo")
	title := fmt.Sprintf("%s, on %s with a target and %d without:", r.Name, faulty, faultless)
	return text.Line(title) + "\n" + columns(lines) + advice
}
