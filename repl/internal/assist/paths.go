package assist

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"

	"dorsal/eval"
	"dorsal/internal/base/fileio"
)

// paths completes the last part of a path in a string. A file's name closes the string, if that is still open.
func paths(written string, open bool) (start int, choices []string) {
	if written == "~" {
		return 0, []string{"~/"}
	}
	unquote := func(s string) string { return strings.ReplaceAll(s, `""`, `"`) }
	split := strings.LastIndexAny(written, `/\`) + 1
	folder := eval.LocalPath(cmp.Or(unquote(written[:split]), "."))
	word := unquote(written[split:])
	entries, _ := fileio.ReadDir(folder) // what cannot be read offers nothing
	var names []string
	kinds := map[string]fs.FileMode{}
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") || strings.HasPrefix(word, ".") {
			names = append(names, name)
			kinds[name] = entry.Type()
		}
	}
	for _, name := range matching(word, names) {
		choice := strings.ReplaceAll(name, `"`, `""`)
		if isFolder(filepath.Join(folder, name), kinds[name]) {
			choice += "/"
		} else if open {
			choice += `"`
		}
		choices = append(choices, choice)
	}
	return split, choices
}

func isFolder(path string, kind fs.FileMode) bool {
	if kind != fs.ModeSymlink {
		return kind.IsDir()
	}
	info, err := fileio.Stat(path)
	return err == nil && info.IsDir()
}
