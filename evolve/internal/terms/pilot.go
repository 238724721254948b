package terms

import (
	"context"
	"slices"

	"dorsal/eval/stream"
	"dorsal/evolve"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
)

// withoutHarmfulChanges returns s, or a search that begins again if the copies hide what marks the
// target: as mirroring hides which way an arrow points, and other light which of three greys a disc has.
func (s *Search) withoutHarmfulChanges(ctx context.Context) (*Search, error) {
	if len(s.albums) == 1 || s.folds.count == 0 {
		return s, nil
	}
	p := s.newPilot()
	defer p.originals.Release()
	harmful, err := p.harmfulChanges(ctx)
	if err != nil || harmful == 0 {
		return s, err
	}
	again := &Search{Config: s.Config, given: s.given, breeder: s.breeder, folds: s.folds, state: s.state}
	if err := again.begin(ctx, harmful); err != nil {
		return nil, err
	}
	found, err := again.features(ctx, p.terms)
	if err != nil {
		return nil, err
	}
	again.formulas[0] = again.learners[0].extend(again.formulas[0], found) // no fold's, since the pilot saw them all
	return again, nil
}

// A pilot is a short search on a few photos as they are. It learns what an altered copy may hide.
type pilot struct {
	Config
	breeder   *breeder
	items     []dataset.Item
	originals *stream.Album
	heldOut   []bool // by item
	terms     []term // that it has found
}

// newPilot takes an even spread of the photos, and holds out those of the first fold.
func (s *Search) newPilot() *pilot {
	const most = 24 // with a target; and half as many without
	p := &pilot{Config: s.Config, breeder: s.breeder}
	var photos []stream.Photo
	take := func(items []int, most int) {
		n := min(len(items), most)
		for k := range n {
			i := items[k*len(items)/n]
			p.items = append(p.items, s.items[i])
			p.heldOut = append(p.heldOut, s.folds.of[i] == 0)
			photos = append(photos, s.albums[0].Photo(i))
		}
	}
	strata := map[[2]bool][]int{}
	for i, item := range s.items {
		key := [2]bool{item.HasTarget(), s.folds.of[i] == 0}
		strata[key] = append(strata[key], i)
	}
	take(strata[[2]bool{true, true}], most/3)
	take(strata[[2]bool{true, false}], most*2/3)
	take(strata[[2]bool{false, true}], most/6)
	take(strata[[2]bool{false, false}], most/3)
	p.originals = s.albums[0].Sibling(photos)
	return p
}

func (p *pilot) trains(e example) bool { return !p.heldOut[e.item] }

// harmfulChanges returns those with which the pilot's terms, given new weights, do clearly worse on held-out photos.
func (p *pilot) harmfulChanges(ctx context.Context) (harmful changes, err error) {
	// On road signs, where copies help, a change moves the loss by a few per cent. On arrows it multiplies it.
	const factor, margin = 1.25, 0.1
	if err := p.search(ctx); err != nil {
		return 0, err
	}
	plain, err := p.heldOutLoss(ctx, 0)
	if err != nil {
		return 0, err
	}
	for _, change := range [...]changes{mirror, zoom, light, colour} {
		loss, err := p.heldOutLoss(ctx, change)
		if err != nil {
			return 0, err
		}
		if loss > float64(factor*plain)+margin {
			harmful |= change
		}
	}
	return harmful, nil
}

// search finds the pilot's terms. It goes on until they leave a fifth of the loss, since a subtle cue takes longer.
func (p *pilot) search(ctx context.Context) error {
	const fewestRounds, mostRounds, trees = 3, 12, 30
	d, err := newData(ctx, p.Config, p.items, p.originals, 1, 0)
	if err != nil {
		return err
	}
	l := p.newLearner(d, p.trains)
	s := &Search{Config: p.Config, data: d, breeder: p.breeder, learners: []*learner{l}}
	s.generation = 1
	s.formulas = []formula{l.refit(nil, l.Empty(), 20)}
	s.archives = [][]term{nil}
	enough := s.formulas[0].Objective / 5
	for round := 0; round < fewestRounds || round < mostRounds && s.formulas[0].Objective > enough; round++ {
		if err := s.round(ctx, evolve.Stream(p.Seed, -1, round), trees); err != nil {
			return err
		}
	}
	p.terms = s.formulas[0].terms()
	return nil
}

// heldOutLoss fits the terms on the training photos and a copy of each,
// and returns their mean loss on the held-out photos as they are.
func (p *pilot) heldOutLoss(ctx context.Context, allowed changes) (float64, error) {
	d, err := newData(ctx, p.Config, p.items, p.originals, 2, allowed)
	if err != nil {
		return 0, err
	}
	defer d.releaseCopies()
	features, err := d.features(ctx, p.terms)
	if err != nil {
		return 0, err
	}
	features = slices.DeleteFunc(features, func(f *feature) bool { return f.values == nil })
	l := p.newLearner(d, p.trains)
	model := l.Empty()
	for range features {
		model = model.With()
	}
	model = l.refit(features, model, 20).Model
	l.Train = nil
	for i, isHeldOut := range p.heldOut {
		if isHeldOut {
			l.Train = append(l.Train, i)
		}
	}
	return lists.Sum(l.refit(features, model, 0).Losses) / float64(len(l.Train)), nil
}
