package action

import (
	"slices"

	"dorsal/evolve/recipe"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
)

// suitToLabels has a recipe learn an outliner from the workbench's labels, as the workbench does,
// unless the user has chosen a fitness, or something that only a finder has.
func suitToLabels(r *recipe.Recipe, train *dataset.Set) error {
	const option = "fitness"
	startsFromFinder := slices.ContainsFunc(r.Start, func(p *lang.Program) bool { return !p.IsOutliner() })
	if !train.Painted || r.Method != recipe.Terms || startsFromFinder || slices.Contains(r.Store().Given, option) {
		return nil
	}
	return r.Set(option, lang.Str(recipe.Outline))
}
