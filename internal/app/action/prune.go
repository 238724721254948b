package action

import (
	"context"
	"iter"
	"slices"

	"dorsal/eval/detect"
	"dorsal/internal/data/dataset"
	"dorsal/internal/formula"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops/focus"
)

// How far a score may fall, as a share of its whole range, and still count as unchanged.
const (
	wholeSlack  = 0.001 // over all the photos
	sampleSlack = 0.005 // over a few
	photoSlack  = 0.025 // on one
)

// A trial holds pruned programs against the original on some photos.
type trial struct {
	scorer   *score.Scorer
	original score.Scores
	slack    float64
}

func newTrial(ctx context.Context, env Env, set *dataset.Set, p *lang.Program, slack float64) (*trial, error) {
	scorer, err := score.NewScorer(set, env.Resources)
	if err != nil {
		return nil, err
	}
	scorer.KeepImages()
	scores, err := scorer.Score(ctx, score.All, p)
	if err != nil {
		return nil, err
	}
	return &trial{scorer, scores[0], slack}, nil
}

// passes reports whether scores are as good as the original's. Each photo is held to its own outcome, so
// that a gain on one cannot pay for a loss on another: that would fit the program anew, and not only prune it.
func (t *trial) passes(s score.Scores) bool {
	const fitnessRange = focus.Attempts
	was := t.original
	if was.IsOfOutliner() {
		return t.passesAsOutliner(s)
	}
	for i, now := range s.Outcomes {
		then := was.Outcomes[i]
		if now.FalseDetections > then.FalseDetections || now.Fitness < then.Fitness-photoSlack*fitnessRange {
			return false
		}
	}
	if s.Fitness < was.Fitness-t.slack*fitnessRange {
		return false
	}
	if was.Detection == nil {
		return true
	}
	for i, now := range s.Findings {
		then := was.Findings[i]
		if now.Right() < then.Right() || len(now.Matches)-now.Right() > len(then.Matches)-then.Right() {
			return false
		}
	}
	return s.BoxOverlap >= was.BoxOverlap-photoSlack
}

func (t *trial) passesAsOutliner(s score.Scores) bool {
	was := t.original
	for _, then := range was.Classes {
		i := slices.IndexFunc(s.Classes, func(now detect.ClassCounts) bool { return now.Class == then.Class })
		if then.Objects > 0 && (i < 0 || s.Classes[i].Dice < then.Dice-t.slack) {
			return false
		}
	}
	return s.Dice >= was.Dice-t.slack && s.ObjectF1 >= was.ObjectF1-t.slack && s.F1 >= was.F1-t.slack
}

// A pruner prunes greedily, the largest branch first, while the program passes both trials.
type pruner struct {
	few, all *trial
	failed   map[formula.Pruning]bool
}

func (p pruner) prune(ctx context.Context, program *lang.Program) (*lang.Program, error) {
	for {
		pruned, err := p.firstPassing(ctx, program)
		if err != nil {
			return nil, err
		}
		if pruned == nil {
			return program, nil
		}
		program = pruned
	}
}

// firstPassing returns the program after the first pruning that passes, or nil if none does.
func (p pruner) firstPassing(ctx context.Context, program *lang.Program) (*lang.Program, error) {
	for cuts, candidates := range p.batches(program) {
		quick, err := p.few.scorer.Score(ctx, score.All, candidates...)
		if err != nil {
			return nil, err
		}
		for i, cut := range cuts {
			p.failed[cut] = !p.few.passes(quick[i])
		}
		for i, cut := range cuts {
			if p.failed[cut] {
				continue
			}
			whole, err := p.all.scorer.Score(ctx, score.All, candidates[i])
			if err != nil {
				return nil, err
			}
			if p.all.passes(whole[0]) {
				return candidates[i], nil
			}
			p.failed[cut] = true
		}
	}
	return nil, nil
}

// batches yields the prunings that have not failed, and their programs. Finders that are scored together share
// their work. Outliners share none, so they come singly, and none is scored only for an earlier one to be taken.
func (p pruner) batches(program *lang.Program) iter.Seq2[[]formula.Pruning, []*lang.Program] {
	size := 32
	if program.IsOutliner() {
		size = 1
	}
	return func(yield func([]formula.Pruning, []*lang.Program) bool) {
		var cuts []formula.Pruning
		var candidates []*lang.Program
		for _, cut := range formula.Prunings(program) {
			if p.failed[cut] {
				continue
			}
			pruned := cut.Apply(program)
			if pruned == nil {
				p.failed[cut] = true
				continue
			}
			cuts = append(cuts, cut)
			candidates = append(candidates, pruned)
			if len(cuts) == size {
				if !yield(cuts, candidates) {
					return
				}
				cuts, candidates = nil, nil
			}
		}
		if cuts != nil {
			yield(cuts, candidates)
		}
	}
}
