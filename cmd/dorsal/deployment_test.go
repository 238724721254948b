package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestDeploymentPage runs the page's blocks that are marked "console run", whose commands follow "$ ".
// What they print must be what the page shows.
func TestDeploymentPage(t *testing.T) {
	needFFmpeg(t)
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	page, err := os.ReadFile("../../docs/deployment.md")
	must(t, err)
	t.Chdir(t.TempDir())
	newPainter(".", func(err error) { must(t, err) }).belt()
	output(t, nil, "ffmpeg -framerate 10 -i belt/%d.png -c:v ffv1 belt.mkv")

	blocks := regexp.MustCompile("(?ms)^```(?:dorsal file (\\S+)|console run)\n(.*?)^```$")
	for _, block := range blocks.FindAllStringSubmatch(string(page), -1) {
		file, shown := block[1], block[2]
		if file != "" {
			must(t, os.WriteFile(file, []byte(shown), 0o666))
			continue
		}
		var printed strings.Builder
		for line := range strings.Lines(shown) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				// Where the status matters, the page prints it.
				answer, _ := exec.Command("sh", "-c", command).CombinedOutput()
				printed.WriteString(line + string(answer))
			}
		}
		if printed.String() != shown {
			t.Errorf("the page shows\n%s\nand the commands give\n%s", shown, &printed)
		}
	}
}
