package scorecard

import (
	"context"
	"math/rand/v2"
	"slices"

	"dorsal/eval/plan"
	"dorsal/internal/base/parallel"
)

// effort says how much one round does for each learner.
type effort struct {
	offspring, promoted, moves int
	screenedPoints, points     int
}

// A round breeds measurements, screens them on some batches, and has the learners try the best on all.
type round struct {
	*stage
	screenOn []batch
	fresh    int            // random trees, which owe nothing to any labels, so that every learner may see them
	given    []*measurement // that every learner tries as well
	efforts  []effort       // by learner
	// mayUse reports whether a learner may see what another has bred.
	mayUse func(learner, breeder int) bool
}

// freshOf returns how many of a round's trees are random.
func freshOf(trees int) int { return trees * 3 / 10 }

// run returns each learner's progress. It changes no learner.
func (r round) run(ctx context.Context, rng *rand.Rand) ([]progress, error) {
	rngs := make([]*rand.Rand, len(r.learners))
	for i := range rngs {
		rngs[i] = rand.New(rand.NewPCG(rng.Uint64(), rng.Uint64()))
	}
	offspring := r.breed(rng, rngs)
	promoted, err := r.screen(ctx, rngs, offspring)
	if err != nil {
		return nil, err
	}
	if err := r.measure(ctx, toFront(slices.Concat(promoted...), nil)); err != nil {
		return nil, err
	}
	results := make([]progress, len(r.learners))
	return results, parallel.For(ctx, len(r.learners), func(_, i int) error {
		results[i] = r.learners[i].improved(rngs[i], promoted[i], r.efforts[i].moves, r.efforts[i].points)
		return nil
	})
}

// breed returns the new measurements that each learner may see. Equal ones are one value.
func (r round) breed(rng *rand.Rand, rngs []*rand.Rand) [][]*measurement {
	known := interner{}
	for _, l := range r.learners {
		for _, m := range l.pool {
			known[m.text] = m
		}
	}
	offspring := make([][]*measurement, len(r.learners))
	offer := func(learner int, bred []*measurement) {
		for _, m := range bred {
			if !holds(offspring[learner], m) && !holds(r.learners[learner].pool, m) {
				offspring[learner] = append(offspring[learner], known.of(m.Node))
			}
		}
	}
	fresh := append(r.breeder.breed(rng, nil, nil, r.fresh), r.given...)
	for i, l := range r.learners {
		offer(i, fresh)
		used := measurementsOf(l.rules)
		parents := slices.Concat(used, used, l.pool[:min(len(l.pool), len(used)+12)])
		bred := r.breeder.breed(rngs[i], parents, l.pool, r.efforts[i].offspring)
		for k := range r.learners {
			if r.mayUse(k, i) {
				offer(k, bred)
			}
		}
	}
	return offspring
}

// screen returns the most promising of each learner's new measurements.
func (r round) screen(ctx context.Context, rngs []*rand.Rand, offspring [][]*measurement) ([][]*measurement, error) {
	chosen := func(example int) bool {
		return slices.ContainsFunc(r.screenOn, func(b batch) bool { return b.holds(example) })
	}
	trainers := make([]*trainer, len(r.learners))
	err := parallel.For(ctx, len(trainers), func(_, i int) error {
		trainers[i] = r.learners[i].subsample(rngs[i], chosen, r.efforts[i].screenedPoints)
		for _, m := range offspring[i] {
			trainers[i].gathered[m] = make([]float32, trainers[i].Cells)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	all := toFront(slices.Concat(offspring...), nil)
	err = r.evaluate(ctx, r.expressions(all), r.screenOn, func(example, i int, v plan.Value) {
		for _, t := range trainers {
			if column := t.gathered[all[i]]; column != nil {
				r.gather(column, t.sample, example, v)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	promoted := make([][]*measurement, len(r.learners))
	return promoted, parallel.For(ctx, len(trainers), func(_, i int) error {
		for _, m := range offspring[i] {
			trainers[i].addNoise(m, trainers[i].gathered[m])
		}
		promoted[i] = r.learners[i].shortlist(rngs[i], trainers[i], offspring[i], r.efforts[i].promoted)
		return nil
	})
}
