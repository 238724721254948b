package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/memory"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/itti"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// Results are what a study has found so far.
type Results struct {
	Plan
	Train, Test *dataset.Set   // for their names and labels; the photos may be gone
	Groups      []Group        // of the recipes that have a finished run
	Baselines   []score.Scores // of Itti and Koch's strategies on the test photos, if they have been scored
	Unfinished  []Unfinished
}

// A Group is the finished runs of one recipe, in order.
type Group struct {
	Recipe recipe.Recipe
	Runs   []*Run
}

// A Run is a finished run.
type Run struct {
	Task
	*recipe.Result
	Script  string // the winner as it was saved
	Seed    uint64
	Test    score.Scores
	Seconds float64 // since it last resumed
	Version string  // of the dorsal that finished it
}

// An Unfinished run has failed, was stopped, or has not begun.
type Unfinished struct {
	Task
	Cause string // "" if it told of no failure
	Log   string // a path beneath the study's folder; "" if there is none
}

// Results reads the finished runs, and finds what stopped the others.
func (s *Study) Results() *Results {
	results := &Results{
		Plan:      s.Plan,
		Train:     s.data.Train.labels(),
		Test:      s.data.Test.labels(),
		Baselines: s.readBaselines(),
	}
	results.Runs = max(s.Runs, s.moreRuns()) // another command may have added some meanwhile
	for _, r := range s.Recipes {
		group := Group{Recipe: r}
		for number := 1; number <= results.Runs; number++ {
			t := Task{Recipe: r.Name, Number: number}
			if run, err := s.readRun(t); err == nil {
				group.Runs = append(group.Runs, run)
			} else {
				results.Unfinished = append(results.Unfinished, s.diagnose(t, err))
			}
		}
		if group.Runs != nil {
			results.Groups = append(results.Groups, group)
		}
	}
	return results
}

// diagnose finds what the folder tells of a run whose file could not be read.
func (s *Study) diagnose(t Task, readErr error) Unfinished {
	u := Unfinished{Task: t}
	if !errors.Is(readErr, fs.ErrNotExist) {
		u.Cause = readErr.Error()
	}
	if cause, err := text.ReadFile(s.path(t.Path(failureFile)), 1<<20); err == nil {
		u.Cause = strings.TrimSpace(cause)
		u.Log = t.Path(failureFile)
	}
	if log := filepath.FromSlash(slurmLog(fmt.Sprint(t.Number))); fileio.Exists(s.path(log)) {
		u.Log = log
	}
	return u
}

// Problems returns a line for each run that began and is not finished, and one for each recipe
// that has other runs to do. The places of logs begin with folder.
func (r *Results) Problems(folder string) (lines []string) {
	waiting := map[string][]int{}
	for _, u := range r.Unfinished {
		log := filepath.Join(folder, u.Log)
		switch {
		case u.Cause != "" && u.Log != "":
			lines = append(lines, fmt.Sprintf("%s failed: %s (see %s)", u.Task, u.Cause, log))
		case u.Cause != "":
			lines = append(lines, fmt.Sprintf("%s must be done again: %s", u.Task, u.Cause))
		case u.Log != "":
			lines = append(lines, fmt.Sprintf("%s was killed, or is still at work (see %s)", u.Task, log))
		default:
			waiting[u.Recipe] = append(waiting[u.Recipe], u.Number)
		}
	}
	for _, name := range slices.Compact(lists.Map(r.Unfinished, func(u Unfinished) string { return u.Recipe })) {
		if numbers := waiting[name]; numbers != nil {
			count := text.Count(len(numbers), "run")
			lines = append(lines, fmt.Sprintf("%s has %s still to do: %s", name, count, ranges(numbers)))
		}
	}
	return lines
}

// ranges writes rising numbers as "1-3,7".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := fmt.Sprint(numbers[0])
		if n > 1 {
			part += fmt.Sprint("-", numbers[n-1])
		}
		parts = append(parts, part)
		numbers = numbers[n:]
	}
	return strings.Join(parts, ",")
}

// Baselines returns Itti and Koch's four strategies for the training photos, and their scores on the test photos.
func Baselines(ctx context.Context, d Data, budget *memory.Budget) ([]*lang.Program, []score.Scores, error) {
	resources := score.Resources{Memory: budget}
	programs, err := itti.Strategies(ctx, d.Train, resources, lang.Range{})
	if err != nil {
		return nil, nil, err
	}
	scores, err := score.Programs(ctx, d.Test, resources, programs...)
	return programs, scores, err
}

// ScoreBaselines is [Baselines] that keeps them in the folder.
func (s *Study) ScoreBaselines(ctx context.Context, d Data, budget *memory.Budget) ([]score.Scores, error) {
	programs, scores, err := Baselines(ctx, d, budget)
	if err != nil {
		return nil, err
	}
	var stored []storedBaseline
	for i, p := range programs {
		stored = append(stored, storedBaseline{Name: p.Name, Script: p.Script(), Test: storeOutcomes(scores[i])})
	}
	return scores, replace(s.path(baselinesFile), asJSON(stored))
}

// Trained returns the scores of Itti and Koch's trained model, or nil.
func (r *Results) Trained() *score.Scores {
	if i := slices.IndexFunc(r.Baselines, func(s score.Scores) bool { return s.Name == itti.Trained }); i >= 0 {
		return &r.Baselines[i]
	}
	return nil
}

// Targets returns the photos of a set that have outcomes, in their order.
func Targets(set *dataset.Set) []dataset.Item {
	return slices.DeleteFunc(slices.Clone(set.Items), func(it dataset.Item) bool { return !it.HasTarget() })
}

// Fitness reads the measure that the recipe strove for off scores.
func (g Group) Fitness(s score.Scores) float64 { return g.Recipe.FitnessOf(s) }

// Ranked returns the runs from the best to the worst, by training photos alone: by their fitness,
// cross-validated where the recipe does that, then by the F-measure, then the smallest.
func (g Group) Ranked() []*Run {
	fitness := func(r *Run) float64 { return g.Fitness(*cmp.Or(r.Estimate, &r.Train)) }
	return slices.SortedStableFunc(slices.Values(g.Runs), func(a, b *Run) int {
		return cmp.Or(
			cmp.Compare(fitness(b), fitness(a)),
			cmp.Compare(b.Train.Fitness, a.Train.Fitness),
			cmp.Compare(a.Program.Nodes(), b.Program.Nodes()),
		)
	})
}

// Best returns the first of [Group.Ranked].
func (g Group) Best() *Run { return g.Ranked()[0] }

// Each returns a figure of each run.
func (g Group) Each(figure func(*Run) float64) []float64 { return lists.Map(g.Runs, figure) }

// FalseDetections returns the run's mean false looks on the test photos, under the disk focus.
func (r *Run) FalseDetections() float64 { return r.Test.FalseDetections }

// Merit returns that of the run's outliner on the test photos.
func (r *Run) Merit() float64 { return r.Test.Merit() }

// Fitnesses returns the recipe's fitness of each run on the test photos.
func (g Group) Fitnesses() []float64 {
	return g.Each(func(r *Run) float64 { return g.Fitness(r.Test) })
}

// Outlines reports whether every run gave an outliner.
func (g Group) Outlines() bool {
	return !slices.ContainsFunc(g.Runs, func(r *Run) bool { return !r.Test.IsOfOutliner() })
}

// OnlyOutlines reports whether every recipe gave outliners, so that false looks and baselines say nothing.
func (r *Results) OnlyOutlines() bool {
	return len(r.Groups) > 0 && !slices.ContainsFunc(r.Groups, func(g Group) bool { return !g.Outlines() })
}

// HasOwnFitness reports whether the recipe's fitness is the user's own.
func (g Group) HasOwnFitness() bool { return g.Recipe.Own != nil }

// Evaluations returns how many programs, or under the terms recipe trees, the run tried.
func (r *Run) Evaluations() float64 { return float64(r.History[len(r.History)-1].Evaluations) }
