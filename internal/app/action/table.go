package action

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"dorsal/eval/detect"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
)

// A Table holds the scores of some programs on one dataset.
type Table struct {
	Images     int   `json:"images"`
	WithTarget int   `json:"with_target"`
	Rows       []Row `json:"programs"`

	set      *dataset.Set
	programs []*lang.Program // of the first rows
}

// A Row is all the figures of one program.
type Row struct {
	score.Scores
	score.Metrics
	*Sorting // nil unless it detects, and some photos have no target

	*Knockout // nil outside an ablation, and in its first row
}

// WriteCSV writes a row for each program and photo. A cell is empty
// where the photo has no target, or the program no calibration.
func (t *Table) WriteCSV(w io.Writer) error {
	const heading = "program image objects fitness false_detections proto_false_detections detections right confidence"
	header := strings.Fields(heading)
	if slices.ContainsFunc(t.Rows, Row.IsOfOutliner) {
		header = append(header, "dice", "object_f1")
	}
	rows := [][]string{header}
	for _, r := range t.Rows {
		findings := map[string]detect.Finding{}
		if r.Detection != nil {
			for _, f := range r.Findings {
				findings[f.Name] = f
			}
		}
		outcomes := r.Outcomes
		for _, item := range t.set.Items {
			photo := []string{r.Name, text.PathCell(item.Name), strconv.Itoa(len(item.Objects))}
			searched := make([]string, 3)
			detected := make([]string, 3)
			if item.HasTarget() {
				o := outcomes[0]
				outcomes = outcomes[1:]
				searched = []string{fmt.Sprintf("%.4f", o.Fitness), fmt.Sprint(o.FalseDetections), fmt.Sprint(o.Proto)}
			}
			f, ok := findings[item.Name]
			if ok {
				confidence := fmt.Sprintf("%.4f", f.Confidence)
				detected = []string{fmt.Sprint(len(f.Matches)), fmt.Sprint(f.Right()), confidence}
			}
			outlined := make([]string, 2)
			if a := f.Agreement; a != nil {
				outlined = []string{fmt.Sprintf("%.4f", a.Dice()), fmt.Sprintf("%.4f", a.ObjectF1())}
			}
			rows = append(rows, slices.Concat(photo, searched, detected, outlined)[:len(header)])
		}
	}
	return text.WriteCSV(w, rows)
}
