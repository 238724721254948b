package action

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/fileio"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/parser"
)

// DefaultName is that of an evolved program which was given none.
const DefaultName = "evolved"

// An EvolveRequest asks for one run.
type EvolveRequest struct {
	Split  Split
	Recipe recipe.Recipe
	Seed   uint64
	Name   string        // of the program
	Limit  time.Duration // ends the run early; 0 for none

	ImpliedBy           string // the option for whose sake the recipe is the paper's; "" if none
	KeepsLastGeneration bool   // in the result

	// Each of these may be "" for none.
	Output     string // the file for the winner
	Checkpoint string // the file to resume from, and to keep up to date
	Front      string // the folder for the best script of each size
	Report     string // the file for the page of a study
}

// An EvolveResult is the outcome of one run.
type EvolveResult struct {
	*recipe.Result
	Seed    uint64
	Seconds float64
	Test    *score.Scores
	Saved   string // the file that holds the winner, if any
	// Failure is what went wrong after the run. The winner is whole all the same, and must not be lost to it.
	Failure error

	trainImages, testImages int
}

// MarshalJSON gives the line that evolve --json prints.
func (e *EvolveResult) MarshalJSON() ([]byte, error) {
	type part struct {
		*score.Scores
		Images int `json:"images"` // with a target or not
	}
	var train, test *part
	if e.IsScored() {
		train = &part{&e.Train, e.trainImages}
	}
	if e.Test != nil {
		test = &part{e.Test, e.testImages}
	}
	return json.Marshal(struct {
		Program     string        `json:"program"`
		Seed        uint64        `json:"seed"`
		Seconds     float64       `json:"seconds"`
		Generations int           `json:"generations"`
		Train       *part         `json:"train"`
		HeldOut     *score.Scores `json:"held_out,omitempty"`
		Test        *part         `json:"test,omitempty"`
		Worst       []string      `json:"worst,omitempty"`
	}{e.Program.Script(), e.Seed, e.Seconds, len(e.History), train, e.Estimate, test, e.Worst})
}

// Evolve carries out one run. If the context ends during it, the result is the best so far.
func Evolve(ctx context.Context, env Env, r EvolveRequest) (*EvolveResult, error) {
	start := time.Now()
	if err := checkName(r.Name); err != nil {
		return nil, err
	}
	if r.Front != "" {
		if err := r.Recipe.KeepFront(); err != nil {
			return nil, err
		}
	}
	if r.KeepsLastGeneration && r.Recipe.Method != recipe.Paper {
		return nil, fmt.Errorf("only the %s recipe has a population of programs; %s keeps a front of sizes",
			recipe.Paper, r.Recipe.Method)
	}
	env.noteImplied(r.ImpliedBy)
	train, test, err := r.Split.open(ctx, env)
	if err != nil {
		return nil, err
	}
	if r.Front == "" { // only a finder has a front
		if err := suitToLabels(&r.Recipe, train); err != nil {
			return nil, err
		}
	}
	if err := r.planOutputs(); err != nil {
		return nil, err
	}
	run := recipe.Run{Recipe: r.Recipe, Seed: r.Seed, Name: r.Name, Checkpoint: r.Checkpoint}
	run.KeepsLastGeneration = r.KeepsLastGeneration
	if r.Limit > 0 {
		run.Limit = max(r.Limit-time.Since(start), time.Nanosecond) // reading the labels counts too
	}
	run.Progress = func(status recipe.Status) { env.emit(Generation{Status: status}) }
	run.Train, err = score.NewScorer(train, env.Resources)
	if err == nil && test != nil {
		_, err = score.NewScorer(test, env.Resources)
	}
	if err != nil {
		return nil, err
	}
	result, err := run.Evolve(ctx)
	env.emit(EvolutionEnded{})
	if err != nil {
		return nil, err
	}
	e := &EvolveResult{Result: result, Seed: r.Seed, trainImages: len(train.Items)}
	e.fail(result.CheckpointError)
	if e.Train.IsOfOutliner() {
		e.Worst = WorstNames(e.Train)
	}
	goesOn := e.IsScored() && !e.Interrupted
	if test != nil && goesOn {
		e.fail(e.test(ctx, env, test))
	}
	e.Seconds = time.Since(start).Seconds()
	if e.IsEmpty && goesOn {
		env.warn("no term told the targets from the rest, so the program finds nothing; check the labels with inspect")
	}
	if r.Output != "" {
		e.fail(e.save(r.Output))
	}
	for _, record := range r.Recipe.Records.Files() {
		e.fail(e.saveRecord(record))
	}
	if r.Front != "" && e.IsScored() {
		e.fail(saveFront(r.Front, e.Front))
	}
	if r.Report != "" && goesOn {
		e.fail(reportRun(ctx, env, e, train, test, r.Report))
	}
	return e, nil
}

func (env Env) noteImplied(option string) {
	if option != "" {
		env.emit(PaperImplied{By: option})
	}
}

func (e *EvolveResult) fail(err error) { e.Failure = errors.Join(e.Failure, err) }

func checkName(name string) error {
	file, err := parser.Parse("", name)
	if err != nil || len(file.Forms) != 1 || !file.Forms[0].Equal(lang.Sym(name)) || lang.IsBand(name) {
		return fmt.Errorf("%q cannot be the name of a program", name)
	}
	return nil
}

func (r EvolveRequest) planOutputs() error {
	var outputs fileio.Outputs
	if r.Front != "" {
		if err := planFront(&outputs, r.Front, cmp.Or(r.Recipe.MaxTerms, recipe.MostTerms)); err != nil {
			return err
		}
	}
	for _, record := range r.Recipe.Records.Files() {
		if err := outputs.Claim(record.File, "the "+record.Option); err != nil {
			return err
		}
	}
	return cmp.Or(
		outputs.Reserve(r.Checkpoint, "the checkpoint"), // which the run itself reads, checks and replaces
		claim(&outputs, lang.ProgramType, r.Output, "the winner"),
		claim(&outputs, lang.StringType, r.Report, "the report"),
	)
}

func (e *EvolveResult) test(ctx context.Context, env Env, set *dataset.Set) error {
	table, err := scorePrograms(ctx, env, set, []*lang.Program{e.Program}, false)
	if err == nil && e.Recipe.Own != nil {
		table.Rows[0].Scores, err = e.scoreOwn(ctx, env, set)
	}
	if err != nil {
		return fmt.Errorf("the winner could not be tested: %w", err)
	}
	e.Test = &table.Rows[0].Scores
	e.testImages = table.Images
	e.RecordScores("test", *e.Test)
	return nil
}

// scoreOwn returns the winner's scores with the recipe's own fitness among them.
func (e *EvolveResult) scoreOwn(ctx context.Context, env Env, set *dataset.Set) (score.Scores, error) {
	scorer, err := score.NewScorer(set, env.Resources)
	if err != nil {
		return score.Scores{}, err
	}
	scores, err := scorer.ScoreWith(ctx, e.Recipe.Own, score.All, e.Program)
	if err != nil {
		return score.Scores{}, err
	}
	return scores[0], nil
}

func (e *EvolveResult) saveRecord(record recipe.Record) error {
	if !record.IsIn(e.Result) {
		return fmt.Errorf("%s is not written, since the run was stopped too soon", record.File)
	}
	return fileio.Write(record.File, record.Of(e.Result))
}

func (e *EvolveResult) save(file string) error {
	if old, err := fileio.Stat(file); err == nil && old.Mode().IsRegular() && old.Size() > 0 && len(e.History) == 0 {
		return fmt.Errorf("%s is left as it is, since the run has evolved nothing to replace it", file)
	}
	if err := SaveProgram(file, e.Program); err != nil {
		return err
	}
	e.Saved = file
	return nil
}
