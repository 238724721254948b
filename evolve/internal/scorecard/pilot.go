package scorecard

import (
	"context"
	"slices"

	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
)

// pilotIsOver reports whether the first generations, on the photos as they are, have gone on long enough
// for their cards to show what an altered copy would hide. A subtle cue takes longer to find.
func (f *finder) pilotIsOver() bool {
	const fewest, most, found = 4, 12, 0.8
	if f.generation < fewest || f.generation >= most {
		return f.generation >= most
	}
	return f.trainingScores(f.learners[0]).FirstHitRate >= found
}

// addCopies goes on with altered copies of the photos, but for the changes that hide what marks the target:
// as mirroring hides which way an arrow points, and other light which of three greys a disc has.
// After an error the finder is as it was.
func (f *finder) addCopies(ctx context.Context) error {
	originals, items := f.Train.WholeRunner(f.Input)
	count := versionsOf(items, originals.Bytes())
	if count == 1 {
		f.copied = true
		return nil
	}
	next, err := f.withCopies(ctx, count, allChanges)
	if err != nil {
		return err
	}
	if f.harms(next) {
		next.data.releaseCopies()
		harmful, err := f.harmfulChanges(ctx)
		if err != nil {
			return err
		}
		next, err = f.withCopies(ctx, count, allChanges&^harmful)
		if err != nil {
			return err
		}
	}
	*f = *next
	return nil
}

// harmfulChanges tries each by itself.
func (f *finder) harmfulChanges(ctx context.Context) (harmful changes, err error) {
	for _, change := range [...]changes{mirror, zoom, light, colour} {
		trial, err := f.withCopies(ctx, 2, change)
		if err != nil {
			return 0, err
		}
		if f.harms(trial) {
			harmful |= change
		}
		trial.data.releaseCopies()
	}
	return harmful, nil
}

// harms reports whether the cards, once refitted with copies, do clearly worse on the photos that they leave out.
func (f *finder) harms(copied *finder) bool {
	// On road signs, where copies help, a change moves the loss by up to a quarter. On arrows it adds two thirds.
	const factor, margin = 1.25, 0.1
	loss := func(f *finder) float64 {
		cards := lists.Map(f.learners, func(l *learner) card { return l.card })
		n := len(f.data.items)
		return lists.Sum(f.newValidation(cards).losses(n)) / float64(n)
	}
	return f.folds.count > 0 && loss(copied) > float64(factor*loss(f))+margin
}

// withCopies returns a finder on so many versions of each photo, with f's cards refitted there.
func (f *finder) withCopies(ctx context.Context, count int, allowed changes) (*finder, error) {
	const spare = 4 // measurements that a pool keeps beside those in use
	next := *f
	if err := next.begin(ctx, count, allowed); err != nil {
		return nil, err
	}
	saved := lists.Map(f.progress(), func(p progress) SavedLearner {
		p.pool = p.pool[:min(len(p.pool), len(measurementsOf(p.rules))+spare)]
		p.Offsets = slices.Repeat(p.Offsets, count)
		return p.saved()
	})
	if err := next.restore(ctx, saved); err != nil {
		return nil, err
	}
	return &next, parallel.For(ctx, len(next.learners), func(_, i int) error {
		l := next.learners[i]
		l.card = l.fit(l.card, 6).card()
		return nil
	})
}
