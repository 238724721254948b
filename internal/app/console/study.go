package console

import (
	"fmt"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/stat"

	"dorsal/internal/app/action"
	"dorsal/internal/app/study"
	"dorsal/internal/base/text"
	"dorsal/internal/scoring/score"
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
	summary := testScores(r.Results)
	if len(r.Groups) > 1 {
		summary += "\nIs the difference real? " + text.Line(study.Answer(r.Comparisons()))
	}
	for _, g := range r.Groups {
		for _, record := range g.Recipe.Records.Files() {
			file := filepath.Join(filepath.Dir(r.Page), g.Runs[0].Path(record.File))
			summary += fmt.Sprintf("\n%s: %s, and likewise for each run", record.Option, text.Line(file))
		}
	}
	return summary + "\nreport: " + text.Line(r.Page)
}

// testScores returns the table of the figure that the recipes are compared by, and a line on its scale.
func testScores(r *study.Results) string {
	if r.OnlyOutlines() {
		name := r.Groups[0].Best().Test.MeritName()
		return columns(merits(r, name, (*study.Run).Merit)) + "\n" + name + " runs from 0 to a perfect 1."
	}
	if name := text.Line(r.CommonFitness()); name != "" {
		own := func(run *study.Run) float64 { return *run.Test.OwnFitness }
		return columns(merits(r, name, own)) + "\nA higher " + name + " is better."
	}
	return columns(falseLooks(r)) + "\n" + score.LooksScale
}

// merits returns the rows of a figure on the test photos, of which more is better.
func merits(r *study.Results, name string, of func(*study.Run) float64) []string {
	lines := []string{"method\truns\t" + name + "\tbest run, by training"}
	for _, g := range r.Groups {
		mean, deviation := stat.MeanStdDev(g.Each(of), nil)
		merit := fmt.Sprintf("%.3f", mean)
		if len(g.Runs) > 1 {
			merit += fmt.Sprintf(" ± %.3f", deviation)
		}
		lines = append(lines, fmt.Sprintf("%s\t%d\t%s\t%.3f (run %d)",
			text.Line(g.Recipe.Name), len(g.Runs), merit, of(g.Best()), g.Best().Number))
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
		c.Note("%s, %.1f s: %s %s in training, %.3f in test",
			r.Task, r.Seconds, r.Test.MeritName(), score.OutOf(r.Train.Merit(), 3, 1), r.Merit())
		return
	}
	if r.Test.OwnFitness != nil {
		c.Note("%s, %.1f s: %s %.3f in training, %.3f in test",
			r.Task, r.Seconds, r.Result.Recipe.Fitness, *r.Train.OwnFitness, *r.Test.OwnFitness)
		return
	}
	c.Note("%s, %.1f s: %s in training, %.2f in test",
		r.Task, r.Seconds, score.Looks(r.Train.FalseDetections), r.FalseDetections())
}
