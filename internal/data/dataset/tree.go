package dataset

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/internal/data/label"
	"dorsal/ops/imagefile"
)

const maxEntries = 2_000_000

// A tree is the files beneath a set's folder. Names in label files are
// looked up here and never on disk, so they cannot lead outside it.
type tree struct {
	files   []*file            // that could be photos or labels
	folders map[string]*folder // those made by folderAt
	entries int
	matlab  bool // it has .mat files
}

type file struct {
	*folder
	path string // to open it by
	name string // beneath the set's folder, with slashes
	base string

	givenAsPhoto, givenAsLabel bool // by --images and --labels
}

// A folder is what the path to a file says about it.
type folder struct {
	dir     string   // beneath the set's folder, with slashes
	role    role     // of the innermost name that has one
	split   string   // of the innermost name that has one
	subject []string // the other words, which a folder of labels shares with its photos
}

func (f *folder) key() string { return strings.Join(f.subject, " ") }

func (f *folder) child(name string) *folder {
	child := &folder{path.Join(f.dir, name), f.role, f.split, slices.Clip(f.subject)}
	words := wordsOf(name)
	roleOfWord := folderRole
	if f.role == photoRole { // images/target holds photos of targets
		roleOfWord = affixRole
	}
	if role := roleOf(words, roleOfWord); role != noRole {
		child.role = role
	}
	if split := folderSplit(words); split != "" {
		child.split = split
		return child
	}
	for _, word := range words {
		if !isFiller(word) {
			child.subject = append(child.subject, word)
		}
	}
	return child
}

func (f *file) isPicture() bool { return imagefile.IsImageName(f.base) || imagefile.IsNPY(f.base) }

func (f *file) mayBePhoto(opts Options) bool { return f.givenAsPhoto || opts.Images == "" }

func byName(a, b *file) int { return compareNames(a.name, b.name) }

func keep(files []*file, wanted func(*file) bool) []*file {
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return !wanted(f) })
}

// byFolder groups the files that are wanted, in order.
func byFolder(files []*file, wanted func(*file) bool) (groups [][]*file) {
	index := map[*folder]int{}
	for _, f := range keep(files, wanted) {
		if _, seen := index[f.folder]; !seen {
			index[f.folder], groups = len(groups), append(groups, nil)
		}
		groups[index[f.folder]] = append(groups[index[f.folder]], f)
	}
	return groups
}

// walk adds what lies in dir. It follows links, except back to a folder that it is in.
func (t *tree) walk(ctx context.Context, dir string, at *folder, within []fs.FileInfo) error {
	info, err := os.Stat(dir)
	if err != nil {
		return fileio.Error(dir, err)
	}
	if slices.ContainsFunc(within, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fileio.Error(dir, err)
	}
	if t.entries += len(entries); t.entries > maxEntries {
		return fmt.Errorf("%s: the set has more than %d files; give a folder further down", dir, maxEntries)
	}
	for _, entry := range entries {
		name, full := entry.Name(), filepath.Join(dir, entry.Name())
		switch mode := typeOf(entry, full); {
		case strings.HasPrefix(name, ".") || slices.Contains([]string{"__MACOSX", "@eaDir", "lost+found"}, name):
		case mode.IsDir() && holdsExperiment(full):
		case mode.IsDir():
			if err := t.walk(ctx, full, at.child(name), append(within, info)); err != nil {
				return err
			}
		case mode.IsRegular():
			t.add(full, at)
		}
	}
	return context.Cause(ctx)
}

// holdsExperiment reports whether dir is the folder of one of dorsal's experiments, whose pictures are no data.
func holdsExperiment(dir string) bool {
	return fileio.Exists(filepath.Join(dir, "study.json")) && fileio.Exists(filepath.Join(dir, "data.json.gz"))
}

// typeOf follows a link. A broken one counts as a file, so that it is named if it is needed.
func typeOf(entry fs.DirEntry, full string) fs.FileMode {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.Type()
	}
	if info, err := os.Stat(full); err == nil {
		return info.Mode()
	}
	return 0
}

func (t *tree) add(full string, at *folder) {
	base := filepath.Base(full)
	f := &file{folder: at, path: full, name: path.Join(at.dir, base), base: base}
	if f.isPicture() || label.IsName(base) || label.IsProjectName(base) {
		t.files = append(t.files, f)
	}
	t.matlab = t.matlab || path.Ext(base) == ".mat"
}

// addBeneath adds one file, as a walk from root would.
func (t *tree) addBeneath(root, name string) {
	t.add(name, t.folderAt(stepsDown(root, filepath.Dir(name))))
}

// folderAt returns the folder to which the names lead from the set's own.
func (t *tree) folderAt(names []string) *folder {
	dir := path.Join(names...)
	if t.folders == nil {
		t.folders = map[string]*folder{"": {}}
	}
	if t.folders[dir] == nil {
		last := len(names) - 1
		t.folders[dir] = t.folderAt(names[:last]).child(names[last])
	}
	return t.folders[dir]
}

func (t *tree) hasPictures() bool { return slices.ContainsFunc(t.files, (*file).isPicture) }

// choose returns the files that a flag's value stands for. That is a path from
// the set's folder, else one from the current folder, else a name or a pattern at any depth.
func (t *tree) choose(ctx context.Context, root, flag, value string) ([]*file, error) {
	var chosen []*file
	for _, place := range []string{filepath.Join(root, value), value} {
		if info, err := os.Stat(place); err == nil && (place == value || root != "" && !filepath.IsAbs(value)) {
			return t.beneath(ctx, place, info.IsDir())
		}
	}
	pattern := segments(value)
	for _, f := range t.files {
		if matchesPart(pattern, segments(f.name)) {
			chosen = append(chosen, f)
		}
	}
	if chosen == nil {
		return nil, fmt.Errorf("%s %s: no such file or folder", flag, value)
	}
	return chosen, nil
}

// beneath returns the files at place, adding them if they lie outside the tree.
func (t *tree) beneath(ctx context.Context, place string, isDir bool) (chosen []*file, err error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	absolute := func(p string) string {
		if filepath.IsAbs(p) {
			return filepath.Clean(p)
		}
		return filepath.Join(here, p)
	}
	var found tree
	if isDir {
		err = found.walk(ctx, place, new(folder).child(filepath.Base(absolute(place))), nil)
	} else {
		found.add(place, new(folder))
	}
	known := map[string]*file{}
	for _, f := range t.files {
		known[absolute(f.path)] = f
	}
	for _, f := range found.files {
		if old := known[absolute(f.path)]; old != nil {
			f = old
		} else {
			t.files = append(t.files, f)
		}
		chosen = append(chosen, f)
	}
	return chosen, err
}

// matchesPart reports whether pattern matches neighbouring segments of name.
func matchesPart(pattern, name []string) bool {
	matches := func(p, segment string) bool {
		ok, _ := path.Match(p, segment) // a malformed pattern may still be a name
		return ok || p == segment
	}
	for i := range len(name) - len(pattern) + 1 {
		if slices.EqualFunc(pattern, name[i:i+len(pattern)], matches) {
			return true
		}
	}
	return false
}
