package action

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"dorsal/internal/app/report"
	"dorsal/internal/app/study"
	"dorsal/internal/base/fileio"
	"dorsal/internal/data/dataset"
)

// A ReportResult is what an experiment's report was written from, and where its page is.
type ReportResult struct {
	*study.Results
	Page string
}

// Report writes the report of an experiment anew, from the runs that its folder holds.
func Report(ctx context.Context, env Env, folder string) (*ReportResult, error) {
	st, err := study.Open(folder)
	if err != nil {
		return nil, err
	}
	return writeReport(ctx, env, st)
}

// writeReport writes all that the folder allows. It reads the photos only for what no earlier report has left there.
func writeReport(ctx context.Context, env Env, st *study.Study) (*ReportResult, error) {
	results := st.Results()
	if reasons := results.Problems(st.Folder); len(reasons) > 0 {
		env.emit(RunsMissing{Reasons: reasons})
	}
	if results.Groups == nil {
		return nil, fmt.Errorf("%s holds no finished run to report on", st.Folder)
	}
	data := sync.OnceValues(func() (study.Data, error) { return st.OpenData(ctx, regenerate) })
	var noBaselines error
	if len(results.Baselines) == 0 && !results.OnlyOutlines() {
		var d study.Data
		d, noBaselines = data()
		if noBaselines == nil {
			results.Baselines, noBaselines = st.ScoreBaselines(ctx, d, env.Memory)
		}
	}
	r := illustrated(ctx, env, results, illustrator{data: data, folder: st.Folder}, noBaselines)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	r.Notes = append(results.Problems(""), r.Notes...)
	return &ReportResult{results, filepath.Join(st.Folder, report.PageFile)}, r.Write(st.Folder)
}

// reportRun writes the page of a study for one run, to a file. test may be nil.
func reportRun(ctx context.Context, env Env, e *EvolveResult, train, test *dataset.Set, file string) error {
	run := &study.Run{
		Task: study.Task{Recipe: e.Recipe.Name, Number: 1}, Result: e.Result, Script: e.Program.Script(),
		Test: *cmp.Or(e.Test, &e.Train), Seed: e.Seed, Seconds: e.Seconds, Version: Version(),
	}
	if e.Test == nil {
		test = train
	}
	results := &study.Results{
		Plan: study.Plan{Seed: e.Seed}, Train: train, Test: test,
		Groups: []study.Group{{Recipe: e.Recipe, Runs: []*study.Run{run}}},
	}
	data := study.Data{Train: train, Test: test, Bands: env.Bands}
	var noBaselines error
	if !results.OnlyOutlines() {
		_, results.Baselines, noBaselines = study.Baselines(ctx, data, env.Memory)
	}
	il := illustrator{data: func() (study.Data, error) { return data, nil }}
	page, err := illustrated(ctx, env, results, il, noBaselines).Page()
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	return fileio.Write(file, fileio.String(string(page)))
}

// illustrated returns the report of results, with such pictures as can be had. noBaselines is why it has none, if so.
func illustrated(
	ctx context.Context, env Env, results *study.Results, il illustrator, noBaselines error,
) report.Report {
	r := report.Report{Results: results, Pictures: map[string]report.Pictures{}}
	lacks := func(what string, cause error) {
		if cause != nil && ctx.Err() == nil {
			note := fmt.Sprintf("the report lacks %s: %v", what, cause)
			r.Notes = append(r.Notes, note)
			env.emit(Warning{note})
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
