package examples_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"dorsal/examples"
	"dorsal/lang"
	"dorsal/parser"
)

func TestScriptsAreFormatted(t *testing.T) {
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".dorsal" {
			return err
		}
		file, err := parser.ParseFile(path)
		if err != nil {
			return err
		}
		written, err := os.ReadFile(path)
		if string(written) != lang.Format(file) {
			t.Errorf("%s needs dorsal fmt -w", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestEachScriptDefinesItsName(t *testing.T) {
	if published := examples.In("published"); len(published) != 18 || published[0] != "ADS_C7" {
		t.Errorf("the published programs are %v", published)
	}
	var library examples.Library
	for _, name := range library.Names() {
		switch d := library.Find(name); {
		case d.Name != name || d.Program == nil && d.Sets == nil:
			t.Errorf("the script of %s ends with the %s %s", name, d.Type, d.Name)
		case d.Program != nil && d.Program.Check() != nil:
			t.Errorf("%s does not stand alone once saved: %v", name, d.Program.Check())
		}
	}
}
