package study

import (
	"encoding/json"
	"errors"
	"fmt"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/lists"
)

// format is that of the folder. A release that raises it must still read those below.
const format = 2

// A storedPlan is the plan's file. Formats 1 and 2 differ only in R, a recipe.
type storedPlan[R any] struct {
	Format  int          `json:"dorsal_study"`
	Version string       `json:"version"`
	Seed    uint64       `json:"seed"`
	Runs    int          `json:"runs"`
	Data    fingerprints `json:"data"`
	Recipes []R          `json:"recipes"`
}

// A storedRecipe is all that a worker needs to make a recipe again.
type storedRecipe struct {
	Name string `json:"name"`
	recipe.Stored
	Definitions string   `json:"definitions"`     // a script that declares the sets, the fitness and their defns
	Start       []string `json:"start,omitempty"` // a script for each program
	recipe.Records
}

type format1Recipe struct {
	Settings    recipe.Format1Settings `json:"settings"`
	Sets        string                 `json:"sets"`
	Definitions string                 `json:"definitions"`
	Start       []string               `json:"start"`
}

func (r format1Recipe) migrate() storedRecipe {
	return storedRecipe{
		Name:        r.Settings.Name,
		Stored:      r.Settings.Migrate(r.Sets),
		Definitions: r.Definitions,
		Start:       r.Start,
	}
}

func storePlan(p Plan) storedPlan[storedRecipe] {
	return storedPlan[storedRecipe]{
		Format:  format,
		Version: p.Version,
		Seed:    p.Seed,
		Runs:    p.Runs,
		Data:    p.Data,
		Recipes: lists.Map(p.Recipes, storeRecipe),
	}
}

// parsePlan reads a plan of any format.
func parsePlan(raw []byte) (Plan, error) {
	var header struct {
		Format int `json:"dorsal_study"`
	}
	if json.Unmarshal(raw, &header) != nil || header.Format < 1 {
		return Plan{}, errors.New("this is a damaged plan of an experiment, or none at all")
	}
	switch header.Format {
	case 1:
		return decodePlan(raw, format1Recipe.migrate)
	case format:
		return decodePlan(raw, func(r storedRecipe) storedRecipe { return r })
	}
	return Plan{}, fmt.Errorf("it has format %d, from a later dorsal; this one reads up to format %d",
		header.Format, format)
}

func decodePlan[R any](raw []byte, migrate func(R) storedRecipe) (Plan, error) {
	var stored storedPlan[R]
	if err := json.Unmarshal(raw, &stored); err != nil {
		return Plan{}, fmt.Errorf("%w: %v", errDamaged, err)
	}
	if stored.Runs < 1 || stored.Runs > MaxRuns || len(stored.Recipes) == 0 {
		return Plan{}, errDamaged
	}
	recipes, err := restoreRecipes(lists.Map(stored.Recipes, migrate))
	if err != nil {
		return Plan{}, err
	}
	return Plan{Version: stored.Version, Seed: stored.Seed, Runs: stored.Runs, Data: stored.Data, Recipes: recipes}, nil
}
