package console

import (
	"fmt"
	"strings"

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
	c.noteScores("training:", &e.Train)
	c.noteScores("held out:", e.Estimate)
	c.noteScores("test:", e.Test)
	if len(e.Worst) > 0 {
		c.Note("most false detections: %s", strings.Join(e.Worst, ", "))
	}
}

func (c *Console) noteFront(e *action.EvolveResult) {
	terms, nodes, misses := "terms:", "nodes:", "false:"
	for i, p := range e.Front {
		mean := e.FrontScores[i].FalseDetections
		decimals := 2
		if mean >= 10 {
			decimals = 1
		}
		terms = fmt.Sprintf("%-9s %4d", terms, i+1)
		nodes = fmt.Sprintf("%-9s %4d", nodes, p.Nodes())
		misses = fmt.Sprintf("%-9s %4.*f", misses, decimals, mean)
	}
	c.Note("smaller formulas, which --front saves, and their false detections in training:")
	for _, line := range [...]string{terms, nodes, misses} {
		c.Note("%s", line)
	}
}

func (c *Console) noteScores(label string, scores *score.Scores) {
	if scores == nil {
		return
	}
	c.Note("%-9s %s", label, scores.Summary())
	if scores.Detection != nil && !scores.IsOfOutliner() {
		c.Note("%-9s %s", "", scores.Brief())
	}
}
