package workbench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"dorsal/internal/base/fileio"
	"dorsal/internal/data/sample"
)

func (c *client) awaitRun() *runView {
	return c.await(func(s stateView) bool { return s.Run != nil && !s.Run.Running }).Run
}

func TestASavedProgramRunsOverTheFolder(t *testing.T) {
	smears(t, 2)
	writeFile("bad.png", "no picture")
	writeFile("old.dorsal", "; kept")
	c := serve(t)
	c.refuses("run", runOptions{}, "save the program first")
	save := fmt.Sprintf("formulas/%d/save", c.useScript(violet))
	for name, reason := range map[string]string{"../a": "begins with", "old": "is kept", "I_r": "cannot be the name"} {
		c.refuses(save, map[string]string{"name": name}, reason)
	}
	c.do(save, map[string]string{"name": "cells"})
	c.refuses("run", runOptions{PixelSize: "large"}, "a pixel's size")
	for _, folder := range []string{"dorsal-results/cells", "dorsal-results/cells-2"} {
		c.do("run", runOptions{PixelSize: "2um", Masks: true})
		if run := c.awaitRun(); run.Problem != "" || run.Done != 3 || !fileio.Exists(folder+"/objects/1.png") {
			t.Fatalf("%+v", run)
		}
	}
	results := ask[[]photoResult](c, "run/results?from=1", nil)
	if len(results) != 2 || results[0].Counts[0] != len(sample.Smear(1).Mask.Parts()) || results[1].Problem == "" {
		t.Errorf("%+v", results)
	}
	if table := c.do("run/tables/measurements.csv", nil); !strings.Contains(table, "area_um2") {
		t.Error(table)
	}
	for format, want := range map[string]string{"script": "(ads cells", "python": "def outline", "onnx": "image"} {
		file := ask[export](c, "saved/exports/"+format+"?photo=0", nil)
		if !strings.Contains(string(file.Content), want) {
			t.Errorf("%s lacks %q", file.Name, want)
		}
	}
}

func TestSmallObjectsCanBeLeftOut(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	id := c.useScript(violet)
	path := fmt.Sprintf("formulas/%d/least-area", id)
	c.refuses(path, map[string]int{"pixels": -1}, "least-area")
	c.do(path, map[string]int{"pixels": 100_000})
	if c.outlined(id, 0).Area() == 0 || c.outlined(id+1, 0).Area() > 0 {
		t.Error("the least area changed nothing, or changed the earlier formula")
	}
}

func TestARunCanBeStopped(t *testing.T) {
	smears(t, 1)
	for i := range 500 {
		check(os.Link("0.png", fmt.Sprintf("copy-%d.png", i)))
	}
	c := serve(t)
	c.do(fmt.Sprintf("formulas/%d/save", c.useScript(violet)), map[string]string{"name": "cells"})
	c.do("run", runOptions{})
	c.do("run/stop", nothing{})
	run := c.awaitRun()
	if left := must(os.ReadDir(run.Folder)); !strings.Contains(run.Problem, "stopped") || len(left) > 0 {
		t.Errorf("%+v left %v", run, left)
	}
}

func TestCommandsNameOnlyThePhotos(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"all/a.png", "all/b.png", "-a.png", "-a_mask.png"} {
		writeFile(name, "")
	}
	got := shortestInputs([]string{"-a.png", "all/a.png", "all/b.png"})
	if !slices.Equal(got, []string{"./-a.png", "all"}) {
		t.Error(got)
	}
}
