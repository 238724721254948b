package action

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/internal/formula"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// A SimplifyRequest asks for a smaller program that does the same.
type SimplifyRequest struct {
	Program *lang.Program
	Data    *Data  // if not nil, what changes nothing there is pruned too
	Output  string // "" for none
}

// A Simplification is a program made smaller.
type Simplification struct {
	Program       *lang.Program
	NodesBefore   int
	Before, After *Table // the scores on the data, of one row each; nil with no data
}

// MarshalJSON gives the line that simplify --json prints.
func (s *Simplification) MarshalJSON() ([]byte, error) {
	row := func(t *Table) *Row {
		if t == nil {
			return nil
		}
		return &t.Rows[0]
	}
	return json.Marshal(struct {
		Program     string `json:"program"`
		NodesBefore int    `json:"nodes_before"`
		NodesAfter  int    `json:"nodes_after"`
		Before      *Row   `json:"before,omitempty"`
		After       *Row   `json:"after,omitempty"`
	}{s.Program.Script(), s.NodesBefore, s.Program.Nodes(), row(s.Before), row(s.After)})
}

// Simplify returns the result even with an error, if only the saving failed.
func Simplify(ctx context.Context, env Env, r SimplifyRequest) (*Simplification, error) {
	if err := CheckOutput(lang.ProgramType, r.Output); err != nil {
		return nil, err
	}
	s := &Simplification{Program: formula.Simplify(r.Program), NodesBefore: r.Program.Nodes()}
	if r.Data != nil {
		if err := s.prune(ctx, env, *r.Data); err != nil {
			return nil, err
		}
	}
	isChanged := s.Program.Digest() != r.Program.Digest()
	if formula.HasLetterNames(s.Program) {
		s.Program = formula.Named(s.Program)
	}
	if formula.IsAnnotated(r.Program) && (isChanged || formula.HasLetterNames(r.Program)) {
		s.Program = formula.Annotate(s.Program, nil)
	}
	if isChanged {
		s.Program.Header = append(slices.Clip(s.Program.Header), s.comment())
	}
	if r.Output == "" {
		return s, nil
	}
	return s, SaveProgram(r.Output, s.Program)
}

func (s *Simplification) comment() string {
	how := "with the same result on any photo"
	if s.After != nil {
		how = "by pruning on data; any scores above are from before"
	}
	return fmt.Sprintf("; Simplified from %d nodes to %d, %s.", s.NodesBefore, s.Program.Nodes(), how)
}

func (s *Simplification) prune(ctx context.Context, env Env, data Data) error {
	set, err := data.Open(ctx)
	if err != nil {
		return err
	}
	env.emit(DataOpened{Set: set})
	warnOfCalibration(env, s.Program)
	all, err := newTrial(ctx, env, set, s.Program, wholeSlack)
	if err != nil {
		return err
	}
	few, err := newTrial(ctx, env, fewOf(set, all.scorer.Items), s.Program, sampleSlack)
	if err != nil {
		return err
	}
	p := pruner{few: few, all: all, failed: map[formula.Pruning]bool{}}
	s.Program, err = p.prune(ctx, s.Program)
	if err != nil {
		return err
	}
	after, err := all.scorer.Score(ctx, score.All, s.Program)
	if err != nil {
		return err
	}
	table := func(scores score.Scores) *Table {
		return &Table{Images: len(set.Items), WithTarget: set.WithTarget(), Rows: []Row{{Scores: scores}}, set: set}
	}
	s.Before = table(all.original)
	s.After = table(after[0])
	return nil
}

// fewOf returns a set with a few of the items, evenly spaced. Most prunings fail on these, which is quicker.
func fewOf(set *dataset.Set, items []dataset.Item) *dataset.Set {
	few := *set
	few.Items = lists.Spread(items, 3)
	return &few
}
