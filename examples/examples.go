// Package examples holds the scripts that ship with dorsal. Each file of
// published/, models/ and sets/ is built in under the name of the file.
package examples

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"dorsal/lang"
	"dorsal/parser"
)

//go:embed published models sets
var scripts embed.FS

// Library is the built-in programs and sets. A script is parsed when its name is first used.
type Library struct{}

type entry struct {
	name, folder string
	define       func() *lang.Definition
}

var entries = sync.OnceValue(func() (all []entry) {
	files, _ := fs.Glob(scripts, "*/*.dorsal")
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file), ".dorsal")
		define := sync.OnceValue(func() *lang.Definition { return mustDefine(file) })
		all = append(all, entry{name, path.Dir(file), define})
	}
	// By length within a family, so that ADS_C9 comes before ADS_C11.
	family := func(e entry) string { return e.folder + "/" + strings.TrimRight(e.name, "0123456789") }
	slices.SortStableFunc(all, func(a, b entry) int {
		if order := strings.Compare(family(a), family(b)); order != 0 {
			return order
		}
		return len(a.name) - len(b.name)
	})
	return all
})

// Find returns the definition of a name, or nil.
func (Library) Find(name string) *lang.Definition {
	if i := slices.IndexFunc(entries(), func(e entry) bool { return e.name == name }); i >= 0 {
		return entries()[i].define()
	}
	return nil
}

// Names returns every built-in name.
func (Library) Names() []string { return slices.Concat(In("published"), In("models"), In("sets")) }

// In returns the names built in from one folder.
func In(folder string) (names []string) {
	for _, e := range entries() {
		if e.folder == folder {
			names = append(names, e.name)
		}
	}
	return names
}

// mustDefine returns what a script's last form defines. The tests hold every script to passing.
func mustDefine(file string) *lang.Definition {
	_, parsed, err := open(file, nil)
	if err != nil {
		panic(err)
	}
	statements, err := lang.Declarations(parsed, lang.NewScope(nil, nil), open)
	if err != nil {
		panic(fmt.Errorf("built-in script: %w", err))
	}
	return statements[len(statements)-1].Binds[0]
}

func open(name string, from *lang.Source) (string, *lang.File, error) {
	if from != nil {
		name = path.Join(path.Dir(from.Name), name)
	}
	text, err := scripts.ReadFile(name)
	if err != nil {
		return "", nil, err
	}
	file, err := parser.Parse(name, string(text))
	return name, file, err
}
