package recipe

import (
	"context"

	"dorsal/eval/stream"
	"dorsal/evolve/internal/scorecard"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// ErrNoGround is the error for labels that call every labelled pixel a target of one class.
var ErrNoGround = scorecard.ErrNoGround

// A Live run breeds an outliner by the default recipe while its labels are still being made.
// It is not safe for concurrent use. A call that its context ends leaves it usable.
type Live struct {
	search    scorecard.Live
	run       Run
	resources score.Resources
	images    imageCache
}

// NewLive returns a run that has no labels yet, and gives its programs a name.
func NewLive(name string, resources score.Resources) *Live {
	l := &Live{run: Run{Recipe: Builtin(Terms), Name: name}, resources: resources}
	l.run.Recipe.Fitness = Outline
	l.images.lease = resources.Memory.NewLease(memory.Images)
	return l
}

// Relabel takes the labels as they now are. It promptly returns the present rules
// with new weights or, if there are none yet, a first few. The search then begins again from those.
func (l *Live) Relabel(ctx context.Context, set *dataset.Set) (_ *lang.Program, err error) {
	run := l.run
	run.Seed++ // or the search would try the same trees again
	run.Train, err = score.NewScorer(set, l.resources)
	if err != nil {
		return nil, err
	}
	photos := l.images.through(score.Photos(set.Items, l.resources.Bands))
	input := stream.Input{Size: run.workingSize()}
	input.Range, err = stream.MeasureRange(ctx, l.resources.Memory, photos)
	if err != nil {
		return nil, err
	}
	c, err := run.scorecardConfig(input)
	if err != nil {
		return nil, err
	}
	c.Photos = photos
	l.run = run
	return l.search.Relabel(ctx, c)
}

// Improve runs one generation, and returns the program as it then stands. The last one is calibrated.
func (l *Live) Improve(ctx context.Context) (p *lang.Program, more bool, err error) {
	return l.search.Improve(ctx, l.run.Recipe.Generations)
}

// Adopt takes an outliner that a user has edited. Until the next [Live.Improve], new labels of
// the same classes change only its weights. The search then goes on from its terms that measure the photo.
func (l *Live) Adopt(p *lang.Program) { l.search.Adopt(p) }

// CrossValidate returns the mean Dice of an outliner's classes on the labelled pixels, from 0 to 1. Each
// pixel is scored under weights that were fitted without its photo or, with under three photos, its part of one.
// The terms are taken as given, so the score is too kind to those that were bred on these labels.
func (l *Live) CrossValidate(ctx context.Context, p *lang.Program) (float64, error) {
	return l.search.CrossValidate(ctx, p)
}
