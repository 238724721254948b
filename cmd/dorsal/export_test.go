package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestTheManualsExportsRun follows deploy.md in an empty folder, as far as its last example of an export.
func TestTheManualsExportsRun(t *testing.T) {
	python := os.Getenv("DORSAL_PYTHON")
	if python == "" {
		t.Skip("exports are not run: set DORSAL_PYTHON to a Python that has NumPy, OpenCV and onnxruntime")
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile("../../docs/deploy.md")
	check(err)
	exports, _, _ := strings.Cut(string(page), "\n## Streams and videos")
	t.Chdir(t.TempDir())
	var printed []byte
	run := func(program string, args ...string) {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Stderr = os.Stderr
		printed, err = command.Output()
		check(err)
	}
	for _, block := range regexp.MustCompile("(?ms)^```([^\n]+)\n(.*?)^```$").FindAllStringSubmatch(exports, -1) {
		switch kind, text := block[1], block[2]; kind {
		case "dorsal file red.dorsal":
			check(os.WriteFile("red.dorsal", []byte(text), 0o666))
		case "sh":
			run("sh", "-ec", `python() { "$DORSAL_PYTHON" "$@"; }; `+text)
		case "python":
			run(python, "-c", text)
		case "printed":
			if string(printed) != text {
				t.Errorf("it printed\n%swant\n%s", printed, text)
			}
		case "python excerpt":
			module, err := os.ReadFile("red.py")
			check(err)
			if !strings.Contains(string(module), text) {
				t.Errorf("red.py does not hold\n%s", text)
			}
		}
	}
}
