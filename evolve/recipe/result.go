package recipe

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dorsal/eval/detect"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops/focus"
)

// A Result is what a run found.
type Result struct {
	Program *lang.Program // with only the trees that it uses, and a header that tells of the run
	Recipe  Recipe        // that gives the program again, even if the run was stopped
	Train   score.Scores  // see [Result.IsScored]
	Worst   []string      // the training photos with the most mistakes, by Estimate if there is one: "a.jpg (3)"
	Found   int           // the generation that found it
	History []Generation  // one for each that was run

	// Interrupted is set if the context ended the run. The program is then the best so far.
	Interrupted bool
	// CheckpointError is why the checkpoint lacks the last generations, if it does. The run went on without it.
	CheckpointError error

	// Only the paper's method gives these.
	Ancestry       []Birth         // the winner last; nil if the run bred over [MaxAncestry] and kept no lineage
	Lineage        []Birth         // if it was asked for
	LastGeneration []*lang.Program // if it was asked for; with all their trees, and the fittest first

	// Only the terms recipe gives these.
	Front       []*lang.Program // the best of each number of terms, the smallest first
	FrontScores []score.Scores  // on the training photos
	Estimate    *score.Scores   // cross-validated, on the training photos
	IsEmpty     bool            // no term told the targets from the rest
	NoEstimate  string          // why there is none, if there is none
}

// IsScored reports whether the result has scores and a front. It has none if the run was stopped
// before it had tried a program, or was interrupted on too many photos to score promptly.
func (r *Result) IsScored() bool { return r.Train.Outcomes != nil }

func (run Run) finish(ctx context.Context, m method, result *Result) (*Result, error) {
	if err := m.finish(ctx, result); err != nil && ctx.Err() == nil {
		return nil, err
	}
	result.Program = result.Program.Effective()
	programs := append([]*lang.Program{result.Program}, result.Front...)
	for _, p := range programs {
		p.Header = []string{
			comment("Evolved by dorsal on %s", run.Train.Set.Name),
			comment("recipe:   %s", result.Recipe),
			comment("seed:     %d", run.Seed),
		}
		for _, d := range result.Recipe.ownUses() {
			p.Header = append(p.Header, comment("fitness:  %s", d.Form))
		}
	}
	scores, err := run.Train.ScoreWith(ctx, run.Recipe.Own, score.All, programs...)
	if err != nil && ctx.Err() != nil {
		result.Interrupted = true
		result.Front = nil
		return result, nil
	}
	if err != nil {
		return nil, err
	}
	for i, p := range programs {
		p.Header = append(p.Header, result.scoreComments("training", scores[i])...)
	}
	result.Train = scores[0]
	result.FrontScores = scores[1:]
	if result.Estimate != nil {
		result.RecordScores("cross-validated", *result.Estimate)
	} else {
		result.Worst = result.Recipe.worst(result.Train, run.Train.Items)
	}
	if len(result.Front) > 0 {
		result.Front[len(result.Front)-1] = result.Program
	}
	return result, nil
}

// RecordScores adds some scores to the program's header.
func (r *Result) RecordScores(label string, s score.Scores) {
	r.Program.Header = append(r.Program.Header, r.scoreComments(label, s)...)
}

func (r *Result) scoreComments(label string, s score.Scores) []string {
	return lists.Map(r.Recipe.Describe(label, s), func(line string) string { return comment("%s", line) })
}

var scoreComment = regexp.MustCompile(
	`^; ((training|test|cross-validated|held out): +| {9,})\S.*\d|^; Fitted by dorsal `)

// IsScoreComment reports whether a line of a header is one that dorsal wrote of the program's scores.
func IsScoreComment(line string) bool { return scoreComment.MatchString(line) }

// Describe gives some scores on a line or two. What the recipe strives for comes first.
func (r Recipe) Describe(label string, s score.Scores) []string {
	fitness := "fitness " + score.OutOf(s.Fitness, 4, focus.Attempts)
	lines := []string{s.DescribeLooks() + ", " + fitness}
	switch r.Fitness {
	case FMeasure:
		lines[0] = fitness + ", " + s.DescribeLooks()
	case Hits:
		lines[0] = fmt.Sprintf("hits %s, %s", score.OutOf(s.Hits, 2, focus.Attempts), lines[0])
	}
	if s.OwnFitness != nil {
		lines[0] = fmt.Sprintf("%s %.4f, %s", r.Fitness, *s.OwnFitness, s.DescribeLooks())
	}
	if s.Detection != nil {
		lines = append(lines, s.DescribeDetections())
		if r.Fitness == Detect {
			slices.Reverse(lines)
		}
	}
	if s.HasOutlines() {
		lines = []string{s.DescribeOutlines()}
	} else if s.IsOfOutliner() {
		lines = []string{fmt.Sprintf("%s, count off by %.2f a photo", s.DescribeDetections(), s.CountError)}
	}
	label += ":"
	for i := range lines {
		lines[i] = fmt.Sprintf("%-9s %s", label, lines[i])
		label = strings.Repeat(" ", len(label))
	}
	return lines
}

// Mistakes names what [Result.Worst] counts.
func (r Recipe) Mistakes() string {
	if r.Fitness == Detect {
		return "missed targets and wrong detections"
	}
	return "false looks"
}

// worst names the few photos with the most mistakes. items are those that the scores have outcomes of.
func (r Recipe) worst(s score.Scores, items []dataset.Item) (names []string) {
	type photo struct {
		name     string
		mistakes int
	}
	var photos []photo
	if r.Fitness == Detect && s.Detection != nil {
		photos = lists.Map(s.Findings, func(f detect.Finding) photo { return photo{f.Name, f.Mistakes()} })
	} else {
		for i, o := range s.Outcomes {
			photos = append(photos, photo{items[i].Name, int(o.FalseDetections)})
		}
	}
	slices.SortStableFunc(photos, func(a, b photo) int { return b.mistakes - a.mistakes })
	for _, p := range photos[:min(5, len(photos))] {
		if p.mistakes > 0 {
			names = append(names, fmt.Sprintf("%s (%d)", p.name, p.mistakes))
		}
	}
	return names
}

func comment(format string, args ...any) string {
	return "; " + text.Line(fmt.Sprintf(format, args...))
}
