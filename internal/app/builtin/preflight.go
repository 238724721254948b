package builtin

import (
	"path/filepath"

	"dorsal/eval"
	"dorsal/internal/app/action"
	"dorsal/internal/base/fileio"
	"dorsal/lang"
)

// checkOutputs finds the files that a script could not save, where their names are written out.
func checkOutputs(file *lang.File) error {
	for _, form := range file.Forms {
		if form.Head() != "save" || len(form.Items) < 3 || form.Items[2].Kind != lang.StringNode {
			continue
		}
		path := eval.LocalPath(form.Items[2].Text)
		if !fileio.Exists(filepath.Dir(path)) {
			continue // save makes the folder
		}
		if err := fileio.CheckReplace(path); err != nil {
			return lang.At(form.Items[2], err)
		}
	}
	return nil
}

// checkDatasets finds the misspelt folder that would otherwise end a script after an hour's evolution.
// It looks only at what is sure to run, and only until the script could have written files.
func checkDatasets(file *lang.File) error {
	for _, form := range file.Forms {
		for n := range form.All() {
			if lang.IsDeclaration(form) || n.Head() == "if" || n.Head() == "for" {
				break
			}
			if n.Head() != "dataset" || len(n.Items) < 2 {
				continue
			}
			name := n.Items[1]
			if name.Kind != lang.StringNode || name.Text == "" || action.IsBuiltIn(name.Text) {
				continue
			}
			if _, err := fileio.Stat(eval.LocalPath(name.Text)); err != nil {
				return lang.At(name, fileio.Error(name.Text, err))
			}
		}
		for n := range form.All() {
			if n.Head() == "save" || n.Head() == "import" {
				return nil
			}
		}
	}
	return nil
}
