package study

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"dorsal/evolve/recipe"
	"dorsal/lang"
)

// The folders in testdata stand for those that users hold. Never write them again.
func TestEveryFormatOpensAndGoesOn(t *testing.T) {
	for number := 1; number <= format; number++ {
		t.Run(fmt.Sprint("format ", number), func(t *testing.T) {
			folder := t.TempDir()
			check(t, os.CopyFS(folder, os.DirFS(fmt.Sprint("testdata/format-", number))))
			s := must(Open(folder))
			const want = "(recipe r :from paper :sets mine :generations 4 :population 6 :size 128 :range own" +
				" :fitness f-measure :selection roulette :niching none :chromosome-crossover 0.4 :gene-crossover 0.4" +
				" :chromosome-mutation 0.1 :gene-mutation 0.1 :min-depth 2 :max-depth 6" +
				" :dynamic-depth 7 :depth-limit 9)"
			if got := s.Recipes[0].Declaration("r").String(); got != want {
				t.Errorf("the recipe is %s, want %s", got, want)
			}
			results := s.Results()
			run := results.Groups[0].Runs[0]
			header := strings.Join(run.Program.Header, "\n")
			_, tested, _ := strings.Cut(header, "; test:")
			if !strings.Contains(tested, fmt.Sprintf("%.2f", run.Test.FalseDetections)) || len(run.History) != 4 {
				t.Errorf("the run has the scores %+v, and the header %q", run.Test, header)
			}
			if results.Trained() == nil {
				t.Error("the baselines are lost")
			}

			s = must(Prepare(t.Context(), folder, experiment()))
			check(t, s.Save())
			for _, task := range s.Missing(1, 2) {
				must(worker(s).Do(t.Context(), task, nil))
			}
			if left := s.Results().Unfinished; left != nil {
				t.Errorf("the same experiment leaves %v", left)
			}
		})
	}
}

func editPlan(t *testing.T, folder, old, now string) {
	t.Helper()
	path := (&Study{Folder: folder}).path(planFile)
	plan := string(must(os.ReadFile(path)))
	if !strings.Contains(plan, old) {
		t.Fatalf("there is no %s in\n%s", old, plan)
	}
	check(t, WriteFile(path, strings.Replace(plan, old, now, 1)))
}

func TestAFolderKeepsTheDefaultsOfItsRelease(t *testing.T) {
	folder := begin(t, experiment()).Folder
	editPlan(t, folder, `"max-depth": "6"`, `"max-depth": "3"`) // as if that had been the default

	s := must(Prepare(t.Context(), folder, experiment()))
	check(t, s.Save())
	run := must(worker(s).Do(t.Context(), Task{recipe.Paper, 1}, nil))
	copied := string(must(os.ReadFile(s.path("recipes", "paper.dorsal"))))
	if !strings.Contains(run.Script, ":max-depth 3") || !strings.Contains(copied, ":max-depth 3") {
		t.Errorf("the same command went on with\n%s\n%s", run.Script, copied)
	}

	e := experiment()
	check(t, e.Recipes[0].Set("max-depth", lang.Num(6)))
	if _, err := Prepare(t.Context(), folder, e); !strings.Contains(fmt.Sprint(err), "max-depth 3, not 6") {
		t.Errorf("giving today's default: got %v", err)
	}
}

func TestAPlanThatCannotBeUnderstoodIsRefused(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{`"dorsal_study": 2`, `"dorsal_study": 3, "runs": "another type"`, "from a later dorsal"},
		{`"max-depth": "6"`, `"max-depth": "6", "novelty": "1"`, `the option "novelty"`},
		{`"max-depth": "6",`, ``, "no value for max-depth"},
		{`"population": "6"`, `"population": "0"`, `population "0"`},
		{`"fitness": "f-measure"`, `"fitness": "1"`, `fitness "1"`},
		{`"method": "paper"`, `"method": "other"`, `the method "other"`},
		{`"sets": "mine"`, `"sets": "yours"`, `the sets "yours"`},
	} {
		folder := begin(t, experiment()).Folder
		editPlan(t, folder, c.old, c.now)
		if _, err := Open(folder); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", c.now, err, c.want)
		}
	}
}
