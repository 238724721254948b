package study

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func scene(name string) (dataset.Item, error) {
	seed, err := strconv.ParseUint(name, 10, 64)
	picture := sample.Scene(seed)
	return dataset.Generated(name, picture.Mask, picture.Paint), err
}

func scenes(names ...string) *dataset.Set {
	return dataset.New("scenes", "generated", lists.Map(names, func(name string) dataset.Item { return must(scene(name)) }))
}

const ownSets = `
(def floor 0.1)
; Red against green.
(defn redness () (max (- I_r I_g) floor))
(sets mine :from paper (EVO_C :add (redness)) (EVO_S :like EVO_O))
`

func recipeOn(method, definitions, sets string) recipe.Recipe {
	scope, _, err := declare("test", definitions)
	r := must(recipe.Builtin(method), err)
	r.Sets, r.Size, r.Generations, r.Population = scope.FindSets(sets).Sets, 128, 4, 6
	r.Uses = scope.Needs(r.Sets.Forms()...)
	return r
}

func experiment() Experiment {
	return Experiment{Recipes: []recipe.Recipe{recipeOn(recipe.Paper, ownSets, "mine")}, Train: scenes("1", "2"), Test: scenes("3", "4"), Seed: 5, Runs: 2, Version: "v1"}
}

// begin saves an experiment, and opens it as a worker on another machine would.
func begin(t *testing.T, e Experiment) *Study {
	t.Helper()
	s := must(Prepare(t.Context(), t.TempDir(), e))
	if err := s.Save(); err != nil {
		t.Fatal(err)
	}
	return must(Open(s.Folder))
}

func worker(s *Study) *Worker {
	return &Worker{Study: s, Generator: scene, Memory: memory.Default(), Name: "evolved"}
}

func asJSON(s score.Scores) string { return string(must(json.Marshal(s))) }

func TestRunsAreThoseOfTheirSeeds(t *testing.T) {
	e := experiment()
	e.Recipes = append(e.Recipes, recipeOn(recipe.Terms, ownSets, "mine"))
	e.Recipes[0].Start = []*lang.Program{must(parseProgram("start", "(sets other :from paper (EFI :remove (sq))) (ads start :sets other (EVO_C I_m) (EFI CM_C))"))}
	s := begin(t, e)
	w := worker(s)
	for _, task := range s.Missing(1, 2) {
		must(w.Do(t.Context(), task, nil))
	}
	for i, g := range s.Results().Groups {
		got := g.Runs[1]
		want := must(recipe.Run{Recipe: e.Recipes[i], Seed: 6, Name: "evolved", Train: must(score.NewScorer(e.Train, score.Resources{Memory: memory.Default()}))}.Evolve(t.Context()))
		if !got.Program.Form().Equal(want.Program.Form()) || !reflect.DeepEqual(got.History, want.History) || asJSON(got.Train) != asJSON(want.Train) {
			t.Errorf("%s is\n%s\nand alone, its seed gives\n%s", got.Task, got.Program.Script(), want.Program.Script())
		}
	}
	if missing := s.Missing(1, 2); missing != nil {
		t.Errorf("still missing: %v", missing)
	}
}

func TestFolderTakesOnlyItsOwnExperiment(t *testing.T) {
	folder := begin(t, experiment()).Folder
	redefined := func(old, now string) func(*Experiment) {
		return func(e *Experiment) {
			e.Recipes[0] = recipeOn(recipe.Paper, strings.Replace(ownSets, old, now, 1), "mine")
		}
	}
	for name, c := range map[string]struct {
		change func(*Experiment)
		want   string
	}{
		"more runs":       {func(e *Experiment) { e.Runs = 9 }, ""},
		"a later dorsal":  {func(e *Experiment) { e.Version = "v2" }, ""},
		"another comment": {redefined("Red against", "Red less"), ""},
		"another number":  {redefined("0.1", "0.2"), "other sets, defns"},
		"other sets":      {redefined(":like EVO_O", ":like EVO_C"), "other sets, defns"},
		"other settings":  {func(e *Experiment) { e.Recipes[0].Generations++ }, "the settings"},
		"another seed":    {func(e *Experiment) { e.Seed++ }, "first seed 5, not 6"},
		"other training":  {func(e *Experiment) { e.Train = scenes("1", "9") }, "other training photos"},
		"another test":    {func(e *Experiment) { e.Test = scenes("3") }, "other test photos"},
		"another recipe":  {func(e *Experiment) { e.Recipes[0].Name = "b" }, "the recipes (paper), not (b)"},
		"a recipe twice":  {func(e *Experiment) { e.Recipes = append(e.Recipes, e.Recipes[0]) }, "a name of its own"},
	} {
		e := experiment()
		c.change(&e)
		if _, err := Prepare(t.Context(), folder, e); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestInterruptedAndRivalWorkersChangeNothing(t *testing.T) {
	task := Task{recipe.Paper, 1}
	want := must(worker(begin(t, experiment())).Do(t.Context(), task, nil))

	s := begin(t, experiment())
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if _, err := worker(s).Do(ctx, task, func(recipe.Status) { stop() }); !errors.Is(err, context.Canceled) || s.Missing(1, 1) == nil {
		t.Fatalf("an interrupted run landed, with the error %v", err)
	}
	var rivals sync.WaitGroup
	for range 3 {
		rivals.Go(func() {
			if _, err := worker(s).Do(t.Context(), task, nil); err != nil {
				t.Error(err)
			}
		})
	}
	rivals.Wait()
	if got := must(s.readRun(task)); got.Program.Script() != want.Program.Script() || !reflect.DeepEqual(got.History, want.History) {
		t.Errorf("got\n%s\nwant\n%s", got.Program.Script(), want.Program.Script())
	}
	if exists(s.path(task.Path(checkpointFile))) {
		t.Error("the checkpoint is left over")
	}
}

func TestUnfinishedRunsAreNamed(t *testing.T) {
	e := experiment()
	e.Runs = 6
	s := begin(t, e)
	w := worker(s)
	w.Generator = func(string) (dataset.Item, error) { return scene("99") }
	if _, err := w.Do(t.Context(), Task{recipe.Paper, 1}, nil); err == nil {
		t.Fatal("a run was made on other photos")
	}
	if err := errors.Join(WriteFile(s.path(Task{recipe.Paper, 2}.Path(runFile)), `{"seed": 6}`), WriteFile(s.path(slurmLog("4")), "killed")); err != nil {
		t.Fatal(err)
	}
	want := []string{"content has changed", "run 2 of paper must be done again", "run 4 of paper was killed", "3 runs still to do: 3,5-6"}
	if got := s.Results().Problems(""); !slices.EqualFunc(got, want, strings.Contains) || !strings.Contains(got[0], failureFile) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The folder was written by the first release, and must never be written again.
func TestFormat1StillOpens(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/format-1")); err != nil {
		t.Fatal(err)
	}
	s := must(Open(folder))
	if got, want := s.recipes[0].String(), "paper :sets mine :generations 4 :population 6 :size 128"; got != want {
		t.Errorf("the recipe is %q, want %q", got, want)
	}
	results := s.Results()
	run := results.Groups[0].Runs[0]
	if header := run.Program.Header; header[len(header)-1] != recipe.ScoreComment("test", run.Test) || len(run.History) != 4 || results.Trained() == nil {
		t.Errorf("the run has the scores %+v, and the header %q", run.Test, header)
	}
	if _, err := worker(s).Do(t.Context(), s.Missing(1, 2)[0], nil); err != nil {
		t.Errorf("its missing run cannot be made: %v", err)
	}
}

func TestLaterFormatIsRefused(t *testing.T) {
	folder := t.TempDir()
	err := WriteFile(folder+"/"+planFile, `{"dorsal_study": 2, "runs": "another type"}`)
	if _, err = Open(must(folder, err)); !strings.Contains(fmt.Sprint(err), "from a later dorsal") {
		t.Errorf("got %v", err)
	}
}
