package eval

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dorsal/examples"
	"dorsal/internal/base/fileio"
	"dorsal/lang"
	"dorsal/ops/imagefile"
	"dorsal/parser"
)

// newImporter returns an importer that finds files relative to the script that imports them, and parses each once.
func newImporter() lang.Importer {
	parsed := map[string]*lang.File{}
	return func(name string, from *lang.Source) (key string, file *lang.File, err error) {
		path := importPath(name, from)
		key, err = filepath.EvalSymlinks(path)
		if err != nil {
			key = path // a pipe has no real path, and parsing reports a missing file
		}
		key, err = filepath.Abs(key)
		if err == nil && parsed[key] == nil {
			parsed[key], err = parser.ParseFile(path)
		}
		return key, parsed[key], err
	}
}

func importPath(name string, from *lang.Source) string {
	path := LocalPath(name)
	if from == nil || from.Path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(from.Path), path)
}

// LocalPath returns a path from a script as this system writes it: ~ is the home folder, and
// backslashes part folders, so that a script from Windows runs anywhere.
func LocalPath(path string) string {
	if fileio.Exists(path) {
		return path
	}
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if rest, ok := strings.CutPrefix(path, "~"+string(filepath.Separator)); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// SplitRef parts "FILE:NAME". The name is "" if there is none, as in "C:\a.dorsal".
func SplitRef(ref string) (path, name string) {
	colon := strings.LastIndexByte(ref, ':')
	if _, err := fileio.Stat(ref); err == nil || colon < 1 || strings.ContainsAny(ref[colon:], `/\`) {
		return ref, ""
	}
	return ref[:colon], ref[colon+1:]
}

// Programs returns what ref stands for: a built-in name, "FILE:NAME", or every program of a file in order.
// It reads the file's declarations, and runs nothing.
func Programs(ref string) ([]*lang.Program, error) {
	if ref == "" {
		return nil, errors.New("the name of the program is empty")
	}
	library := examples.Library{}
	if d := library.Find(ref); d != nil && d.Program != nil {
		return []*lang.Program{d.Program}, nil
	}
	path, name := SplitRef(ref)
	own, imported, err := programsIn(path)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(ref, `./\:`) {
		hint := aside(lang.Suggest(ref, library.Names()))
		return nil, fmt.Errorf("%s: there is no such file or built-in program%s", ref, hint)
	}
	if err != nil && imagefile.IsImageName(path) {
		return nil, fmt.Errorf("%s names an image, and not a program: give the program first", path)
	}
	if err != nil {
		return nil, err
	}
	if name == "" && len(own) > 0 {
		return own, nil
	}
	all := slices.Concat(imported, own)
	if len(all) == 0 {
		return nil, fmt.Errorf("%s holds no program: no (ads …) and no (model …)", path)
	}
	if name == "" {
		return all, nil
	}
	var names []string
	for _, p := range slices.Backward(all) {
		if p.Name == name {
			return []*lang.Program{p}, nil
		}
		names = append(names, p.Name)
	}
	return nil, fmt.Errorf("%s holds no program named %s%s", path, name, aside(lang.Suggest(name, names)))
}

func aside(hint string) string {
	if hint == "" {
		return ""
	}
	return "; " + hint
}

func programsIn(path string) (own, imported []*lang.Program, err error) {
	file, err := parser.ParseFile(path)
	if err != nil {
		return nil, nil, err
	}
	statements, err := lang.Declarations(file, NewScope(), newImporter())
	for _, s := range statements {
		for _, d := range s.Binds {
			if d.Program != nil && s.Form.Head() == "import" {
				imported = append(imported, d.Program)
			} else if d.Program != nil {
				own = append(own, d.Program)
			}
		}
	}
	return own, imported, err
}

// LoadProgram is [Programs] for one: a bare file stands for its last program.
func LoadProgram(ref string) (*lang.Program, error) {
	programs, err := Programs(ref)
	if err != nil {
		return nil, err
	}
	return programs[len(programs)-1], nil
}
