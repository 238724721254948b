package builtin

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"dorsal/eval"
	"dorsal/evolve/recipe"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/parser"
)

// RunOptions returns the options of evolve that are no part of its recipe.
func RunOptions() []lang.Param {
	return []lang.Param{
		testOption("data to score the winner on; it never steers the run"),
		HoldoutOption(),
		recipeOption("recipe", "the settings to begin with"),
		lang.Seed(),
		lang.Option("time", `how long to run, such as "90s" or "5m", in place of the recipe's count of generations`, lang.StringType, lang.NumberType).Vetted(parses(parseTime)),
		lang.Option("checkpoint", "a file to resume from, and to keep up to date", lang.StringType),
		lang.Option("front", "a folder for the best script of each size (terms only)", lang.StringType),
		lang.Option("report", "an HTML file for the report of a study, of this one run", lang.StringType),
		lang.Option("name", "of the program", lang.StringType).Or(lang.Str("evolved")),
	}
}

func (s *Session) evolution() []eval.Builtin {
	return []eval.Builtin{
		define("evolve", lang.ProgramType, s.evolve, "Breeds a program that finds the targets of a dataset. Ctrl-C gives the best so far.", "(evolve (scenes 3) :recipe paper :generations 2 :seed 1)",
			slices.Concat([]lang.Param{dataParam()}, RunOptions(), RecipeOptions())...),
		define("recipe", lang.RecipeType, s.recipe, "Names the settings of a run, for :recipe and for --recipe FILE:NAME. It stands at the top level, with its name bare.",
			"(recipe large :from paper :sets traffic :population 100)",
			append([]lang.Param{lang.Arg("name", lang.StringType), recipeOption("from", "the recipe to change")}, RecipeOptions()...)...),
	}
}

// An Evolved is the outcome of one run.
type Evolved struct {
	*recipe.Result
	Seed    uint64
	Seconds float64
	Test    *score.Scores
	Worst   []string // the training photos with the most false detections; when held out, if the recipe does that
	// Failure is what went wrong after the run. The winner is whole all the same, and must not be lost to it.
	Failure error
}

func (s *Session) evolve(ctx context.Context, args eval.Args) (eval.Value, error) {
	e, err := s.Evolve(ctx, args)
	if err != nil {
		return nil, err
	}
	if e.Failure != nil {
		s.Note("warning: %v", e.Failure)
	}
	return eval.Program{Program: e.Program}, nil
}

// Evolve carries out one run, as the arguments of evolve say, and tells of it on Err.
func (s *Session) Evolve(ctx context.Context, args eval.Args) (*Evolved, error) {
	start := time.Now()
	run, err := s.prepareRun(args)
	if err != nil {
		return nil, err
	}
	train, test, err := s.TrainAndTest(ctx, args)
	if err != nil {
		return nil, err
	}
	if run.Train, err = score.NewScorer(train, s.Resources); err == nil && test != nil {
		_, err = score.NewScorer(test, s.Resources)
	}
	if err != nil {
		return nil, err
	}
	progress := s.newProgress()
	run.Progress = func(status recipe.Status) {
		progress.show(status.Done, fmt.Sprintf("generation %d, %s", status.Number, status.Merit), lang.Pretty(status.Program.Form()))
	}
	result, err := run.Evolve(ctx)
	if progress.clear(); err != nil {
		return nil, err
	}
	e := &Evolved{Result: result, Seed: run.Seed, Worst: worst(run.Train.Items, result)}
	if test != nil && !e.Interrupted {
		s.test(ctx, e, test)
	}
	if folder := args.Text("front"); folder != "" {
		for i, p := range e.Front {
			e.Failure = cmp.Or(e.Failure, fileio.Write(frontFile(path(args, "front"), i+1), fileio.String(p.Script())))
		}
	}
	e.Seconds = time.Since(start).Seconds()
	s.tellOf(e)
	if run.Recipe.Method == recipe.Terms && len(e.Front) == 0 {
		s.Note("warning: no term told the targets from the rest, so the program is only intensity's conspicuity; check the labels with inspect")
	}
	if args.Text("report") != "" && !e.Interrupted {
		e.Failure = cmp.Or(e.Failure, s.ReportRun(ctx, e, run.Recipe, train, test, path(args, "report")))
	}
	return e, nil
}

func (s *Session) prepareRun(args eval.Args) (run recipe.Run, err error) {
	run = recipe.Run{Seed: uint64(args.Number("seed")), Name: args.Text("name")}
	if file, err := parser.Parse("", run.Name); err != nil || len(file.Forms) != 1 || !file.Forms[0].Equal(lang.Sym(run.Name)) || lang.IsBand(run.Name) {
		return run, fmt.Errorf("%q cannot be the name of a program", run.Name)
	}
	if run.Recipe, err = s.ChangedRecipe(args.Value("recipe"), args); err != nil {
		return run, err
	}
	if args.Text("checkpoint") != "" {
		run.Checkpoint = path(args, "checkpoint")
	}
	if limit := eval.AsLiteral(args.Value("time")); limit != nil {
		if run.Limit, err = parseTime(limit.Text); args.Value("generations") == nil {
			run.Recipe.Generations = recipe.MaxGenerations
		}
	}
	if err == nil && args.Text("report") != "" {
		err = CheckOutput(lang.StringType, path(args, "report"), run.Checkpoint)
	}
	if err != nil || args.Text("front") == "" {
		return run, err
	}
	if run.Recipe.Method != recipe.Terms {
		return run, fmt.Errorf("only the %s recipe keeps a front of sizes", recipe.Terms)
	}
	if err := os.MkdirAll(path(args, "front"), 0o777); err != nil {
		return run, fmt.Errorf("cannot write %w", fileio.Error(args.Text("front"), err))
	}
	return run, fileio.Check(frontFile(path(args, "front"), 1))
}

// parseTime reads the time option of a run. A bare number is seconds.
func parseTime(written string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(written, 64); err == nil {
		written += "s"
	}
	d, err := time.ParseDuration(written)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("the time is written like 90s, 5m or 2h, not %q", written)
	}
	return d, nil
}

func (s *Session) test(ctx context.Context, e *Evolved, set *dataset.Set) {
	table, err := s.Score(ctx, set, e.Program)
	if err != nil {
		e.Failure = fmt.Errorf("the winner could not be tested: %w", err)
		return
	}
	e.Test = &table.Programs[0]
	e.Program.Header = append(e.Program.Header, recipe.ScoreComment("test", *e.Test))
}

func frontFile(folder string, terms int) string {
	return filepath.Join(folder, fmt.Sprintf("terms-%02d.dorsal", terms))
}

func worst(items []dataset.Item, r *recipe.Result) (names []string) {
	outcomes := r.Train.Outcomes
	if r.Estimate != nil && len(r.Estimate.Outcomes) == len(items) {
		outcomes = r.Estimate.Outcomes
	}
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return int(outcomes[b].FalseDetections) - int(outcomes[a].FalseDetections) })
	for _, i := range order[:min(5, len(order))] {
		if misses := outcomes[i].FalseDetections; misses > 0 {
			names = append(names, fmt.Sprintf("%s (%d)", items[i].Name, misses))
		}
	}
	return names
}

func (s *Session) tellOf(e *Evolved) {
	if e.Interrupted {
		s.Note("interrupted: this is the best so far")
	}
	s.Note("%s in %.1f s", text.Count(len(e.History), "generation"), e.Seconds)
	if len(e.Front) > 1 {
		terms, nodes, misses := "terms:", "nodes:", "false:"
		for i, p := range e.Front {
			terms = fmt.Sprintf("%-9s %4d", terms, i+1)
			nodes = fmt.Sprintf("%-9s %4d", nodes, p.Nodes())
			misses = fmt.Sprintf("%-9s %4.*f", misses, 2-min(int(e.FrontScores[i].FalseDetections/10), 1), e.FrontScores[i].FalseDetections)
		}
		fmt.Fprintf(s.Err, "smaller formulas, which --front saves, and their false detections in training:\n%s\n%s\n%s\n", terms, nodes, misses)
	}
	tell := func(label string, scores *score.Scores) {
		if scores == nil {
			return
		}
		if s.Note("%-9s %s", label, scores.Summary()); scores.Detection != nil {
			s.Note("%-9s %s", "", scores.Brief())
		}
	}
	tell("training:", &e.Train)
	tell("held out:", e.Estimate)
	tell("test:", e.Test)
	if len(e.Worst) > 0 {
		s.Note("most false detections: %s", strings.Join(e.Worst, ", "))
	}
}
