package console

import (
	"fmt"
	"strings"

	"dorsal/eval/detect"
	"dorsal/evolve/recipe"
	"dorsal/internal/app/action"
	"dorsal/internal/base/text"
	"dorsal/internal/scoring/score"
)

// NoteRun tells how a run went, on Err.
func (c *Console) NoteRun(e *action.EvolveResult) {
	if e.Interrupted {
		c.Note("interrupted: this is the best so far")
	}
	c.Note("%s in %.1f s", text.Count(len(e.History), "generation"), e.Seconds)
	if len(e.History) == 0 {
		c.Note("warning: the run was stopped before it had tried a program, so this one is not evolved")
	}
	if !e.IsScored() {
		return
	}
	if len(e.Front) > 1 {
		c.noteFront(e)
	}
	c.noteScores(e, "training", &e.Train)
	c.noteScores(e, "cross-validated", e.Estimate)
	if e.NoEstimate != "" && e.Test == nil {
		c.Note("no cross-validated score: %s", e.NoEstimate)
	}
	if len(e.Worst) > 0 && e.Train.IsOfOutliner() {
		c.Note("worst training photos: %s", strings.Join(e.Worst, ", "))
	} else if len(e.Worst) > 0 {
		how := ""
		if e.Estimate != nil {
			how = " in cross-validation"
		}
		c.Note("training photos with the most %s%s: %s", e.Recipe.Mistakes(), how, strings.Join(e.Worst, ", "))
	}
	c.noteScores(e, "test", e.Test)
	if e.Recipe.Fitness == recipe.Detect && e.Test != nil && e.Test.Detection != nil {
		c.noteUndetected(e.Test.Findings)
	}
}

func (c *Console) noteUndetected(test []detect.Finding) {
	const most = 5
	var names []string
	for _, f := range test {
		if f.IsUndetected() {
			names = append(names, f.Name)
		}
	}
	if len(names) > most {
		names = append(names[:most], "…")
	}
	if len(names) > 0 {
		c.Note("test photos with a target and no detection: %s", strings.Join(names, ", "))
	}
}

func (c *Console) noteFront(e *action.EvolveResult) {
	terms, nodes, looks := "terms:", "nodes:", "looks:"
	for i, p := range e.Front {
		mean := e.FrontScores[i].FalseDetections
		decimals := 2
		if mean >= 10 {
			decimals = 1
		}
		terms = fmt.Sprintf("%-9s %4d", terms, i+1)
		nodes = fmt.Sprintf("%-9s %4d", nodes, p.Nodes())
		looks = fmt.Sprintf("%-9s %4.*f", looks, decimals, mean)
	}
	c.Note("smaller formulas, which --front saves, and their false looks in training, of at most 20:")
	for _, line := range [...]string{terms, nodes, looks} {
		c.Note("%s", line)
	}
}

func (c *Console) noteScores(e *action.EvolveResult, label string, scores *score.Scores) {
	if scores == nil {
		return
	}
	for _, line := range e.Recipe.Describe(label, *scores) {
		c.Note("%s", line)
	}
}
