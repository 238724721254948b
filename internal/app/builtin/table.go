package builtin

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"dorsal/eval"
	"dorsal/eval/detect"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// A Table holds the scores of some programs on one dataset.
type Table struct {
	Images, WithTarget int
	Programs           []score.Scores
	metrics            []score.Metrics // of each program
	set                *dataset.Set
}

// A row is all the figures of one program.
type row struct {
	score.Scores
	score.Metrics
}

func (*Table) Type() lang.Type { return lang.TableType }

func (t *Table) rows() []row {
	rows := make([]row, len(t.Programs))
	for i := range rows {
		rows[i] = row{t.Programs[i], t.metrics[i]}
	}
	return rows
}

func (t *Table) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Images     int   `json:"images"`
		WithTarget int   `json:"with_target"`
		Programs   []row `json:"programs"`
	}{t.Images, t.WithTarget, t.rows()})
}

func (t *Table) String() string {
	var heading string
	var lines []string
	for _, r := range t.rows() {
		var line string
		heading, line = r.cells()
		lines = append(lines, line)
	}
	return columns(append([]string{heading}, lines...)) + t.detections()
}

// detections returns a second table, of the programs that are calibrated, or "".
func (t *Table) detections() string {
	rows := []string{"program\tobjects\tprecision\trecall\tF1\tcount error\tbox IoU"}
	counts := func(name string, c detect.Counts) string {
		return fmt.Sprintf("%s\t%d\t%.3f\t%.3f\t%.3f", text.Line(name), c.Objects, c.Precision, c.Recall, c.F1)
	}
	for _, p := range t.Programs {
		if p.Detection == nil {
			continue
		}
		line := counts(p.Name, p.Counts) + fmt.Sprintf("\t%.2f\t%.2f", p.CountError, p.BoxOverlap)
		if p.PresenceAUC != nil {
			line += fmt.Sprintf("\t%.3f\t%.2f", *p.PresenceAUC, *p.FalseAlarms)
		}
		rows = append(rows, line)
		for _, class := range p.Classes {
			rows = append(rows, counts("  "+class.Class, class.Counts))
		}
	}
	if len(rows) == 1 {
		return ""
	}
	if t.WithTarget < t.Images {
		rows[0] += "\tpresence AUC\tfalse alarms"
	}
	return "\n\n" + columns(rows)
}

// WriteCSV writes a row for each program and photo. A cell is empty where the photo has no target, or the program no calibration.
func (t *Table) WriteCSV(w io.Writer) error {
	rows := [][]string{strings.Fields("program image objects fitness false_detections proto_false_detections detections right confidence")}
	for _, p := range t.Programs {
		findings, outcomes := map[string]detect.Finding{}, p.Outcomes
		for i := 0; p.Detection != nil && i < len(p.Findings); i++ {
			findings[p.Findings[i].Name] = p.Findings[i]
		}
		for _, item := range t.set.Items {
			searched, detected := ",,", ",,"
			if item.HasTarget() {
				searched, outcomes = fmt.Sprintf("%.4f,%d,%d", outcomes[0].Fitness, outcomes[0].FalseDetections, outcomes[0].Proto), outcomes[1:]
			}
			if f, ok := findings[item.Name]; ok {
				detected = fmt.Sprintf("%d,%d,%.4f", len(f.Matches), f.Right(), f.Confidence)
			}
			rows = append(rows, append([]string{p.Name, text.PathCell(item.Name), fmt.Sprint(len(item.Objects))}, strings.Split(searched+","+detected, ",")...))
		}
	}
	return text.WriteCSV(w, rows)
}

// cells returns the row's headings and its figures, each parted by tabs.
func (r row) cells() (headings, figures string) {
	add := func(heading, figure string) { headings, figures = headings+heading, figures+figure }
	add("program\tfitness\tfalse detections\tfailures\tfirst look\twith proto focus", fmt.Sprintf("%s\t%7.4f\t%5.2f ± %.2f\t%d\t%3.0f%%\t%5.2f",
		text.Line(r.Name), r.Fitness, r.FalseDetections, r.FalseDetectionsSD, r.Failures, 100*r.FirstHitRate, r.ProtoFalseDetections))
	if r.OnPoints != nil {
		add("\tAUC-Judd\t   NSS", fmt.Sprintf("\t%.3f\t%6.3f", r.AUCJudd, r.NSS))
	}
	if r.OnDensities != nil {
		add("\t    CC\tSIM\t    KL", fmt.Sprintf("\t%6.3f\t%.3f\t%6.3f", r.CC, r.SIM, r.KL))
	}
	if r.OnMasks != nil {
		add("\tmax F\tMAE", fmt.Sprintf("\t%.3f\t%.3f", r.MaxF, r.MAE))
	}
	return headings, figures
}

// columns aligns rows whose cells are parted by tabs.
func columns(rows []string) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, strings.Join(rows, "\n"))
	w.Flush()
	return out.String()
}

// find returns the row that a number, counting from 1, or a program's name stands for.
func (t *Table) find(which eval.Value) (row, error) {
	rows := t.rows()
	if n, ok := which.(eval.Number); ok && int(n) <= len(rows) {
		return rows[int(n)-1], nil
	}
	if i := slices.IndexFunc(rows, func(r row) bool { return eval.String(r.Name) == which }); i >= 0 {
		return rows[i], nil
	}
	return row{}, fmt.Errorf("there is no row %s in a table of %d", eval.AsLiteral(which), len(rows))
}

func figure(_ context.Context, args eval.Args) (eval.Value, error) {
	r, err := args.Value("table").(*Table).find(args.Value("row"))
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(r)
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
