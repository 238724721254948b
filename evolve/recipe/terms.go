package recipe

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"dorsal/evolve/internal/terms"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// weighted is the method of evolved terms with fitted weights.
type weighted struct{ *terms.Search }

func newWeighted(ctx context.Context, run Run) (*weighted, error) {
	r := run.Recipe
	input, err := run.input(ctx)
	if err != nil {
		return nil, err
	}
	if run.Train, err = searchable(run.Train, input.Size); err != nil {
		return nil, err
	}
	c := terms.Config{
		Train: run.Train, Input: input, Seed: run.Seed, Name: run.Name,
		Aim:  map[string]terms.Aim{FMeasure: terms.Outline, Detect: terms.Detect}[r.Fitness],
		Uses: r.Uses, Start: r.Start, Trees: r.Population, MaxTerms: r.MaxTerms, MaxNodes: r.MaxNodes,
	}
	if c.Roles, err = run.liveRoles(ctx, input); err != nil {
		return nil, err
	}
	if c.Sets, err = r.widenedSets(); err != nil {
		return nil, err
	}
	search, err := terms.New(ctx, c)
	return &weighted{search}, err
}

// searchable returns the photos to search on. The search holds dozens of maps of them all, so of a large
// set it takes an even spread, and leaves those maps their part of the budget. A few weights need no more.
func searchable(all *score.Scorer, size int) (*score.Scorer, error) {
	const (
		mostPhotos   = 450
		mostCells    = 1_000_000
		fewCells     = 150_000
		bytesPerCell = 600
	)
	cells := 0
	for _, photo := range score.Photos(all.Set.Items, nil) {
		cells += photo.Frame(size).Columns() * photo.Frame(size).Rows()
	}
	n := len(all.Set.Items)
	if cells <= fewCells && n <= mostPhotos {
		return all, nil
	}
	room := max(min(n, mostPhotos, int(int64(n)*mostCells/int64(cells))), 2)
	empty := slices.DeleteFunc(slices.Clone(all.Set.Items), dataset.Item.HasTarget)
	empty = spread(empty, max(room/3, room-len(all.Items)))
	items := append(spread(all.Items, room-len(empty)), empty...)
	some, err := score.NewScorer(dataset.New(all.Set.Name, all.Set.Layout, items), all.Resources)
	if err != nil {
		return nil, err
	}
	some.Reserve(bytesPerCell * int64(cells) * int64(room) / int64(n))
	return some, nil
}

// spread returns at most n of the items, evenly spaced.
func spread(items []dataset.Item, n int) (some []dataset.Item) {
	for i := range min(n, len(items)) {
		some = append(some, items[i*len(items)/min(n, len(items))])
	}
	return some
}

// widenedSets returns the sets that a weighted sum is declared under: the extended ones,
// with whatever the recipe's have beyond them.
func (r Recipe) widenedSets() (*lang.Sets, error) {
	extended := lang.ExtendedSets()
	form := lang.Call("sets", lang.Sym(r.Sets.Name+"-terms"), lang.Key("from"), lang.Sym(extended.Name))
	widen := func(tree string, has lang.Role, roles ...lang.Role) {
		var names []string
		for _, role := range roles {
			names = slices.Concat(names, role.Functions, role.Leaves)
		}
		slices.Sort(names)
		names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
			return lang.IsView(name) || slices.Contains(has.Functions, name) || slices.Contains(has.Leaves, name)
		})
		if len(names) > 0 {
			form.Items = append(form.Items, lang.Call(tree, lang.Key("add"), lang.Group(lang.Symbols(names)...)))
		}
	}
	plain := len(form.Items)
	widen("EVO", *extended.Open, r.Sets.Visual...)
	widen(lang.EFI, extended.EFI, r.Sets.EFI)
	if len(form.Items) == plain {
		return extended, nil
	}
	forms := append(lists.Map(r.Uses, func(d *lang.Definition) *lang.Node { return d.Form }), form)
	statements, err := lang.Check(forms, lang.NewScope(nil, nil), nil)
	if err != nil {
		return nil, fmt.Errorf("the %s sets cannot make terms: %w", r.Sets.Name, err)
	}
	return statements[len(statements)-1].Binds[0].Sets, nil
}

func (w *weighted) step(ctx context.Context) error { return w.Step(ctx) }

func (w *weighted) stepShort(ctx context.Context, population int) (int, error) {
	err := w.StepShort(ctx, population)
	return w.Trees, err
}

func (w *weighted) best() (*lang.Program, string) {
	if estimate := w.CrossValidate(score.DiskSearch); estimate != nil {
		return w.Best(), fmt.Sprintf("%.2f false looks, cross-validated", estimate.FalseDetections)
	}
	return w.Best(), fmt.Sprintf("%.2f false looks in training", w.Training(score.DiskSearch).FalseDetections)
}

func (w *weighted) record() Generation {
	programs, fitness := w.Programs()
	g := describe(programs, fitness, func(tree string) lang.Role {
		if tree != lang.EFI {
			tree = "EVO"
		}
		return lang.Role{Name: tree}
	})
	g.Best, g.Number, g.Evaluations = fitness[0], w.Generation(), w.Tried()
	return g
}

func (w *weighted) finish(result *Result) {
	r := w.Result()
	result.Program = r.Program
	result.Front = r.Front
	result.Found = r.Found
	result.Estimate = r.Estimate
	result.NoEstimate = w.WhyUnvalidated()
	if r.Estimate != nil {
		result.Worst = result.Recipe.worst(*r.Estimate, w.Train.Items)
	}
}

func (w *weighted) save() (json.RawMessage, error) { return json.Marshal(w.Save()) }

func (w *weighted) restore(ctx context.Context, state json.RawMessage) error {
	var saved terms.Saved
	if err := json.Unmarshal(state, &saved); err != nil {
		return err
	}
	return w.Restore(ctx, saved)
}
