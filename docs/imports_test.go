package docs_test

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers lists every package after all that it may import.
const layers = `
	internal/base/limit internal/base/interval internal/base/lists internal/base/intmath internal/base/fileio internal/base/text
	internal/base/parallel internal/base/memory internal/base/portable internal/base/kernel
	lang parser examples internal/formula
	evolve
	ops ops/focus ops/stentiford ops/imagefile
	eval/plan eval/detect eval/stream eval internal/export
	internal/data/video internal/data/region internal/data/label internal/data/maskfile internal/data/sample internal/data/dataset
	internal/scoring/metric internal/scoring/score internal/scoring/itti
	evolve/internal/fit evolve/internal/scorecard evolve/recipe
	internal/render/notation internal/render/retarget internal/render/draw internal/render/terminal
	internal/app/study internal/app/report internal/app/action internal/app/console internal/app/builtin
	repl/internal/editor repl/internal/assist repl internal/app/workbench cmd/dorsal`

func TestImportsRunOneWay(t *testing.T) {
	t.Chdir("..")
	order := strings.Fields(layers)
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		name := filepath.ToSlash(dir)
		if err != nil || !entry.IsDir() {
			return err
		}
		if name == "internal/tools" || name != "." && strings.HasPrefix(path.Base(name), ".") {
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(dir, 0) // a folder with no Go files has no imports
		place := slices.Index(order, name)
		if place < 0 && len(pkg.GoFiles) > 0 {
			t.Errorf("%s has no place among the layers", name)
		}
		for _, imported := range pkg.Imports {
			own, isOwn := strings.CutPrefix(imported, "dorsal/")
			if isOwn && (slices.Index(order, own) >= place || strings.HasPrefix(name, "ops") && !knowsNoTrees(own)) {
				t.Errorf("%s may not import %s", name, own)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func knowsNoTrees(pkg string) bool {
	return strings.HasPrefix(pkg, "ops") || strings.HasPrefix(pkg, "internal/base/")
}

// TestFilesHaveOneDoor keeps every file within sight of fileio's guard, and every table within that of text's.
func TestFilesHaveOneDoor(t *testing.T) {
	t.Chdir("..")
	bypass := regexp.MustCompile(`\b(os\.(Open|OpenFile|ReadFile|Create|WriteFile|Rename|Truncate|Stat|ReadDir)|csv\.NewWriter)\(`)
	doors := regexp.MustCompile(`^internal/(base/fileio/|base/text/csv.go|tools/)|_test.go$`)
	err := filepath.WalkDir(".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(file) != ".go" || doors.MatchString(filepath.ToSlash(file)) {
			return err
		}
		source, err := os.ReadFile(file)
		if call := bypass.Find(source); call != nil {
			t.Errorf("%s calls %s…)", file, call)
		}
		return err
	})
	must(t, err)
}
