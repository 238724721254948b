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
	files   []*file // that could be photos or labels
	readmes []*file
	folders map[string]*folder // those made by folderAt
	entries int
	matlab  bool // it has .mat files
	painted bool // it has a [PaintedFolder]
}

type file struct {
	*folder
	path string // to open it by
	name string // beneath the set's folder, with slashes
	base string

	givenAsPhoto, givenAsLabel bool // by --images and --labels
	capture                    capture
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

// keep returns the files that are wanted, or nil if none is.
func keep(files []*file, wanted func(*file) bool) (kept []*file) {
	for _, f := range files {
		if wanted(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// byFolder groups files, in order.
func byFolder(files []*file) (groups [][]*file) {
	index := map[*folder]int{}
	for _, f := range files {
		if _, seen := index[f.folder]; !seen {
			index[f.folder] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[f.folder]] = append(groups[index[f.folder]], f)
	}
	return groups
}

// walk adds what lies in dir. It follows links, except back to a folder that it is in.
func (t *tree) walk(ctx context.Context, dir string, at *folder, within []fs.FileInfo) error {
	info, err := fileio.Stat(dir)
	if err != nil {
		return fileio.Error(dir, err)
	}
	if slices.ContainsFunc(within, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
		return nil
	}
	entries, err := fileio.ReadDir(dir)
	if err != nil {
		return fileio.Error(dir, err)
	}
	t.entries += len(entries)
	if t.entries > maxEntries {
		return fmt.Errorf("%s: the set has more than %d files; give a folder further down", dir, maxEntries)
	}
	for _, entry := range entries {
		name := entry.Name()
		full := filepath.Join(dir, name)
		switch mode := typeOf(entry, full); {
		case strings.HasPrefix(name, ".") || slices.Contains([]string{"__MACOSX", "@eaDir", "lost+found"}, name):
		case mode.IsDir() && name == PaintedFolder:
			t.painted = true
		case mode.IsDir() && (name == ResultsFolder || holdsExperiment(full)):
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
	if info, err := fileio.Stat(full); err == nil {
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
	if isReadme(base) {
		t.readmes = append(t.readmes, f)
	}
	t.matlab = t.matlab || path.Ext(base) == ".mat"
}

func isReadme(name string) bool {
	return strings.HasPrefix(strings.ToLower(name), "readme") && !imagefile.IsImageName(name)
}

// addPlace adds a file or a folder, as a walk from root would.
func (t *tree) addPlace(ctx context.Context, root, place string) error {
	if info, err := fileio.Stat(place); err == nil && info.IsDir() {
		return t.walk(ctx, place, t.folderAt(stepsDown(root, fileio.Absolute(place))), nil)
	}
	if !strings.HasPrefix(filepath.Base(place), ".") {
		t.addBeneath(root, place)
	}
	return nil
}

func (t *tree) addBeneath(root, name string) {
	t.add(name, t.folderAt(stepsDown(root, fileio.Absolute(filepath.Dir(name)))))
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
