package console

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"dorsal/eval/detect"
	"dorsal/internal/app/action"
	"dorsal/internal/base/text"
	"dorsal/internal/scoring/score"
)

// Table returns the scores as tables: of outlines, of where programs look, of their detections and of their thresholds.
func Table(t *action.Table) string {
	if t.IsAblation() {
		return ablation(t)
	}
	tables := []string{outlineScores(t), looks(t), detections(t), sortings(t)}
	if slices.ContainsFunc(t.Rows, func(r action.Row) bool { return r.IsOfOutliner() && !r.HasOutlines() }) {
		tables = append(tables, "The labels are boxes or dots, so outlines are not scored.")
	}
	if len(t.Rows) == 1 && t.Rows[0].IsOfOutliner() {
		if worst := action.WorstNames(t.Rows[0].Scores); len(worst) > 0 {
			tables = append(tables, text.Line("worst: "+strings.Join(worst, ", ")))
		}
	}
	tables = append(tables, scales(t))
	return strings.Join(slices.DeleteFunc(tables, func(table string) bool { return table == "" }), "\n\n")
}

// looks leaves out outliners, unless there is something to compare them with.
func looks(t *action.Table) string {
	isWanted := func(r action.Row) bool { return !r.IsOfOutliner() || r.Metrics != score.Metrics{} }
	if !slices.ContainsFunc(t.Rows, isWanted) {
		return ""
	}
	lines := []string{""}
	for _, r := range t.Rows {
		headings, figures := cells(r)
		lines[0] = headings
		lines = append(lines, figures)
	}
	return columns(lines)
}

// cells returns a row's headings and its figures, each parted by tabs.
func cells(r action.Row) (headings, figures string) {
	headings = "program\tfitness\tfalse looks\tfailures\tfirst look\twith proto focus"
	figures = fmt.Sprintf("%s\t%7.4f\t%5.2f ± %.2f\t%d\t%3.0f%%\t%5.2f", text.Line(r.Name),
		r.Fitness, r.FalseDetections, r.FalseDetectionsSD, r.Failures, 100*r.FirstHitRate, r.ProtoFalseDetections)
	if r.OnPoints != nil {
		headings += "\tAUC-Judd\t   NSS"
		figures += fmt.Sprintf("\t%.3f\t%6.3f", r.AUCJudd, r.NSS)
	}
	if r.OnDensities != nil {
		headings += "\t    CC\tSIM\t    KL"
		figures += fmt.Sprintf("\t%6.3f\t%.3f\t%6.3f", r.CC, r.SIM, r.KL)
	}
	if r.OnMasks != nil {
		headings += "\tmax F\tMAE"
		figures += fmt.Sprintf("\t%.3f\t%.3f", r.MaxF, r.MAE)
	}
	return headings, figures
}

func detections(t *action.Table) string {
	lines := []string{"program\tobjects\tprecision\trecall\tF1\tcount error\tbox IoU\tundetected photos"}
	counts := func(name string, c detect.Counts) string {
		return fmt.Sprintf("%s\t%d\t%.3f\t%.3f\t%.3f", text.Line(name), c.Objects, c.Precision, c.Recall, c.F1)
	}
	for _, r := range t.Rows {
		if r.Detection == nil {
			continue
		}
		line := counts(r.Name, r.Counts) + fmt.Sprintf("\t%.2f\t%.2f\t%d", r.CountError, r.BoxOverlap, r.Undetected)
		if r.PresenceAUC != nil {
			line += fmt.Sprintf("\t%.3f\t%.2f", *r.PresenceAUC, *r.FalseAlarms)
		}
		lines = append(lines, line)
		for _, class := range r.Classes {
			lines = append(lines, counts("  "+class.Class, class.Counts))
		}
	}
	if len(lines) == 1 {
		return ""
	}
	if t.WithTarget < t.Images {
		lines[0] += "\tpresence AUC\tfalse alarms"
	}
	return columns(lines)
}

// columns aligns lines whose cells are parted by tabs. A line may lack its last cells.
func columns(lines []string) string {
	tabs := 0
	for _, line := range lines {
		tabs = max(tabs, strings.Count(line, "\t"))
	}
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, line := range lines {
		// A tabwriter ends a column at the first line that lacks it.
		fmt.Fprintln(w, line+strings.Repeat("\t", tabs-strings.Count(line, "\t")))
	}
	w.Flush()
	aligned := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	for i, line := range aligned {
		aligned[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(aligned, "\n")
}
