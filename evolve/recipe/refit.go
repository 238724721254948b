package recipe

import (
	"context"
	"fmt"

	"dorsal/evolve/internal/scorecard"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// Refit returns a program with the same terms, and with the weights and the calibration that suit some photos.
// A finder's weights strive for a fitness: [FalseDetections], [FMeasure] or [Detect].
func Refit(ctx context.Context, p *lang.Program, train *score.Scorer, fitness string) (_ *lang.Program, err error) {
	c := scorecard.Config{Train: train, Aim: aimOf(fitness)}
	if !p.IsOutliner() {
		c.Train, err = searchable(train, p.Size)
		if err != nil {
			return nil, err
		}
	}
	fitted, err := scorecard.Refit(ctx, c, p)
	if err != nil {
		return nil, fmt.Errorf("cannot fit %s: %w", p.Name, err)
	}
	return fitted, nil
}
