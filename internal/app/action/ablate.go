package action

import (
	"context"
	"fmt"

	"dorsal/internal/formula"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// maxKnockouts bounds the rows of an ablation, each of which runs the whole program on every photo.
const maxKnockouts = 1000

// An AblateRequest asks for a program's scores with each of its subtrees knocked out in turn.
type AblateRequest struct {
	Program *lang.Program
	Data    Data
	Depth   int // how many levels of each tree to knock out; 0 for all
}

// A Knockout says which subtree a [Row] of an ablation is without.
type Knockout struct {
	Subtree int    `json:"subtree"` // its number, as in a [Position]
	Tree    string `json:"tree"`
	Depth   int    `json:"depth"`
	Source  string `json:"source"`
}

// Brief returns the subtree's source, or its beginning.
func (k Knockout) Brief() string { return abridged(k.Source) }

// Ablate returns a table with a row for the whole program, and then one for each subtree.
// A finder's calibration holds for none of the others, so no row has its detections.
func Ablate(ctx context.Context, env Env, r AblateRequest) (*Table, error) {
	if _, err := compile(env, r.Program); err != nil {
		return nil, err
	}
	if d := r.Program.Uses.Find("mean"); d != nil && d.Defn != nil {
		return nil, fmt.Errorf("a knockout needs the operator mean: rename the defn mean of %s", r.Program.Name)
	}
	whole := uncalibrated(chooseClasses([]*lang.Program{r.Program}, r.Data.Options.Classes)[0])
	programs := []*lang.Program{whole}
	knockouts := []*Knockout{nil}
	for i, s := range formula.Subtrees(whole) {
		if r.Depth > 0 && s.Depth > r.Depth {
			continue
		}
		if len(programs) > maxKnockouts {
			const message = "%s has more than the limit of %d subtrees: give a smaller depth"
			return nil, fmt.Errorf(message, whole.Name, maxKnockouts)
		}
		without := s.KnockedOut(whole)
		without.Name = fmt.Sprint("without ", i+1)
		programs = append(programs, without)
		knockouts = append(knockouts, &Knockout{i + 1, s.Tree, s.Depth, s.String()})
	}
	set, err := r.Data.Open(ctx)
	if err != nil {
		return nil, err
	}
	env.emit(DataOpened{Set: set})
	if set.HasSplit() {
		env.emit(ScoringEveryPart{})
	}
	warnOfClasses(env, whole, set)
	scores, err := score.Programs(ctx, set, env.Resources, programs...)
	if err != nil {
		return nil, err
	}
	table := &Table{Images: len(set.Items), WithTarget: set.WithTarget(), set: set}
	for i := range scores {
		table.Rows = append(table.Rows, Row{Scores: scores[i], Knockout: knockouts[i]})
	}
	return table, nil
}

// IsAblation reports whether the table is one of [Ablate].
func (t *Table) IsAblation() bool { return len(t.Rows) > 1 && t.Rows[1].Knockout != nil }
