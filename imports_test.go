// Package dorsal_test holds the project's packages to one direction of imports.
package dorsal_test

import (
	"go/build"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists every package after all that it may import.
const layers = `
	internal/limit internal/lists internal/text internal/parallel internal/outfile
	lang lang/notation parser examples
	evolve
	ops/portable ops/kernel ops ops/focus ops/stentiford ops/retarget ops/imagefile
	eval/plan eval/stream
	eval/dataset/region eval/dataset/label eval/dataset/maskfile eval/dataset/sample eval/dataset
	eval/score/metric eval/score eval
	evolve/fit evolve/terms evolve/itti evolve/recipe evolve/study
	internal/draw internal/terminal internal/report internal/builtin
	repl/editor repl/assist repl cmd/dorsal`

func TestImportsRunOneWay(t *testing.T) {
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
	return strings.HasPrefix(pkg, "ops") || strings.HasPrefix(pkg, "internal/")
}
