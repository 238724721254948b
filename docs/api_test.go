package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dorsal/eval"
	"dorsal/internal/data/sample"
	"dorsal/internal/render/draw"
	"dorsal/ops/imagefile"
)

// TestTheGoProgramsRunFromAnotherModule follows go.md as it is written, in an empty folder.
func TestTheGoProgramsRunFromAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds programs")
	}
	page, err := os.ReadFile("go.md")
	must(t, err)
	checkout, err := filepath.Abs("..")
	must(t, err)
	folder := t.TempDir()
	inFolder := func(name string) string {
		path := filepath.Join(folder, filepath.FromSlash(name))
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		return path
	}
	for _, program := range regexp.MustCompile("(?s)Save it as `(.*?)`.*?```go\n(.*?)```").FindAllSubmatch(page, -1) {
		must(t, os.WriteFile(inFolder(string(program[1])), program[2], 0o666))
	}
	scene := sample.Scene(1)
	must(t, imagefile.Write(inFolder("street.jpg"), scene.Paint()))
	must(t, imagefile.Write(inFolder("photos/images/a.png"), scene.Paint()))
	must(t, imagefile.Write(inFolder("photos/masks/a.png"), draw.Grey(scene.Mask.Map())))

	var printed, all []byte
	for _, line := range regexp.MustCompile(`(?m)^    go (.*)$`).FindAllSubmatch(page, -1) {
		args := strings.Fields(string(line[1]))
		for i := range args {
			args[i] = strings.Replace(args[i], "../dorsal", checkout, 1)
		}
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir = folder
		printed, err = command.CombinedOutput()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", line[1], err, printed)
		}
		all = append(all, printed...)
	}
	if !regexp.MustCompile(`(?m)^x [\d.]+, y [\d.]+, saliency 1.00, box \(`).Match(all) {
		t.Errorf("the finder printed %s", all)
	}
	if !regexp.MustCompile(`(?m)^; generation 10: fitness [1-9]`).Match(printed) {
		t.Errorf("the search printed %s", printed)
	}
	must(t, os.WriteFile(inFolder("evolved.dorsal"), printed, 0o666))
	_, err = eval.Open(inFolder("evolved.dorsal"))
	must(t, err)
}

func TestTheGoAPILinksNoLabelReadersOrPlots(t *testing.T) {
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "dorsal/eval").Output()
	must(t, err)
	unwanted := regexp.MustCompile(`.*(dorsal/internal/(data|scoring|render|app)|yaml|gonum.org/v1/plot).*`)
	if found := unwanted.FindAllString(string(packages), -1); found != nil {
		t.Errorf("dorsal/eval links %v", found)
	}
}
