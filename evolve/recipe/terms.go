package recipe

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"dorsal/eval/stream"
	"dorsal/evolve/internal/scorecard"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// scorecards is the method of the terms recipe.
type scorecards struct {
	scorecard.Search
	train  *score.Scorer     // the photos that it searches on
	status *scorecard.Status // since the last step; nil until it is asked for
}

func newScorecards(ctx context.Context, run Run) (*scorecards, error) {
	input, err := run.input(ctx)
	if err != nil {
		return nil, err
	}
	c, err := run.scorecardConfig(input)
	if err != nil {
		return nil, err
	}
	search, err := scorecard.New(ctx, c)
	return &scorecards{Search: search, train: c.Train}, err
}

func (run Run) scorecardConfig(input stream.Input) (c scorecard.Config, err error) {
	r := run.Recipe
	c = scorecard.Config{
		Train: run.Train, Input: input, Seed: run.Seed, Name: run.Name, OnPixels: run.onPixels(),
		Aim: aimOf(r.Fitness), Bands: run.Train.ExtraBands(), Uses: r.usesWithStart(),
		Start: r.Start, Roles: run.roles(),
		Trees: r.Population, MaxTerms: r.MaxTerms, MaxNodes: r.MaxNodes,
	}
	if !c.OnPixels {
		c.Train, err = searchable(run.Train, input.Size)
		if err != nil {
			return c, err
		}
	}
	c.Sets, err = r.widenedSets()
	return c, err
}

func aimOf(fitness string) scorecard.Aim {
	aims := map[string]scorecard.Aim{FMeasure: scorecard.Cover, Detect: scorecard.Detect, Outline: scorecard.Outline}
	return aims[fitness]
}

// usesWithStart returns the definitions of the recipe's sets, and those that its models to start from need.
func (r Recipe) usesWithStart() lang.Uses {
	uses := slices.Clone(r.Uses)
	for _, p := range r.Start {
		for _, d := range p.Uses {
			if p.Sets == nil && uses.Find(d.Name) == nil {
				uses = append(uses, d)
			}
		}
	}
	return uses
}

// modelRoles returns what each model to start from is made of, which its terms must be allowed as trees.
func (r Recipe) modelRoles() (roles []lang.Role) {
	for _, p := range r.Start {
		var role lang.Role
		for n := range p.Body.All() {
			d := p.Uses.Find(n.Name())
			isFunction := d != nil && d.Defn != nil || d == nil && lang.FindOperator(n.Head()) != nil
			if p.Sets == nil && isFunction {
				role.Functions = append(role.Functions, n.Name())
			}
		}
		roles = append(roles, role)
	}
	return roles
}

// onPixels reports whether the run breeds an outliner.
func (run Run) onPixels() bool {
	r := run.Recipe
	switch {
	case r.Fitness != Detect:
		return r.Fitness == Outline
	case r.Grid != AutoGrid:
		return r.Grid == Pixels
	case len(r.Start) > 0:
		return r.Start[0].IsOutliner()
	}
	return scorecard.CallsForOutliner(run.Train.Set)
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
	empty = lists.Spread(empty, max(room/3, room-len(all.Items)))
	items := append(lists.Spread(all.Items, room-len(empty)), empty...)
	some, err := score.NewScorer(dataset.New(all.Set.Name, all.Set.Layout, items), all.Resources)
	if err != nil {
		return nil, err
	}
	some.Reserve(bytesPerCell * int64(cells) * int64(room) / int64(n))
	return some, nil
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
	widen("EVO", *extended.Open, append(r.modelRoles(), r.Sets.Visual...)...)
	widen(lang.EFI, extended.EFI, r.Sets.EFI)
	if len(form.Items) == plain {
		return extended, nil
	}
	forms := append(lists.Map(r.usesWithStart(), func(d *lang.Definition) *lang.Node { return d.Form }), form)
	statements, err := lang.Check(forms, lang.NewScope(nil, nil), nil)
	if err != nil {
		return nil, fmt.Errorf("the %s sets cannot make terms: %w", r.Sets.Name, err)
	}
	return statements[len(statements)-1].Binds[0].Sets, nil
}

func (s *scorecards) step(ctx context.Context) error {
	s.status = nil
	return s.Step(ctx)
}

func (s *scorecards) latest() *scorecard.Status {
	if s.status == nil {
		s.status = new(s.Status())
	}
	return s.status
}

func (s *scorecards) stepShort(ctx context.Context, population int) (int, error) {
	s.status = nil
	return s.StepShort(ctx, population)
}

func (s *scorecards) best() (*lang.Program, string) {
	status := s.latest()
	return status.Programs[0], status.Merit
}

func (s *scorecards) record() Generation {
	status := s.latest()
	g := describe(status.Programs, status.Fitness, func(tree string) lang.Role {
		if tree != lang.EFI {
			tree = "EVO"
		}
		return lang.Role{Name: tree}
	})
	g.Best = status.Fitness[0]
	g.Number = status.Generation
	g.Evaluations = status.Tried
	return g
}

func (s *scorecards) finish(ctx context.Context, result *Result) error {
	r, err := s.Result(ctx)
	result.Program = r.Program
	result.Front = r.Front
	result.Found = r.Found
	result.Estimate = r.Estimate
	result.NoEstimate = r.NoEstimate
	result.IsEmpty = r.IsEmpty
	if r.Estimate != nil {
		result.Worst = result.Recipe.worst(*r.Estimate, s.train.Items)
	}
	return err
}

func (s *scorecards) save() (json.RawMessage, error) { return json.Marshal(s.Save()) }

func (s *scorecards) restore(ctx context.Context, state json.RawMessage) error {
	var saved scorecard.Saved
	if err := json.Unmarshal(state, &saved); err != nil {
		return err
	}
	s.status = nil
	return s.Restore(ctx, saved)
}
