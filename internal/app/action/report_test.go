package action

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"dorsal/eval/stream"
	"dorsal/evolve/recipe"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/memory"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
)

func TestReportOfOneRun(t *testing.T) {
	scenes := func(seeds ...uint64) Data {
		return Data{Set: dataset.New("scenes", "generated", lists.Map(seeds, ManyReds.item))}
	}
	for want, test := range map[string]*Data{"and tested on 1": new(scenes(9)), "There were no test photos": nil} {
		file := filepath.Join(t.TempDir(), "run.html")
		r := EvolveRequest{Split: Split{Data: scenes(1, 2), Test: test}, Name: DefaultName, Report: file}
		r.Recipe = recipe.Builtin(recipe.Paper)
		r.Recipe.Size = 128
		r.Recipe.Generations = 1
		e, err := Evolve(t.Context(), Env{Resources: stream.Resources{Memory: memory.Default()}}, r)
		if err != nil {
			t.Fatal(err)
		}
		if e.Failure != nil {
			t.Fatal(e.Failure)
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
	set, err := Popouts(t.Context(), sample.PopoutKinds(), 1, 7)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range append(set.Items, ManyReds.item(123456), OneRed.item(7)) {
		got, err := regenerate(want.Name)
		if err != nil || got.Name != want.Name || !reflect.DeepEqual(got.Mask, want.Mask) {
			t.Errorf("%s came back as %s (%v)", want.Name, got.Name, err)
		}
	}
}
