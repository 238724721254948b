package recipe

import (
	"context"
	"fmt"

	"dorsal/internal/base/text"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// A Result is what a run found.
type Result struct {
	Program *lang.Program // with only the trees that it uses, and a header that tells of the run
	Recipe  Recipe        // that gives the program again, even if the run was stopped
	Train   score.Scores  // see [Result.IsScored]
	Found   int           // the generation that found it
	History []Generation  // one for each that was run

	// Interrupted is set if the context ended the run. The program is then the best so far.
	Interrupted bool
	// CheckpointError is why the checkpoint lacks the last generations, if it does. The run went on without it.
	CheckpointError error

	// Only the terms recipe gives these.
	Front       []*lang.Program // the best of each number of terms, the smallest first
	FrontScores []score.Scores  // on the training photos
	Estimate    *score.Scores   // on training photos that were held out
}

// IsScored reports whether the result has scores and a front. It has none if the run was stopped
// before it had tried a program, or was interrupted on too many photos to score promptly.
func (r *Result) IsScored() bool { return r.Train.Outcomes != nil }

func (run Run) finish(ctx context.Context, m method, result *Result) (*Result, error) {
	m.finish(result)
	result.Program = result.Program.Effective()
	programs := append([]*lang.Program{result.Program}, result.Front...)
	for _, p := range programs {
		p.Header = []string{
			comment("Evolved by dorsal on %s", run.Train.Set.Name),
			comment("recipe:   %s", result.Recipe),
			comment("seed:     %d", run.Seed),
		}
	}
	scores, err := run.Train.Score(ctx, score.All, programs...)
	if err != nil && ctx.Err() != nil {
		result.Interrupted = true
		result.Front = nil
		return result, nil
	}
	if err != nil {
		return nil, err
	}
	for i, p := range programs {
		p.Header = append(p.Header, ScoreComment("training", scores[i]))
	}
	result.Train, result.FrontScores = scores[0], scores[1:]
	if result.Estimate != nil {
		result.Program.Header = append(result.Program.Header, ScoreComment("held out", *result.Estimate))
	}
	if len(result.Front) > 0 {
		result.Front[len(result.Front)-1] = result.Program
	}
	return result, nil
}

// ScoreComment returns a line of a script's header that gives scores.
func ScoreComment(label string, s score.Scores) string {
	return comment("%-9s %s", label+":", s.Summary())
}

func comment(format string, args ...any) string {
	return "; " + text.Line(fmt.Sprintf(format, args...))
}
