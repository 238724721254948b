package console

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/stat"

	"dorsal/internal/app/action"
	"dorsal/internal/app/study"
	"dorsal/internal/base/text"
)

// Experiment returns what came of an experiment.
func Experiment(r *action.ExperimentResult) string {
	switch {
	case r.By == action.Here:
		return Report(r.Report)
	case r.By == action.Workers:
		return fmt.Sprintf("%s is ready for workers 1 to %d", text.Line(r.Folder), r.Runs)
	case r.By == action.SlurmDryRun:
		return text.Lines(strings.TrimSpace(strings.Join(r.Scripts, "\n")))
	case r.RunsJob == "":
		return fmt.Sprintf("every run is finished; job %s writes the report", r.ReportJob)
	}
	runs := text.Count(r.Missing, "run")
	return fmt.Sprintf("job %s does %s, and then job %s writes the report", r.RunsJob, runs, r.ReportJob)
}

// Report returns a summary of an experiment's results, and the place of its page.
func Report(r *action.ReportResult) string {
	table := falseLooks
	if r.OnlyOutlines() {
		table = merits
	}
	return columns(table(r.Results)) + "\nreport: " + text.Line(r.Page)
}

func merits(r *study.Results) []string {
	lines := []string{"method\truns\t" + r.Groups[0].Best().Test.MeritName() + "\tbest run, by training"}
	for _, g := range r.Groups {
		mean, deviation := stat.MeanStdDev(g.Each((*study.Run).Merit), nil)
		merit := fmt.Sprintf("%.3f", mean)
		if len(g.Runs) > 1 {
			merit += fmt.Sprintf(" ± %.3f", deviation)
		}
		lines = append(lines, fmt.Sprintf("%s\t%d\t%s\t%.3f (run %d)",
			text.Line(g.Recipe.Name), len(g.Runs), merit, g.Best().Merit(), g.Best().Number))
	}
	return lines
}

func falseLooks(r *study.Results) []string {
	lines := []string{"method\truns\tfalse looks\tbest run, by training"}
	for _, g := range r.Groups {
		mean, deviation := stat.MeanStdDev(g.Each((*study.Run).FalseDetections), nil)
		misses := fmt.Sprintf("%5.2f", mean)
		if len(g.Runs) > 1 {
			misses += fmt.Sprintf(" ± %.2f", deviation)
		}
		best := g.Best()
		lines = append(lines, fmt.Sprintf("%s\t%d\t%s\t%5.2f (run %d)",
			text.Line(g.Recipe.Name), len(g.Runs), misses, best.FalseDetections(), best.Number))
	}
	for _, b := range r.Baselines {
		lines = append(lines, fmt.Sprintf("%s\t\t%5.2f", b.Name, b.FalseDetections))
	}
	return lines
}

func (c *Console) noteFinished(r *study.Run) {
	if r.Test.IsOfOutliner() {
		c.Note("%s, %.1f s: %s %.3f in training, %.3f in test",
			r.Task, r.Seconds, r.Test.MeritName(), r.Train.Merit(), r.Merit())
		return
	}
	c.Note("%s, %.1f s: false looks %.2f in training, %.2f in test",
		r.Task, r.Seconds, r.Train.FalseDetections, r.FalseDetections())
}
