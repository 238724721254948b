package action

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// A FitRequest asks for a program's terms with new weights and a new calibration.
type FitRequest struct {
	Program *lang.Program
	Split   Split
	Fitness string // what a finder's weights strive for; "" for the first look
	Output  string // "" for none
}

// A FitResult is the fitted program, with scores that can be set side by side.
type FitResult struct {
	Program *lang.Program
	// Train and Test each have a row for the program as it was, and one as it is. Test is nil with no test data.
	Train, Test *Table
}

// MarshalJSON gives the line that fit --json prints.
func (f *FitResult) MarshalJSON() ([]byte, error) {
	type rows struct {
		Before Row `json:"before"`
		After  Row `json:"after"`
	}
	rowsOf := func(t *Table) *rows {
		if t == nil {
			return nil
		}
		return &rows{t.Rows[0], t.Rows[1]}
	}
	return json.Marshal(struct {
		Program string `json:"program"`
		Train   *rows  `json:"train"`
		Test    *rows  `json:"test,omitempty"`
	}{f.Program.Script(), rowsOf(f.Train), rowsOf(f.Test)})
}

// Fit returns the result even with an error, if only the saving failed.
func Fit(ctx context.Context, env Env, r FitRequest) (*FitResult, error) {
	if _, err := compile(env, r.Program); err != nil {
		return nil, err
	}
	train, test, err := r.Split.open(ctx, env)
	if err != nil {
		return nil, err
	}
	if err := CheckOutput(lang.ProgramType, r.Output); err != nil {
		return nil, err
	}
	scorer, err := score.NewScorer(train, env.Resources)
	if err != nil {
		return nil, err
	}
	fitted, err := recipe.Refit(ctx, r.Program, scorer, r.Fitness)
	if err != nil {
		return nil, err
	}
	result := &FitResult{Program: fitted}
	// The header's scores were those of other weights.
	fitted.Header = append(slices.DeleteFunc(slices.Clone(fitted.Header), recipe.IsScoreComment),
		"; Fitted by dorsal on "+text.Line(train.Name))
	result.Train, err = r.compare(ctx, env, "training", train, fitted)
	if err == nil && test != nil {
		result.Test, err = r.compare(ctx, env, "test", test, fitted)
	}
	if err != nil {
		return nil, err
	}
	if r.Output == "" {
		return result, nil
	}
	return result, SaveProgram(r.Output, fitted)
}

// compare scores the program as it was and as it is, and records the new scores in its header.
func (r FitRequest) compare(
	ctx context.Context, env Env, label string, set *dataset.Set, fitted *lang.Program,
) (*Table, error) {
	scores, err := score.Programs(ctx, set, env.Resources, r.Program, fitted)
	if err != nil {
		return nil, err
	}
	aim := recipe.Recipe{Fitness: cmp.Or(r.Fitness, recipe.FalseDetections)}
	for _, line := range aim.Describe(label, scores[1]) {
		fitted.Header = append(fitted.Header, "; "+line)
	}
	scores[0].Name, scores[1].Name = "before", "after"
	rows := []Row{{Scores: scores[0]}, {Scores: scores[1]}}
	return &Table{Images: len(set.Items), WithTarget: set.WithTarget(), Rows: rows, set: set}, nil
}
