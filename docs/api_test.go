package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dorsal/internal/data/sample"
	"dorsal/ops/imagefile"
)

// TestTheGoProgramRunsFromAnotherModule follows go.md as it is written, in an empty folder.
func TestTheGoProgramRunsFromAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	page, err := os.ReadFile("go.md")
	must(t, err)
	checkout, err := filepath.Abs("..")
	must(t, err)
	folder := t.TempDir()
	program := regexp.MustCompile("(?s)```go\n(package main\n.*?)```").FindSubmatch(page)[1]
	must(t, os.WriteFile(filepath.Join(folder, "main.go"), program, 0o666))
	must(t, imagefile.Write(filepath.Join(folder, "street.jpg"), sample.Scene(1).Paint()))

	var printed []byte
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
	}
	if !regexp.MustCompile(`(?m)^x [\d.]+, y [\d.]+, saliency 1.00, box \(`).Match(printed) {
		t.Errorf("it printed %s", printed)
	}
}

func TestTheGoAPILinksNoLabelReadersOrPlots(t *testing.T) {
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "dorsal/eval").Output()
	must(t, err)
	unwanted := regexp.MustCompile(`.*(dorsal/internal/(data|scoring|render|app)|yaml|gonum.org/v1/plot).*`)
	if found := unwanted.FindAllString(string(packages), -1); found != nil {
		t.Errorf("dorsal/eval links %v", found)
	}
}
