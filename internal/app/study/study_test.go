package study

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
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
	items := lists.Map(names, func(name string) dataset.Item { return must(scene(name)) })
	return dataset.New("scenes", "generated", items)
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
	r.Sets = scope.FindSets(sets).Sets
	r.Size = 128
	r.Generations = 4
	r.Population = 6
	r.Uses = scope.Needs(r.Sets.Forms()...)
	return r
}

func experiment() Experiment {
	return Experiment{
		Recipes: []recipe.Recipe{recipeOn(recipe.Paper, ownSets, "mine")},
		Train:   scenes("1", "2"),
		Test:    scenes("3", "4"),
		Seed:    5,
		Runs:    2,
		Version: "v1",
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// begin saves an experiment, and opens it as a worker on another machine would.
func begin(t *testing.T, e Experiment) *Study {
	t.Helper()
	s := must(Prepare(t.Context(), t.TempDir(), e))
	check(t, s.Save())
	return must(Open(s.Folder))
}

func worker(s *Study) *Worker {
	return &Worker{Study: s, Generator: scene, Memory: memory.Default(), Name: "evolved"}
}

func scoresJSON(s score.Scores) string { return string(must(json.Marshal(s))) }

func TestRunsAreThoseOfTheirSeeds(t *testing.T) {
	e := experiment()
	e.Recipes = append(e.Recipes, recipeOn(recipe.Terms, ownSets, "mine"))
	const start = "(sets other :from paper (EFI :remove (sq))) (ads start :sets other (EVO_C I_m) (EFI CM_C))"
	e.Recipes[0].Start = []*lang.Program{must(parseProgram("start", start))}
	s := begin(t, e)
	w := worker(s)
	for _, task := range s.Missing(1, 2) {
		must(w.Do(t.Context(), task, nil))
	}
	for i, g := range s.Results().Groups {
		got := g.Runs[1]
		train := must(score.NewScorer(e.Train, score.Resources{Memory: memory.Default()}))
		want := must(recipe.Run{Recipe: e.Recipes[i], Seed: 6, Name: "evolved", Train: train}.Evolve(t.Context()))
		sameRun := got.Program.Form().Equal(want.Program.Form()) && reflect.DeepEqual(got.History, want.History)
		if !sameRun || scoresJSON(got.Train) != scoresJSON(want.Train) {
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
		"other settings":  {func(e *Experiment) { e.Recipes[0].Generations++ }, "generations 4, not 5"},
		"an option less":  {func(e *Experiment) { e.Recipes[0].Population = 30 }, "population 6, not 30"},
		"another seed":    {func(e *Experiment) { e.Seed++ }, "first seed 5, not 6"},
		"other training":  {func(e *Experiment) { e.Train = scenes("1", "9") }, "other training photos"},
		"another test":    {func(e *Experiment) { e.Test = scenes("3") }, "other test photos"},
		"another recipe":  {func(e *Experiment) { e.Recipes[0].Name = "b" }, "the recipes (paper), not (b)"},
		"a recipe twice":  {func(e *Experiment) { e.Recipes = append(e.Recipes, e.Recipes[0]) }, "a name of its own"},
	} {
		e := experiment()
		c.change(&e)
		_, err := Prepare(t.Context(), folder, e)
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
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
	_, err := worker(s).Do(ctx, task, func(recipe.Status) { stop() })
	if !errors.Is(err, context.Canceled) || s.Missing(1, 1) == nil {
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
	got := must(s.readRun(task))
	if got.Program.Script() != want.Program.Script() || !reflect.DeepEqual(got.History, want.History) {
		t.Errorf("got\n%s\nwant\n%s", got.Program.Script(), want.Program.Script())
	}
	if fileio.Exists(s.path(task.Path(checkpointFile))) {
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
	check(t, WriteFile(s.path(Task{recipe.Paper, 2}.Path(runFile)), `{"seed": 6}`))
	check(t, WriteFile(s.path(slurmLog("4")), "killed"))
	want := []string{
		"content has changed",
		"run 2 of paper must be done again",
		"run 4 of paper was killed",
		"3 runs still to do: 3,5-6",
	}
	got := s.Results().Problems("")
	if !slices.EqualFunc(got, want, strings.Contains) || !strings.Contains(got[0], failureFile) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyOneExperimentClaimsAFolder(t *testing.T) {
	for range 20 {
		folder := filepath.Join(t.TempDir(), "new")
		var rivals []*Study
		for seed := range uint64(4) {
			e := experiment()
			e.Seed = seed
			rivals = append(rivals, must(Prepare(t.Context(), folder, e)))
		}
		var saving sync.WaitGroup
		errs := make([]error, len(rivals))
		for i, s := range rivals {
			saving.Go(func() { errs[i] = s.Save() })
		}
		saving.Wait()
		owner := must(Open(folder)).Seed
		for seed, err := range errs {
			refused := strings.Contains(fmt.Sprint(err), "holds an experiment with the first seed")
			if isOwner := uint64(seed) == owner; isOwner && err != nil || !isOwner && !refused {
				t.Fatalf("the folder has seed %d, and seed %d got %v", owner, seed, err)
			}
		}
	}
}

func TestRacingCommandsKeepTheMostRuns(t *testing.T) {
	for _, folder := range []string{t.TempDir(), begin(t, experiment()).Folder} {
		var rivals []*Study
		for _, runs := range []int{3, 9, 5} {
			e := experiment()
			e.Runs = runs
			rivals = append(rivals, must(Prepare(t.Context(), folder, e)))
		}
		for _, s := range rivals {
			check(t, s.Save())
		}
		if got := must(Open(folder)).Runs; got != 9 {
			t.Errorf("the folder has %d runs, want 9", got)
		}
		if got := len(rivals[0].Results().Unfinished); got != 9 {
			t.Errorf("the first command would report on %d runs, want 9", got)
		}
	}
}

func TestAUsersFolderIsLeftAlone(t *testing.T) {
	for _, name := range []string{"runs.csv", planFile} {
		folder := t.TempDir()
		s := must(Prepare(t.Context(), folder, experiment()))
		const content = `{"title": "mine"}`
		check(t, WriteFile(s.path(name), content))
		if s.Save() == nil {
			t.Errorf("a folder with the user's %s was claimed", name)
		}
		if len(must(os.ReadDir(folder))) != 1 || string(must(os.ReadFile(s.path(name)))) != content {
			t.Errorf("a folder with the user's %s was changed", name)
		}
	}
}

func TestAnInputInTheFolderIsNotChanged(t *testing.T) {
	s := begin(t, experiment())
	check(t, WriteFile(s.path("photos.csv"), "the user's labels"))
	fileio.Guard(true)
	defer fileio.Guard(false)
	fileio.Protect(s.path("photos.csv"), s.path("recipes", "paper.dorsal"))
	if err := s.Save(); err != nil {
		t.Errorf("an input that stays as it is was refused: %v", err)
	}
	if err := s.Results().WriteTables(s.Folder); !errors.Is(err, fileio.ErrInput) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestARunOutlivesItsCheckpoint(t *testing.T) {
	task := Task{recipe.Paper, 1}
	s := begin(t, experiment())
	run := must(worker(s).Do(t.Context(), task, func(recipe.Status) {
		check(t, os.MkdirAll(s.path(task.Path(checkpointFile), "in the way"), 0o777))
	}))
	if run.CheckpointError == nil || s.Missing(1, 1) != nil {
		t.Errorf("the checkpoint's error is %v, and %v are missing", run.CheckpointError, s.Missing(1, 1))
	}
}

func TestAWorkerGetsAllOfTheLabels(t *testing.T) {
	photo := filepath.Join(t.TempDir(), "a.png")
	check(t, WriteFile(photo, "only its bytes are read"))
	row := func(y int32) ops.Mask { return ops.Mask{W: 4, H: 4, Runs: []ops.Run{{Y: y, X1: 2}}} }
	object := dataset.Object{Class: "can", Box: image.Rect(0, 0, 2, 1), Mask: row(0)}
	item := dataset.Item{Name: "a", Path: photo, Mask: row(0), Ignore: row(2), Objects: []dataset.Object{object}}
	e := experiment()
	e.Train = dataset.New("photos", "masks", []dataset.Item{item})
	it := must(begin(t, e).OpenData(t.Context(), scene)).Train.Items[0]
	got := dataset.Item{ // without the file's version, which holds the time of its last reading
		Name: it.Name, Path: it.Path, Split: it.Split,
		Mask: it.Mask, Ignore: it.Ignore, Objects: it.Objects, Points: it.Points,
	}
	if !reflect.DeepEqual(got, item) {
		t.Errorf("got %+v, want %+v", got, item)
	}
}

func TestTablesHoldNoFormula(t *testing.T) {
	e := experiment()
	e.Recipes[0].Name = "=1+1"
	s := begin(t, e)
	must(worker(s).Do(t.Context(), s.Missing(1, 1)[0], nil))
	check(t, s.Results().WriteTables(s.Folder))
	for _, name := range []string{"runs", "generations", "photos", "usage"} {
		table := string(must(os.ReadFile(s.path(name + ".csv"))))
		if !strings.Contains(table, "\n'=1+1,") || strings.Contains(table, "\n=") {
			t.Errorf("%s.csv is\n%s", name, table)
		}
	}
}
