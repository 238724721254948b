package study

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/scoring/score"
)

// A table is the rows of a CSV file, the first of them its header.
type table [][]string

func newTable(header string) table { return table{strings.Fields(header)} }

// add adds a row of words and then numbers. NaN is left empty.
func (t *table) add(words []string, numbers ...float64) {
	*t = append(*t, slices.Concat(words, lists.Map(numbers, numberCell)))
}

func numberCell(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// WriteTables writes the results into a folder as tidy CSV files: a row for each observation.
func (r *Results) WriteTables(folder string) error {
	tables := map[string]table{
		"runs":        r.runsTable(),
		"generations": r.generationsTable(),
		"photos":      r.photosTable(),
		"baselines":   r.baselinesTable(),
		"usage":       r.usageTable(),
		"comparisons": r.comparisonsTable(),
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		var file bytes.Buffer
		if err := text.WriteCSV(&file, tables[name]); err != nil {
			return err
		}
		if err := WriteFile(filepath.Join(folder, name+".csv"), file.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// scoreColumns returns the header of [scoreCells], each name after a prefix.
func scoreColumns(prefix string) string {
	const names = " fitness hits false_detections false_detections_sd failures first_hit_rate" +
		" proto_false_detections proto_false_detections_sd proto_failures precision recall f1"
	return strings.ReplaceAll(names, " ", " "+prefix)
}

func scoreCells(s score.Scores) []float64 {
	cells := []float64{
		s.Fitness, s.Hits, s.FalseDetections, s.FalseDetectionsSD, float64(s.Failures), s.FirstHitRate,
		s.ProtoFalseDetections, s.ProtoSD, float64(s.ProtoFailures),
	}
	if s.Detection == nil {
		return append(cells, math.NaN(), math.NaN(), math.NaN())
	}
	return append(cells, s.Precision, s.Recall, s.F1)
}

func outlineColumns(prefix string) []string {
	return []string{prefix + "dice", prefix + "iou", prefix + "object_f1", prefix + "count_error"}
}

func outlineCells(s score.Scores) []float64 {
	if !s.IsOfOutliner() {
		return slices.Repeat([]float64{math.NaN()}, 4)
	}
	return []float64{s.Dice, s.IoU, s.ObjectF1, s.CountError}
}

func ownCell(s score.Scores) float64 { return *cmp.Or(s.OwnFitness, new(math.NaN())) }

func (t Task) key(more ...string) []string {
	return append([]string{t.Recipe, fmt.Sprint(t.Number)}, more...)
}

func (r *Results) runsTable() table {
	t := newTable("recipe run seed dimensions rank found evaluations nodes seconds held_out_false_detections" +
		scoreColumns("train_") + scoreColumns("test_"))
	hasOutliners := slices.ContainsFunc(r.Groups, Group.Outlines)
	if hasOutliners {
		t[0] = slices.Concat(t[0], outlineColumns("train_"), outlineColumns("test_"))
	}
	hasOwn := slices.ContainsFunc(r.Groups, Group.HasOwnFitness)
	if hasOwn {
		t[0] = append(t[0], "train_own_fitness", "test_own_fitness")
	}
	for _, g := range r.Groups {
		ranked := g.Ranked()
		for _, run := range g.Runs {
			crossValidated := math.NaN()
			if run.Estimate != nil {
				crossValidated = run.Estimate.FalseDetections
			}
			rank := slices.Index(ranked, run) + 1
			seconds := math.Round(run.Seconds*100) / 100
			nodes := run.Program.Nodes()
			cells := slices.Concat(
				[]float64{float64(rank), float64(run.Found), run.Evaluations(), float64(nodes), seconds},
				[]float64{crossValidated},
				scoreCells(run.Train), scoreCells(run.Test))
			if hasOutliners {
				cells = slices.Concat(cells, outlineCells(run.Train), outlineCells(run.Test))
			}
			if hasOwn {
				cells = append(cells, ownCell(run.Train), ownCell(run.Test))
			}
			t.add(run.key(fmt.Sprint(run.Seed), g.Dimensions(run.Program)), cells...)
		}
	}
	return t
}

func (r *Results) runs() []*Run {
	return slices.Concat(lists.Map(r.Groups, func(g Group) []*Run { return g.Runs })...)
}

// Roles returns the roles whose distinct trees the runs counted, the EFI last.
func Roles(runs []*Run) []string {
	roles := map[string]float64{}
	for _, run := range runs {
		for _, g := range run.History {
			maps.Copy(roles, g.Unique)
		}
	}
	names := slices.Sorted(maps.Keys(roles))
	slices.Reverse(names)
	return names
}

func (r *Results) generationsTable() table {
	roles := Roles(r.runs())
	t := newTable("recipe run generation evaluations best mean median distance nodes depth")
	for _, role := range roles {
		t[0] = append(t[0], "unique_"+role)
	}
	t[0] = append(t[0], "behaviours")
	for _, run := range r.runs() {
		for _, g := range run.History {
			cells := []float64{
				float64(g.Number), float64(g.Evaluations), g.Best, g.Mean, g.Median, g.Distance, g.Nodes, g.Depth,
			}
			for _, role := range roles {
				share, ok := g.Unique[role]
				if !ok {
					share = math.NaN()
				}
				cells = append(cells, share)
			}
			t.add(run.key(), append(cells, cmp.Or(g.Behaviours, math.NaN()))...)
		}
	}
	return t
}

func (r *Results) photosTable() table {
	t := newTable("recipe run set photo fitness hits false_detections proto_false_detections")
	onlyOutlines := r.OnlyOutlines()
	if onlyOutlines {
		t[0] = append(t[0], strings.ToLower(r.Groups[0].Runs[0].Test.MeritName()))
	}
	hasOwn := slices.ContainsFunc(r.Groups, Group.HasOwnFitness)
	if hasOwn {
		t[0] = append(t[0], "own_fitness")
	}
	add := func(key []string, photos []dataset.Item, s score.Scores) {
		for i, o := range s.Outcomes {
			cells := []float64{o.Fitness, float64(o.Hits), float64(o.FalseDetections), float64(o.Proto)}
			switch {
			case onlyOutlines:
				cells = append(cells, o.Merit)
			case s.OwnFitness != nil:
				cells = append(cells, o.Own)
			case hasOwn:
				cells = append(cells, math.NaN())
			}
			t.add(append(slices.Clip(key), photos[i].Name), cells...)
		}
	}
	train, test := Targets(r.Train), Targets(r.Test)
	for _, run := range r.runs() {
		add(run.key(dataset.Train), train, run.Train)
		add(run.key(dataset.Test), test, run.Test)
	}
	for _, s := range r.Baselines {
		add([]string{s.Name, "", dataset.Test}, test, s)
	}
	return t
}

func (r *Results) baselinesTable() table {
	t := newTable("model" + scoreColumns("test_"))
	for _, s := range r.Baselines {
		t.add([]string{s.Name}, scoreCells(s)...)
	}
	return t
}

func (r *Results) usageTable() table {
	t := newTable("recipe role kind name winners nodes")
	for _, g := range r.Groups {
		for _, u := range g.Usage() {
			add := func(kind string, uses []Use) {
				for _, use := range uses {
					t.add([]string{g.Recipe.Name, u.Role, kind, use.Name}, float64(use.Winners), float64(use.Nodes))
				}
			}
			add("function", u.Functions)
			add("terminal", u.Terminals)
		}
	}
	return t
}

func (r *Results) comparisonsTable() table {
	t := newTable("a b difference low high wins p corrected_p real")
	for _, c := range r.Comparisons() {
		t.add([]string{c.A, c.B}, c.Difference, c.Low, c.High, c.Wins, c.P, c.CorrectedP)
		t[len(t)-1] = append(t[len(t)-1], string(c.Verdict))
	}
	return t
}
