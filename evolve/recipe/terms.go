package recipe

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"dorsal/eval/score"
	"dorsal/evolve/terms"
	"dorsal/lang"
)

// weighted is the method of evolved terms with fitted weights.
type weighted struct{ *terms.Search }

func newWeighted(ctx context.Context, run Run) (*weighted, error) {
	r := run.Recipe
	c := terms.Config{
		Train: run.Train, Size: run.workingSize(), Seed: run.Seed, Name: run.Name,
		Aim:  map[string]terms.Aim{FMeasure: terms.Outline, Detect: terms.Detect}[r.Fitness],
		Uses: r.Uses, Start: r.Start, Trees: r.Population, MaxTerms: r.MaxTerms, MaxNodes: r.MaxNodes,
	}
	var err error
	if c.Roles, err = run.liveRoles(ctx, c.Size); err != nil {
		return nil, err
	}
	if c.Sets, err = r.widenedSets(); err != nil {
		return nil, err
	}
	search, err := terms.New(ctx, c)
	return &weighted{search}, err
}

// widenedSets returns the sets that a weighted sum is declared under: the extended ones, with whatever the recipe's have beyond them.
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
	forms := append(convert(r.Uses, func(d *lang.Definition) *lang.Node { return d.Form }), form)
	statements, err := lang.Check(forms, lang.NewScope(nil, nil), nil)
	if err != nil {
		return nil, fmt.Errorf("the %s sets cannot make terms: %w", r.Sets.Name, err)
	}
	return statements[len(statements)-1].Binds[0].Sets, nil
}

func (w *weighted) step(ctx context.Context) error { return w.Step(ctx) }

func (w *weighted) best() (*lang.Program, string) {
	return w.Best(), fmt.Sprintf("%.2f false detections when held out", w.HeldOut(score.DiskSearch).FalseDetections)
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
	result.Program, result.Front, result.Estimate, result.Found = r.Program, r.Front, r.Estimate, r.Found
}

func (w *weighted) save() (json.RawMessage, error) { return json.Marshal(w.Save()) }

func (w *weighted) restore(ctx context.Context, state json.RawMessage) error {
	var saved terms.Saved
	if err := json.Unmarshal(state, &saved); err != nil {
		return err
	}
	return w.Restore(ctx, saved)
}
