// Package study keeps an experiment, which is many runs of some recipes on the same
// data and seeds, in a folder. The folder is all that workers and reports go by.
//
// The plan is written once, by whoever claims the folder first. Every other file follows from it and
// is written whole or not at all, so any number of processes may work on one folder, with no lock.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dorsal/eval/stream"
	"dorsal/evolve/recipe"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
)

const (
	planFile = "study.json"
	// moreRunsFolder has an empty file for each greater number of runs that was asked for later.
	// If the plan were written again, the last of two racing commands could lower the number.
	moreRunsFolder = "more-runs"

	// MaxRuns bounds the runs of each recipe.
	MaxRuns = 10_000
)

// An Experiment is what a user asks for.
type Experiment struct {
	Recipes     []recipe.Recipe
	Train, Test *dataset.Set
	Bands       stream.Bands
	Seed        uint64 // of run 1; each later run has the next
	Runs        int
	Version     string // of dorsal
}

// A Plan is an experiment as its folder knows it.
type Plan struct {
	Version string // of the dorsal that began it
	Seed    uint64
	Runs    int
	Data    fingerprints
	Recipes []recipe.Recipe
}

// A Study is a plan, and the folder that it is carried out in.
type Study struct {
	Plan
	Folder string

	data manifest
}

// Prepare returns the study of an experiment in a folder, which must be new, empty, or
// hold the same experiment. It writes nothing: see [Study.Save].
func Prepare(ctx context.Context, folder string, e Experiment) (s *Study, err error) {
	s = &Study{Folder: folder, Plan: Plan{Version: e.Version, Seed: e.Seed, Runs: e.Runs}}
	// The recipes are taken as a worker will read them, so that runs are the same here and there.
	if s.Recipes, err = restoreRecipes(lists.Map(e.Recipes, storeRecipe)); err != nil {
		return nil, err
	}
	data := Data{Train: e.Train, Test: e.Test, Bands: e.Bands}
	if s.data, err = newManifest(data); err != nil {
		return nil, err
	}
	if s.Data, err = data.fingerprints(ctx, s.Recipes); err != nil {
		return nil, err
	}
	if _, err := s.join(); err != nil {
		return nil, err
	}
	return s, nil
}

// join takes over the plan in the folder, if it is of the same experiment.
// It returns how many runs that has, or 0 if the folder is free.
func (s *Study) join() (planned int, err error) {
	entries, err := fileio.ReadDir(s.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, fileio.Error(s.Folder, err)
	}
	isVisible := func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }
	if !slices.ContainsFunc(entries, isVisible) {
		return 0, nil
	}
	if !fileio.Exists(s.path(planFile)) {
		return 0, fmt.Errorf("%s holds other files and no experiment; give a new or empty folder", s.Folder)
	}
	old, err := s.readPlan()
	if err != nil {
		return 0, err
	}
	if err := old.checkSame(s.Plan); err != nil {
		return 0, fmt.Errorf("%s holds an experiment with %w; give another folder", s.Folder, err)
	}
	planned = old.Runs
	old.Runs = max(old.Runs, s.Runs)
	s.Plan = old
	return planned, nil
}

// checkSame reports what p has that the asked plan has not, but for the number of runs.
func (p Plan) checkSame(asked Plan) error {
	switch {
	case p.Data.Train != asked.Data.Train:
		return errors.New("other training photos or labels")
	case p.Data.Test != asked.Data.Test:
		return errors.New("other test photos or labels")
	case p.Data.Bands != asked.Data.Bands:
		return errors.New("other extra bands")
	case p.Seed != asked.Seed:
		return fmt.Errorf("the first seed %d, not %d", p.Seed, asked.Seed)
	case !slices.Equal(p.names(), asked.names()):
		return fmt.Errorf("the recipes (%s), not (%s)", strings.Join(p.names(), " "), strings.Join(asked.names(), " "))
	}
	for i, was := range p.Recipes {
		now, err := asked.Recipes[i].Continuing(was.Store())
		if err == nil {
			err = cmp.Or(now.CheckDefinitions(was.Definitions()), checkSameRecords(was.Records, now.Records))
		}
		if err != nil {
			return fmt.Errorf("%w, in the recipe %s", err, was.Name)
		}
	}
	if p.Data.Fixations != asked.Data.Fixations {
		return errors.New("other fixations")
	}
	return nil
}

// checkSameRecords reports a record that is asked for, and that the finished runs have not written.
func checkSameRecords(kept, asked recipe.Records) error {
	for _, record := range asked.Files() {
		if !slices.Contains(kept.Files(), record) {
			return fmt.Errorf("no %s %s", record.Option, record.File)
		}
	}
	return nil
}

func (p Plan) names() []string {
	return lists.Map(p.Recipes, func(r recipe.Recipe) string { return r.Name })
}

// Save claims the folder, and fails if another experiment has done so since [Prepare].
// It then writes where the photos now lie, and a copy of each recipe.
func (s *Study) Save() error {
	planned, err := s.claim()
	if err != nil {
		return err
	}
	if s.Runs > planned {
		if err := WriteFile(s.path(moreRunsFolder, strconv.Itoa(s.Runs)), ""); err != nil {
			return err
		}
	}
	for _, r := range s.Recipes {
		if err := WriteFile(s.path("recipes", Slug(r.Name)+".dorsal"), recipeScript(r)); err != nil {
			return err
		}
	}
	return replace(s.path(manifestFile), s.data.write)
}

// claim writes the plan into a free folder, or joins the one that is there. It returns how many runs that has.
func (s *Study) claim() (planned int, err error) {
	planned, err = s.join()
	if err != nil || planned > 0 {
		return planned, err
	}
	if err := fileio.MakeFolder(s.Folder); err != nil {
		return 0, err
	}
	err = fileio.Create(s.path(planFile), asJSON(storePlan(s.Plan)))
	if errors.Is(err, fs.ErrExist) {
		return s.join()
	}
	return s.Runs, err
}

// Open reads a study from its folder. It does not need the photos.
func Open(folder string) (s *Study, err error) {
	s = &Study{Folder: folder}
	if !fileio.Exists(s.path(planFile)) {
		return nil, fmt.Errorf("%s is not the folder of an experiment: there is no %s", folder, s.path(planFile))
	}
	if s.Plan, err = s.readPlan(); err != nil {
		return nil, err
	}
	if s.data, err = readManifest(s.path(manifestFile)); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Study) readPlan() (Plan, error) {
	path := s.path(planFile)
	raw, err := fileio.ReadFile(path)
	if err != nil {
		return Plan{}, fileio.Error(path, err)
	}
	plan, err := parsePlan(raw)
	if err != nil {
		return Plan{}, fileio.Error(path, err)
	}
	plan.Runs = max(plan.Runs, s.moreRuns())
	return plan, nil
}

// moreRuns returns the most runs that were asked for after the plan was written, or 0.
func (s *Study) moreRuns() (most int) {
	entries, _ := fileio.ReadDir(s.path(moreRunsFolder)) // most studies have none
	for _, entry := range entries {
		if runs, err := strconv.Atoi(entry.Name()); err == nil && runs <= MaxRuns {
			most = max(most, runs)
		}
	}
	return most
}

func (s *Study) path(names ...string) string { return filepath.Join(s.Folder, filepath.Join(names...)) }
