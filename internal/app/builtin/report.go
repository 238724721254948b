package builtin

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"gonum.org/v1/gonum/stat"

	"dorsal/eval"
	"dorsal/evolve/recipe"
	"dorsal/internal/app/report"
	"dorsal/internal/app/study"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
)

// maxProblems is how many unfinished runs are named in a terminal. The page names all.
const maxProblems = 10

func (s *Session) report(ctx context.Context, args eval.Args) (eval.Value, error) {
	st, err := study.Open(path(args, "folder"))
	if err != nil {
		return nil, err
	}
	summary, err := s.writeReport(ctx, st)
	return eval.String(summary), err
}

// writeReport writes all that the folder allows, and returns a summary. It reads
// the photos only for what no earlier report has left in the folder.
func (s *Session) writeReport(ctx context.Context, st *study.Study) (summary string, err error) {
	results := st.Results()
	problems := results.Problems(st.Folder)
	for _, line := range problems[:min(len(problems), maxProblems)] {
		s.Note("%s", line)
	}
	if more := len(problems) - maxProblems; more > 0 {
		s.Note("and %d more", more)
	}
	if results.Groups == nil {
		return "", fmt.Errorf("%s holds no finished run to report on", st.Folder)
	}
	data := sync.OnceValues(func() (study.Data, error) { return st.OpenData(ctx, generated) })
	var lack error
	if len(results.Baselines) == 0 {
		var d study.Data
		if d, lack = data(); lack == nil {
			results.Baselines, lack = st.ScoreBaselines(ctx, d, s.Memory)
		}
	}
	r := s.illustrated(ctx, results, illustrator{data: data, folder: st.Folder}, lack)
	if r.Notes = append(results.Problems(""), r.Notes...); ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	return summarise(results) + "\nreport: " + text.Line(filepath.Join(st.Folder, report.PageFile)), r.Write(st.Folder)
}

// ReportRun writes the page of a study for one run, to a file. test may be nil.
func (s *Session) ReportRun(ctx context.Context, e *Evolved, r recipe.Recipe, train, test *dataset.Set, file string) error {
	run := &study.Run{Task: study.Task{Recipe: r.Name, Number: 1}, Result: e.Result, Script: e.Program.Script(), Seed: e.Seed, Seconds: e.Seconds, Version: Version()}
	if run.Test = *cmp.Or(e.Test, &e.Train); e.Test == nil {
		test = train
	}
	r.Generations = len(e.History) // which a limit of time may have decided
	results := &study.Results{Plan: study.Plan{Seed: e.Seed}, Train: train, Test: test, Groups: []study.Group{{Recipe: r, Runs: []*study.Run{run}}}}
	data := study.Data{Train: train, Test: test, Bands: s.Bands}
	var lack error
	_, results.Baselines, lack = study.Baselines(ctx, data, s.Memory)
	page, err := s.illustrated(ctx, results, illustrator{data: func() (study.Data, error) { return data, nil }}, lack).Page()
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	return fileio.Write(file, fileio.String(string(page)))
}

// illustrated returns the report of results, with such pictures as can be had. noBaselines is why it has none, if so.
func (s *Session) illustrated(ctx context.Context, results *study.Results, il illustrator, noBaselines error) report.Report {
	r := report.Report{Results: results, Pictures: map[string]report.Pictures{}}
	lacks := func(what string, cause error) {
		if cause != nil && ctx.Err() == nil {
			r.Notes = append(r.Notes, fmt.Sprintf("the report lacks %s: %v", what, cause))
			s.Note("warning: %s", r.Notes[len(r.Notes)-1])
		}
	}
	lacks("Itti and Koch's strategies", noBaselines)
	for _, g := range results.Groups {
		pictures, err := il.pictures(ctx, g.Best(), study.Targets(results.Test))
		r.Pictures[g.Recipe.Name] = pictures
		lacks("pictures of the best program of "+g.Recipe.Name, err)
	}
	return r
}

func summarise(r *study.Results) string {
	rows := []string{"method\truns\tfalse detections\tbest run, by training"}
	for _, g := range r.Groups {
		mean, deviation := stat.MeanStdDev(g.Each((*study.Run).FalseDetections), nil)
		misses := strings.TrimSuffix(fmt.Sprintf("%5.2f ± %.2f", mean, deviation), " ± NaN") // one run has no deviation
		rows = append(rows, fmt.Sprintf("%s\t%d\t%s\t%5.2f (run %d)", text.Line(g.Recipe.Name), len(g.Runs), misses, g.Best().FalseDetections(), g.Best().Number))
	}
	for _, b := range r.Baselines {
		rows = append(rows, fmt.Sprintf("%s\t\t%5.2f", b.Name, b.FalseDetections))
	}
	return columns(rows)
}
