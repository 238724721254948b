// Package study keeps an experiment, which is many runs of some recipes on the same
// data and seeds, in a folder. The folder is all that workers and reports go by.
//
// Every file is written whole or not at all, and follows from the plan alone,
// so any number of processes may work on one folder, with no lock.
package study

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dorsal/eval/stream"
	"dorsal/evolve/recipe"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
)

const (
	// format is that of the folder. A release that raises it must still read those below.
	format   = 1
	planFile = "study.json"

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

// A Plan is an experiment as its folder records it.
type Plan struct {
	Format  int           `json:"dorsal_study"`
	Version string        `json:"version"`
	Seed    uint64        `json:"seed"`
	Runs    int           `json:"runs"`
	Data    fingerprints  `json:"data"`
	Recipes []savedRecipe `json:"recipes"`
}

// A Study is a plan, and the folder that it is carried out in.
type Study struct {
	Plan
	Folder string

	recipes []recipe.Recipe
	data    manifest
}

// Prepare returns the study of an experiment in a folder, which must be new, empty, or
// hold the same experiment. It writes nothing: see [Study.Save].
func Prepare(ctx context.Context, folder string, e Experiment) (s *Study, err error) {
	s = &Study{Folder: folder, Plan: Plan{Format: format, Version: e.Version, Seed: e.Seed, Runs: e.Runs}}
	for _, r := range e.Recipes {
		saved, err := saveRecipe(r)
		if err != nil {
			return nil, err
		}
		s.Recipes = append(s.Recipes, saved)
	}
	if s.recipes, err = restoreRecipes(s.Recipes); err != nil {
		return nil, err
	}
	data := Data{e.Train, e.Test, e.Bands}
	if s.data, err = newManifest(data); err != nil {
		return nil, err
	}
	if s.Data, err = data.fingerprints(ctx); err != nil {
		return nil, err
	}
	return s, s.continueFolder()
}

// continueFolder takes over what the folder holds already.
func (s *Study) continueFolder() error {
	entries, err := os.ReadDir(s.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fileio.Error(s.Folder, err)
	}
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }) {
		return nil
	}
	if !exists(s.path(planFile)) {
		return fmt.Errorf("%s holds other files and no experiment; give a new or empty folder", s.Folder)
	}
	old, err := readPlan(s.Folder)
	if err != nil {
		return err
	}
	if difference := old.differenceFrom(s); difference != "" {
		return fmt.Errorf("%s holds an experiment with %s; give another folder", s.Folder, difference)
	}
	s.Version, s.Runs = old.Version, max(s.Runs, old.Runs)
	return nil
}

func (s *Study) differenceFrom(asked *Study) string {
	switch {
	case s.Data.Train != asked.Data.Train:
		return "other training photos or labels"
	case s.Data.Test != asked.Data.Test:
		return "other test photos or labels"
	case s.Data.Bands != asked.Data.Bands:
		return "other extra bands"
	case s.Seed != asked.Seed:
		return fmt.Sprintf("the first seed %d, not %d", s.Seed, asked.Seed)
	case !slices.Equal(s.names(), asked.names()):
		return fmt.Sprintf("the recipes (%s), not (%s)", strings.Join(s.names(), " "), strings.Join(asked.names(), " "))
	}
	for i, was := range s.recipes {
		if now := asked.recipes[i]; was.String() != now.String() {
			return fmt.Sprintf("the settings %q, not %q", was, now)
		} else if was.Definitions() != now.Definitions() {
			return "other sets, defns or programs to start from in the recipe " + was.Name
		}
	}
	return ""
}

func (s *Study) names() []string {
	return lists.Map(s.recipes, func(r recipe.Recipe) string { return r.Name })
}

// Save writes the plan, where the photos now lie, and a copy of each recipe's definitions.
func (s *Study) Save() error {
	if err := writeJSON(s.path(planFile), s.Plan); err != nil {
		return err
	}
	for i, r := range s.recipes {
		if err := WriteFile(s.path("recipes", Slug(r.Name)+".dorsal"), s.Recipes[i].script(r)); err != nil {
			return err
		}
	}
	return s.data.write(s.path(manifestFile))
}

// Open reads a study from its folder. It does not need the photos.
func Open(folder string) (*Study, error) {
	s, err := readPlan(folder)
	if err != nil {
		return nil, err
	}
	s.data, err = readManifest(s.path(manifestFile))
	return s, err
}

func readPlan(folder string) (*Study, error) {
	s := &Study{Folder: folder}
	switch err := readJSON(s.path(planFile), &s.Plan); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is not the folder of an experiment: there is no %s", folder, s.path(planFile))
	case s.Format > format:
		return nil, fmt.Errorf("%s has format %d, from a later dorsal; this one reads format %d", folder, s.Format, format)
	case err != nil:
		return nil, err
	case s.Format < 1 || s.Runs < 1 || s.Runs > MaxRuns || len(s.Recipes) == 0:
		return nil, fileio.Error(s.path(planFile), errDamaged)
	}
	var err error
	if s.recipes, err = restoreRecipes(s.Recipes); err != nil {
		return nil, fileio.Error(s.path(planFile), err)
	}
	return s, nil
}

func (s *Study) path(names ...string) string { return filepath.Join(s.Folder, filepath.Join(names...)) }

var errDamaged = errors.New("the file is damaged")

func readJSON[T any](path string, into *T) error {
	raw, err := fileio.ReadFile(path)
	if err != nil {
		return fileio.Error(path, err)
	}
	if err := json.Unmarshal(raw, into); err != nil {
		return fileio.Error(path, fmt.Errorf("%w: %v", errDamaged, err))
	}
	return nil
}

func writeJSON[T any](path string, v T) error {
	return write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(v)
	})
}

// WriteFile writes a file of a study, and makes the folders above it.
func WriteFile[T string | []byte](path string, content T) error {
	return write(path, func(w io.Writer) error {
		_, err := w.Write([]byte(content))
		return err
	})
}

func write(path string, fill func(io.Writer) error) error {
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return fileio.Replace(path, fill)
}

func makeFolder(path string) error {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return fmt.Errorf("cannot write %w", fileio.Error(path, err))
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
