package recipe

import (
	"fmt"
	"image"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/evolve"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/parser"
)

// lastDefn returns the last defn of a script.
func lastDefn(script string) eval.Function {
	scope := eval.NewScope()
	var name string
	for _, s := range must(lang.Declarations(must(parser.Parse("test", script)), scope, nil)) {
		scope.Define(s.Binds[0])
		name = s.Binds[0].Name
	}
	return eval.FunctionOf(name, scope)
}

func TestEverySchemeGivesOneResultAcrossWorkersAndResumes(t *testing.T) {
	items := scenes(4, nil)
	for _, scheme := range []struct{ selection, niching, fitness string }{
		{Roulette, Sharing, "(defn f (s m) (neg (kl s m)))"},
		{Lexicase, NoNiching, "(defn f (s m) (/ (mean (* s m)) (mean s)))"},
		{Lexicase, Crowding, ""},
		{Pareto, NoNiching, ""},
		{Tournament, Crowding, ""},
	} {
		newRun := func(generations int) Run {
			run := smallRun(Paper, generations, items)
			run.Recipe.Selection = scheme.selection
			run.Recipe.Niching = scheme.niching
			run.Recipe.Records = Records{Lineage: "a.csv", LastGeneration: "a.dorsal"}
			if scheme.fitness != "" {
				check(t, run.Recipe.UseFitness(lastDefn(scheme.fitness)))
			}
			return run
		}
		workers := runtime.GOMAXPROCS(3)
		want := must(newRun(5).Evolve(t.Context()))
		runtime.GOMAXPROCS(1)
		file := withCheckpoint(t, newRun(1)).Checkpoint
		var got *Result
		for _, generations := range []int{1, 3, 5, 5} {
			run := newRun(generations)
			run.Checkpoint = file
			got = must(run.Evolve(t.Context()))
		}
		runtime.GOMAXPROCS(workers)
		if got.Program.Script() != want.Program.Script() || got.lastGenerationScript() != want.lastGenerationScript() ||
			!reflect.DeepEqual(got.Lineage, want.Lineage) || !reflect.DeepEqual(got.History, want.History) {
			t.Errorf("%v: got\n%s\nwant\n%s", scheme, got.lastGenerationScript(), want.lastGenerationScript())
		}
		if first := got.LastGeneration[0].Effective(); !first.Body.Equal(got.Program.Body) {
			t.Errorf("%v: the first is %s, and the winner %s", scheme, first.Form(), got.Program.Form())
		}
	}
}

func TestTheLineageTellsOfEveryProgramBred(t *testing.T) {
	run := smallRun(Paper, 6, scenes(3, nil))
	run.Recipe.Records.Lineage = "a.csv"
	result := must(run.Evolve(t.Context()))
	if len(result.Lineage) != result.History[5].Evaluations {
		t.Fatalf("%d births of %d programs", len(result.Lineage), result.History[5].Evaluations)
	}
	programOf := func(id int) *lang.Program {
		file := must(parser.Parse("test", result.Lineage[id-1].Program))
		return must(lang.Check(file.Forms, eval.NewScope(), nil))[0].Binds[0].Program
	}
	for _, birth := range result.Lineage {
		p := programOf(birth.ID)
		if again := must(run.Train.Score(t.Context(), score.All, p))[0]; again.Fitness != birth.Fitness {
			t.Errorf("%+v scores %g", birth, again.Fitness)
		}
		if birth.Operator == evolve.ByChromosomeCrossover {
			first, second := programOf(birth.Parents[0]), programOf(birth.Parents[1])
			if !p.Trees[0].Body.Equal(first.Trees[0].Body) || !p.Body.Equal(second.Body) {
				t.Errorf("%+v is no child of %s and %s", birth, first.Form(), second.Form())
			}
		}
	}
	winner := result.Ancestry[len(result.Ancestry)-1]
	if !programOf(winner.ID).Effective().Form().Equal(result.Program.Form()) || winner.Generation != result.Found {
		t.Errorf("the ancestry ends in %+v", winner)
	}
}

func TestAnAncestryHoldsTheAncestorsAlone(t *testing.T) {
	l := lineage{Births: []Birth{
		{ID: 1}, {ID: 2}, {ID: 3},
		{ID: 4, Parents: []int{3, 1}}, {ID: 5, Parents: []int{2}}, {ID: 6, Parents: []int{4}},
	}}
	if got := l.ancestry(6); !reflect.DeepEqual(got, []Birth{l.Births[0], l.Births[2], l.Births[3], l.Births[5]}) {
		t.Error(got)
	}
}

func TestALineageThatNobodyAskedForIsBounded(t *testing.T) {
	for asked, want := range map[bool]int{false: 0, true: MaxAncestry + 2} {
		l := lineage{Asked: asked}
		for id := range MaxAncestry + 2 {
			born := []evolve.Individual{{Origin: evolve.Origin{ID: id + 1}}}
			l.add(evolve.Population{Born: born, Members: born}, func(evolve.Chromosome) string { return "" })
		}
		if len(l.Births) != want {
			t.Errorf("asked %v: it holds %d births", asked, len(l.Births))
		}
	}
}

func TestAFitnessSeesTheLabelsOnTheCells(t *testing.T) {
	item := scenes(1, nil)[0] // of 160 × 120, so 10 × 8 cells, of which the last row is half
	item.Mask.Runs = nil
	for y := range int32(16) {
		item.Mask.Runs = append(item.Mask.Runs, ops.Run{Y: y, X0: 16, X1: 40})
	}
	looked := item
	looked.Points = []image.Point{{0, 0}, {15, 15}, {159, 119}}
	for _, c := range []struct {
		dataset.Item
		body string
		want float64
	}{
		{item, "(* 80 (mean m))", 1.5},
		{item, "(+ (lowest s) (highest s) (width s))", 11},
		{item, "(highest f)", 0},
		{looked, "(* 80 (mean m))", 2},
		{looked, "(* 80 (mean (* f (x-position f))))", 0.05 + 0.95},
		{item, "(if (> (highest m) k) scale 0)", 7},
	} {
		r := Builtin(Paper)
		check(t, r.UseFitness(lastDefn("(def k 0.5) (defn own (s m f :scale 7) "+c.body+")")))
		p := &lang.Program{Size: 160, Sets: lang.PaperSets(), Body: lang.Sym("CM_Int")}
		got := r.FitnessOf(must(scorerOf(c.Item).ScoreWith(t.Context(), r.Own, 0, p))[0])
		if !(math.Abs(got-c.want) < 1e-5) {
			t.Errorf("%s gives %g, want %g", c.body, got, c.want)
		}
	}
}

func TestARunStrivesForTheUsersFitness(t *testing.T) {
	items := scenes(3, nil)
	var means []float64
	for _, body := range []string{"(mean s)", "(neg (mean s))"} {
		run := smallRun(Paper, 4, items)
		check(t, run.Recipe.UseFitness(lastDefn("(defn f (s m) "+body+")")))
		result := must(run.Evolve(t.Context()))
		if best := result.History[3].Best; best != *result.Train.OwnFitness {
			t.Errorf("%s: the run reached %g, and its winner scores %g", body, best, *result.Train.OwnFitness)
		}
		means = append(means, math.Abs(*result.Train.OwnFitness))
	}
	if !(means[0] > 2*means[1]) {
		t.Errorf("the brightest and the darkest map have the means %v", means)
	}
}

func TestACheckpointNoticesWhatTheFitnessDependsOn(t *testing.T) {
	const script = "(def k 2) (defn half-of (x) (/ x k)) (defn f (s m) (half-of (cc s m)))"
	items := scenes(2, nil)
	file := withCheckpoint(t, Run{}).Checkpoint
	resume := func(script string, items []dataset.Item) error {
		run := smallRun(Paper, 1, items)
		run.Checkpoint = file
		check(t, run.Recipe.UseFitness(lastDefn(script)))
		_, err := run.Evolve(t.Context())
		return err
	}
	check(t, resume(script, items))
	check(t, resume("; A comment.\n"+strings.ReplaceAll(script, " ", "  "), items))
	looked := slices.Clone(items)
	looked[0].Points = []image.Point{{1, 1}}
	for want, err := range map[string]error{
		"before f was edited":       resume(strings.Replace(script, "cc", "sim", 1), items),
		"before half-of was edited": resume(strings.Replace(script, "/", "*", 1), items),
		"before k was edited":       resume(strings.Replace(script, "2", "3", 1), items),
		"other photos or labels":    resume(script, looked),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkFitness times a run under the built-in fitness and under some of a user's,
// which may take twice as long.
func BenchmarkFitness(b *testing.B) {
	var items []dataset.Item
	for seed := range uint64(16) {
		scene := sample.Scene(seed)
		im := scene.Paint()
		items = append(items, dataset.Generated(fmt.Sprint(seed), scene.Mask, func() *ops.Image { return im }))
	}
	for _, c := range []struct{ name, body string }{
		{"built-in", ""},
		{"statistics", "(/ (mean (* s m)) (mean s))"},
		{"cc", "(cc s m)"},
		{"five-metrics", "(- (+ (auc-judd s m) (nss s m) (cc s m) (max-f s m)) (kl s m))"},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := Builtin(Paper)
			if c.body != "" {
				must(0, r.UseFitness(lastDefn("(defn f (s m) "+c.body+")")))
			}
			r.Generations = 10
			r.Selection = "1" // a draw at random, so that every fitness meets much the same programs
			for b.Loop() {
				must(Run{Recipe: r, Seed: 1, Name: "p", Train: scorerOf(items...)}.Evolve(b.Context()))
			}
		})
	}
}
