package assist

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dorsal/eval"
	"dorsal/repl/editor"
)

// paths completes the inside of a string. A file's name closes the string, if that is still open.
func paths(written string, open bool) (choices []editor.Choice) {
	if written == "~" {
		return []editor.Choice{{Text: "~/", Label: "~/"}}
	}
	unquote := func(s string) string { return strings.ReplaceAll(s, `""`, `"`) }
	split := strings.LastIndexAny(written, `/\`) + 1
	folder, word := eval.LocalPath(cmp.Or(unquote(written[:split]), ".")), unquote(written[split:])
	entries, _ := os.ReadDir(folder) // what cannot be read offers nothing
	var names []string
	kinds := map[string]fs.FileMode{}
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") || strings.HasPrefix(word, ".") {
			names, kinds[name] = append(names, name), entry.Type()
		}
	}
	for _, name := range matching(word, names) {
		choice := editor.Choice{Text: written[:split] + strings.ReplaceAll(name, `"`, `""`), Label: name}
		if isFolder(filepath.Join(folder, name), kinds[name]) {
			choice.Text, choice.Label = choice.Text+"/", name+"/"
		} else if open {
			choice.Text += `"`
		}
		choices = append(choices, choice)
	}
	return choices
}

func isFolder(path string, kind fs.FileMode) bool {
	if kind != fs.ModeSymlink {
		return kind.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
