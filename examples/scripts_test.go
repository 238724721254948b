package examples_test

import (
	"image"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dorsal/internal/app/builtin"
	"dorsal/internal/base/fileio"
	"dorsal/internal/data/sample"
	"dorsal/ops/imagefile"
	"dorsal/parser"
)

// runScript runs an example in a new folder that holds photos/a.jpg and good/b.jpg, and returns what it printed.
func runScript(t *testing.T, name string, args ...string) (string, error) {
	t.Helper()
	file, err := parser.ParseFile(name + ".dorsal")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for seed, path := range []string{"photos/a.jpg", "good/b.jpg"} {
		if err = os.Mkdir(filepath.Dir(path), 0o777); err == nil {
			err = imagefile.Write(path, sample.Scene(uint64(seed)).Paint().Resize(160, 120))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	fileio.Guard(true)
	t.Cleanup(func() { fileio.Guard(false) })
	var out strings.Builder
	s := builtin.NewSession(&out, io.Discard)
	s.Args = args
	err = s.RunScript(t.Context(), file)
	return out.String(), err
}

func TestScripts(t *testing.T) {
	for _, c := range []struct {
		name, args, prints, writes string
		size                       image.Point
	}{
		{"crop", "photos/a.jpg out.png 2:1", `160 × 80`, "out.png", image.Pt(160, 80)},
		{"compress", "photos/a.jpg out.jpg 0.1 stentiford", `^out.jpg has \d+ bytes\n$`, "out.jpg", image.Pt(160, 120)},
		{"heat", "photos/a.jpg out.png", `% is above 0.95`, "out.png", image.Pt(160, 120)},
		{"defects", "good photos maps", `^a 0\.\d+\n$`, "maps/a.npy", image.Pt(160, 120)},
		{name: "popout", args: "1", prints: `\norientation \(list [01] 1 1 `},
	} {
		t.Run(c.name, func(t *testing.T) {
			out, err := runScript(t, c.name, strings.Fields(c.args)...)
			if err != nil || !regexp.MustCompile(c.prints).MatchString(out) {
				t.Fatalf("printed %q, and ended with %v", out, err)
			}
			if c.writes == "" {
				return
			}
			if m, err := imagefile.ReadMap(c.writes); err != nil || m.Size() != c.size {
				t.Errorf("%s is %d × %d, with %v; want %v", c.writes, m.W, m.H, err, c.size)
			}
		})
	}
}

func TestScriptsSpareTheirInput(t *testing.T) {
	for _, name := range []string{"crop", "compress", "heat"} {
		t.Run(name, func(t *testing.T) {
			_, err := runScript(t, name, "photos/a.jpg", "./photos/a.jpg")
			if err == nil || !strings.Contains(err.Error(), "it is an input") {
				t.Errorf("got %v", err)
			}
		})
	}
}
