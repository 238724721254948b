package builtin

import (
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/evolve/recipe"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
)

func TestReportOfOneRun(t *testing.T) {
	train := dataset.New("train", "generated", sceneItems(2, 1))
	for want, test := range map[string]*dataset.Set{"and tested on 1": dataset.New("test", "generated", sceneItems(1, 9)), "There were no test photos": nil} {
		s, r := NewSession(io.Discard, io.Discard), recipe.Builtin(recipe.Paper)
		r.Size, r.Generations = 128, 1
		args := s.Builtin("evolve").Defaults()
		if args["data"], args["recipe"] = (eval.List{eval.Dataset{Set: train}}), (eval.List{Recipe{r}}); test != nil {
			args["test"] = eval.List{eval.Dataset{Set: test}}
		}
		e, err := s.Evolve(t.Context(), args)
		if err != nil {
			t.Fatal(err)
		}
		file := filepath.Join(t.TempDir(), "run.html")
		if err := s.ReportRun(t.Context(), e, r, train, test, file); err != nil {
			t.Fatal(err)
		}
		page, err := os.ReadFile(file)
		for _, part := range []string{want, "itti-trained</th>", "data:image/jpeg"} {
			if !strings.Contains(string(page), part) {
				t.Errorf("the page lacks %q (%v)", part, err)
			}
		}
	}
}

func TestGeneratedPhotosFollowFromTheirNames(t *testing.T) {
	set, err := popouts(sample.PopoutKinds(), 1, 7)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range append(set.Items, sceneItems(1, 123456)...) {
		if got, err := generated(want.Name); err != nil || got.Name != want.Name || !reflect.DeepEqual(got.Mask, want.Mask) {
			t.Errorf("%s came back as %s (%v)", want.Name, got.Name, err)
		}
	}
}
