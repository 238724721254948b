package builtin

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"dorsal/eval"
	"dorsal/eval/dataset"
	"dorsal/eval/score"
	"dorsal/internal/text"
	"dorsal/lang"
)

func (s *Session) scores() []eval.Builtin {
	return []eval.Builtin{
		define("score", lang.TableType, s.score, "How well a program, or each of a list, finds the targets of a dataset.", "(score ADS_T26 (scenes 4))",
			lang.Arg("program", lang.ProgramType, lang.ProgramType.List()), dataParam()),
		define("figure", lang.NumberType, figure, "One number of a table of scores, under the name that --json gives it.", `(figure (score ADS_T26 (scenes 4)) "fitness")`,
			lang.Arg("table", lang.TableType), lang.Arg("name", lang.StringType), lang.Arg("row").Count(1, lang.MaxSeed).Or(lang.Num(1))),
	}
}

// A Table holds the scores of some programs on one dataset.
type Table struct {
	Images     int            `json:"images"`
	WithTarget int            `json:"with_target"`
	Programs   []score.Scores `json:"programs"`

	set *dataset.Set
}

func (*Table) Type() lang.Type { return lang.TableType }

// Score scores programs on a dataset.
func (s *Session) Score(ctx context.Context, set *dataset.Set, programs ...*lang.Program) (*Table, error) {
	scores, err := score.Programs(ctx, set, s.Resources, programs...)
	return &Table{len(set.Items), set.WithTarget(), scores, set}, err
}

func (s *Session) score(ctx context.Context, args eval.Args) (eval.Value, error) {
	set, err := dataArg(ctx, args, "data")
	if err != nil {
		return nil, err
	}
	if s.Announce(set); set.HasSplit() {
		s.Note("scoring every part of its split, the training photos too; --split test, or (test DATA), scores one")
	}
	return s.Score(ctx, set, programsArg(args, "program")...)
}

func programsArg(args eval.Args, name string) (programs []*lang.Program) {
	for _, p := range eval.Each[eval.Program](args, name) {
		programs = append(programs, p.Program)
	}
	return programs
}

func (t *Table) String() string {
	rows := []string{"program\tfitness\tfalse detections\tfailures\tfirst look\twith proto focus"}
	for _, p := range t.Programs {
		rows = append(rows, fmt.Sprintf("%s\t%7.4f\t%5.2f ± %.2f\t%d\t%3.0f%%\t%5.2f",
			text.Line(p.Name), p.Fitness, p.FalseDetections, p.FalseDetectionsSD, p.Failures, 100*p.FirstHitRate, p.ProtoFalseDetections))
	}
	return columns(rows)
}

// columns aligns rows whose cells are parted by tabs.
func columns(rows []string) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, strings.Join(rows, "\n"))
	w.Flush()
	return out.String()
}

func figure(_ context.Context, args eval.Args) (eval.Value, error) {
	table, row := args.Value("table").(*Table), args.Int("row")
	if row > len(table.Programs) {
		return nil, fmt.Errorf("there is no row %d in a table of %d", row, len(table.Programs))
	}
	encoded, err := json.Marshal(table.Programs[row-1])
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return nil, err
	}
	var v float64
	maps.DeleteFunc(fields, func(_ string, raw json.RawMessage) bool { return json.Unmarshal(raw, new(float64)) != nil })
	if err := json.Unmarshal(fields[args.Text("name")], &v); err != nil {
		return nil, fmt.Errorf("the table has no figure %q; it has %s", args.Text("name"), strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
	}
	return eval.Number(v), nil
}
