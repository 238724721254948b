package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestTaskPages runs each page's blocks that are marked "sh", beside its scripts and with short searches.
func TestTaskPages(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("it needs a shell, and trains programs")
	}
	for _, name := range []string{"find.md", "count.md", "outline.md", "research.md"} {
		t.Run(name, func(t *testing.T) {
			page, err := os.ReadFile("../../docs/" + name)
			must(t, err)
			t.Chdir(t.TempDir())
			scripts := regexp.MustCompile("(?ms)^```dorsal file (\\S+)\n(.*?)^```$")
			for _, script := range scripts.FindAllSubmatch(page, -1) {
				must(t, os.WriteFile(string(script[1]), script[2], 0o666))
			}
			blocks := regexp.MustCompile("(?ms)^```sh\n(.*?)^```$").FindAllStringSubmatch(string(page), -1)
			if len(blocks) == 0 {
				t.Fatal("the page has no commands")
			}
			for _, block := range blocks {
				commands := strings.ReplaceAll(block[1], "dorsal evolve", "dorsal evolve --generations 2")
				if printed, err := exec.Command("sh", "-ec", commands).CombinedOutput(); err != nil {
					t.Fatalf("%s: %v\n%s", commands, err, printed)
				}
			}
		})
	}
}

// TestDeploymentPage runs the page's blocks that are marked "console run", whose commands follow "$ ".
// What they print must be what the page shows.
func TestDeploymentPage(t *testing.T) {
	needFFmpeg(t)
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	page, err := os.ReadFile("../../docs/deploy.md")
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
