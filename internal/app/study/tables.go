package study

import (
	"fmt"
	"io"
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
	*t = append(*t, append(lists.Map(words, text.Line), lists.Map(numbers, func(v float64) string {
		if math.IsNaN(v) {
			return ""
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	})...))
}

// WriteTables writes the results into a folder as tidy CSV files: a row for each observation.
func (r *Results) WriteTables(folder string) error {
	tables := map[string]table{
		"runs": r.runsTable(), "generations": r.generationsTable(), "photos": r.photosTable(),
		"baselines": r.baselinesTable(), "usage": r.usageTable(), "comparisons": r.comparisonsTable(),
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		if err := write(filepath.Join(folder, name+".csv"), func(w io.Writer) error { return text.WriteCSV(w, tables[name]) }); err != nil {
			return err
		}
	}
	return nil
}

const scoreColumns = "fitness hits false_detections false_detections_sd failures first_hit_rate proto_false_detections proto_false_detections_sd proto_failures precision recall f1"

func figures(s score.Scores) []float64 {
	detection := []float64{math.NaN(), math.NaN(), math.NaN()}
	if s.Detection != nil {
		detection = []float64{s.Precision, s.Recall, s.F1}
	}
	return append([]float64{s.Fitness, s.Hits, s.FalseDetections, s.FalseDetectionsSD, float64(s.Failures), s.FirstHitRate, s.ProtoFalseDetections, s.ProtoSD, float64(s.ProtoFailures)}, detection...)
}

func prefixed(prefix string) string {
	return strings.ReplaceAll(" "+scoreColumns, " ", " "+prefix)
}

func (t Task) key(more ...string) []string {
	return append([]string{t.Recipe, fmt.Sprint(t.Number)}, more...)
}

func (r *Results) runsTable() table {
	t := newTable("recipe run seed dimensions rank found evaluations nodes seconds held_out_false_detections" + prefixed("train_") + prefixed("test_"))
	for _, g := range r.Groups {
		ranked := g.Ranked()
		for _, run := range g.Runs {
			heldOut := math.NaN()
			if run.Estimate != nil {
				heldOut = run.Estimate.FalseDetections
			}
			facts := []float64{float64(slices.Index(ranked, run) + 1), float64(run.Found), run.Evaluations(), float64(run.Program.Nodes()), math.Round(run.Seconds*100) / 100, heldOut}
			t.add(run.key(fmt.Sprint(run.Seed), g.Dimensions(run.Program)), slices.Concat(facts, figures(run.Train), figures(run.Test))...)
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
	t := newTable(strings.Join(append([]string{"recipe run generation evaluations best mean median distance nodes depth"}, roles...), " unique_"))
	for _, run := range r.runs() {
		for _, g := range run.History {
			unique := lists.Map(roles, func(role string) float64 {
				if share, ok := g.Unique[role]; ok {
					return share
				}
				return math.NaN()
			})
			t.add(run.key(), append([]float64{float64(g.Number), float64(g.Evaluations), g.Best, g.Mean, g.Median, g.Distance, g.Nodes, g.Depth}, unique...)...)
		}
	}
	return t
}

func (r *Results) photosTable() table {
	t := newTable("recipe run set photo fitness hits false_detections proto_false_detections")
	add := func(key []string, photos []dataset.Item, s score.Scores) {
		for i, o := range s.Outcomes {
			t.add(append(key[:3:3], photos[i].Name), o.Fitness, float64(o.Hits), float64(o.FalseDetections), float64(o.Proto))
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
	t := newTable("model" + prefixed("test_"))
	for _, s := range r.Baselines {
		t.add([]string{s.Name}, figures(s)...)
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
	t := newTable("a b difference low high wins p")
	for _, c := range r.Comparisons() {
		t.add([]string{c.A, c.B}, c.Difference, c.Low, c.High, c.Wins, c.P)
	}
	return t
}
