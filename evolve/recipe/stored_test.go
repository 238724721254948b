package recipe

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"dorsal/internal/base/fileio"
	"dorsal/lang"
)

// changeDefaults stands for a later release.
func changeDefaults(t *testing.T) {
	today := builtins
	t.Cleanup(func() { builtins = today })
	builtins = maps.Clone(today)
	for method, recipe := range today {
		builtins[method] = func() Recipe {
			r := recipe()
			r.Sets = map[string]*lang.Sets{Paper: lang.ExtendedSets(), Terms: lang.PaperSets()}[method]
			r.Generations = 1
			r.Fitness = Hits
			r.MaxTerms = 3
			r.GeneMutation = 0.9
			r.Selection = "4"
			return r
		}
	}
}

// resumedFrom returns the run that the files in testdata were written by, with a copy of one.
// They stand for those that users hold. Never write them again.
func resumedFrom(t *testing.T, format int, method string) Run {
	run := withCheckpoint(t, smallRun(method, 3, scenes(3, nil)))
	fixture := must(os.ReadFile(fmt.Sprintf("testdata/format-%d-%s.json", format, method)))
	check(t, fileio.Write(run.Checkpoint, fileio.String(string(fixture))))
	return run
}

func eachFixture(t *testing.T, test func(t *testing.T, format int, method string)) {
	for format := 1; format <= checkpointFormat; format++ {
		for _, method := range []string{Paper, Terms} {
			t.Run(fmt.Sprint(method, format), func(t *testing.T) { test(t, format, method) })
		}
	}
}

func TestEveryFormatResumes(t *testing.T) {
	eachFixture(t, func(t *testing.T, format int, method string) {
		run := resumedFrom(t, format, method)
		var ran []int
		run.Progress = func(s Status) { ran = append(ran, s.Number) }
		if result := must(run.Evolve(t.Context())); !slices.Equal(ran, []int{3}) || len(result.History) != 3 {
			t.Errorf("it ran the generations %v, and has %d", ran, len(result.History))
		}
	})
}

func TestACheckpointOutlivesAChangeOfDefaults(t *testing.T) {
	eachFixture(t, func(t *testing.T, format int, method string) {
		want := must(resumedFrom(t, format, method).Evolve(t.Context()))
		changeDefaults(t)
		run := resumedFrom(t, format, method)
		for range 2 { // the second time from the checkpoint that the later release wrote
			got := must(run.Evolve(t.Context()))
			if !got.Program.Form().Equal(want.Program.Form()) || !reflect.DeepEqual(got.History, want.History) {
				t.Errorf("got\n%s\nwant\n%s", got.Program.Script(), want.Program.Script())
			}
			if !maps.Equal(got.Recipe.values(), want.Recipe.values()) {
				t.Errorf("it went on with %v, want %v", got.Recipe.values(), want.Recipe.values())
			}
		}
	})
}

func TestAnOptionThatIsGivenDifferentlyIsRefusedByName(t *testing.T) {
	changeDefaults(t)
	eachFixture(t, func(t *testing.T, format int, method string) {
		for want, change := range map[string]func(*Recipe){
			", not hits":         func(r *Recipe) { check(t, r.Set("fitness", lang.Str(Hits))) }, // the new default
			"has sets ":          func(r *Recipe) { r.UseSets(r.Sets) },
			"size 160, not 320":  func(r *Recipe) { r.Size = 320 },
			"population 8, not ": func(r *Recipe) { r.Population = Builtin(method).Population }, // given only then
		} {
			run := resumedFrom(t, format, method)
			change(&run.Recipe)
			if _, err := run.Evolve(t.Context()); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	})
}

func TestACountOfGenerationsThatNobodyGaveIsKept(t *testing.T) {
	changeDefaults(t)
	run := resumedFrom(t, 1, Terms)
	run.Recipe.Generations = Builtin(Terms).Generations
	must(run.openCheckpoint())
	if run.Recipe.Generations != 18 {
		t.Errorf("it would run %d generations, and the first release 18", run.Recipe.Generations)
	}
}

func TestSettingsOfFormat1OutliveAChangeOfDefaults(t *testing.T) {
	changeDefaults(t)
	const settings = `{"Name": "t", "Method": "terms", "Size": -1, "Fitness": "false-detections", "Generations": 18,
		"Population": 50, "MinDepth": 2, "MaxDepth": 6, "Tournament": 0, "MaxTerms": 12, "MaxNodes": 150}`
	var old Format1Settings
	check(t, json.Unmarshal([]byte(settings), &old))
	was := must(old.Migrate("extended").Restore(lang.NewScope(nil, nil)))
	asked := Builtin(Terms)
	asked.Population = 50
	got := must(asked.Continuing(was.Store())).Declaration("t").String()
	const want = "(recipe t :from terms :sets extended :generations 18 :population 50 :size auto" +
		" :range own :fitness false-detections :grid cells :terms 12 :nodes 150)"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnOptionThatIsNewerThanTheFileHasItsValueOfBefore(t *testing.T) {
	stored := Builtin(Paper).Store()
	niches := 0
	today := options
	t.Cleanup(func() { options = today })
	options = append(slices.Clip(today), option{
		Param:  count("niches", "", 1, 9),
		field:  number(func(*Recipe) *int { return &niches }),
		before: "1",
	})
	must(stored.Restore(lang.NewScope(nil, nil)))
	if niches != 1 {
		t.Errorf("it is %d, want 1", niches)
	}
}

func TestEveryOptionIsStored(t *testing.T) {
	for _, method := range []string{Paper, Terms} {
		for _, o := range optionsOf(method) {
			var literals []*lang.Node
			for _, word := range o.Words {
				literals = append(literals, lang.Str(word))
			}
			if o.Bounds != nil {
				literals = append(literals, lang.Num(o.Bounds.Min), lang.Num(o.Bounds.Max))
			}
			for _, literal := range literals {
				r := Builtin(method)
				check(t, r.Set(o.Name, literal))
				if r.Check() != nil {
					continue
				}
				var stored Stored
				check(t, json.Unmarshal(must(json.Marshal(r.Store())), &stored))
				if got := must(stored.Restore(lang.NewScope(nil, nil))); !reflect.DeepEqual(got.Store(), r.Store()) {
					t.Errorf("%s came back as %s", r, got)
				}
				if stored.Options[o.Name] != literal.Text || !slices.Equal(stored.Given, []string{o.Name}) {
					t.Errorf("%s is stored as %v", r, stored)
				}
			}
		}
	}
}
