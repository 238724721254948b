package dataset

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/maskfile"
	"dorsal/ops/imagefile"
)

// maxDepth is how many folders may lie between a set's folder and its photos, as in images/train.
const maxDepth = 2

// FindLabel returns the first of the files that exists and is a label or a mask of any of the
// photos, or "" if none is. Results that an earlier run wrote outside the photos' set are no labels.
// It lists no folder, opens none but these files, and marks none as an input.
func FindLabel(ctx context.Context, files, photos []string) (found string, err error) {
	files = slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		info, err := fileio.Stat(name)
		return err != nil || !info.Mode().IsRegular() || info.Size() == 0 && filepath.Ext(name) != ".txt"
	})
	fileio.Peek(files, func() {
		// A set may be put together with links, and a link may also be another way into one.
		for _, resolve := range []func(string) string{fileio.Absolute, resolved} {
			if found == "" && err == nil && len(files) > 0 {
				found, err = findLabel(ctx, files, lists.Map(photos, resolve), resolve)
			}
		}
	})
	return found, err
}

func findLabel(ctx context.Context, files, photos []string, resolve func(string) string) (string, error) {
	given := map[string]string{}
	var folders []string
	inFolder := map[string][]string{}
	for _, name := range files {
		whole := resolve(name)
		given[whole] = name
		dir := filepath.Dir(whole)
		if inFolder[dir] == nil {
			folders = append(folders, dir)
		}
		inFolder[dir] = append(inFolder[dir], whole)
	}
	for _, dir := range folders {
		f, err := labelInFolder(ctx, inFolder[dir], photos)
		if err != nil {
			return "", err
		}
		if f != nil {
			return given[f.path], nil
		}
	}
	return "", nil
}

// labelInFolder pairs files of one folder with the photos near it, as if there were no other files.
func labelInFolder(ctx context.Context, files, photos []string) (*file, error) {
	dir := filepath.Dir(files[0])
	root := dir
	var near []string
	for _, photo := range photos {
		shared := fileio.CommonFolder(dir, filepath.Dir(photo))
		if shared != "" && len(stepsDown(shared, filepath.Dir(photo))) <= maxDepth {
			near = append(near, photo)
			root = fileio.CommonFolder(root, shared)
		}
	}
	if near == nil {
		return nil, nil
	}
	var t tree
	isCandidate := map[string]bool{}
	for _, name := range files {
		isCandidate[name] = true
		t.addBeneath(root, name)
	}
	candidates := slices.Clone(t.files)
	for _, photo := range near {
		if !isCandidate[photo] {
			t.addBeneath(root, photo)
		}
	}
	p, err := pair(ctx, &t, Options{})
	if err != nil {
		return nil, err
	}
	for _, b := range p.batches {
		for _, c := range b.claims {
			if isCandidate[c.label.path] && isKept(c) {
				return c.label, nil
			}
		}
	}
	// A label that is broken, or that fits two photos, is a label still.
	for _, f := range candidates {
		if p.failed[f] && slices.ContainsFunc(near, func(photo string) bool { return liesWith(f.path, photo) }) {
			return f, nil
		}
	}
	return nil, nil
}

// isKept reports whether a claim is by a label that people keep, and not by a result.
func isKept(c claim) bool {
	if c.record != nil {
		return liesWith(c.label.path, c.photo.path) || !c.record.MayBeResult()
	}
	if !liesWith(c.label.path, c.photo.path) {
		return false
	}
	mask, err := maskfile.Read(c.label.path, maskfile.Options{})
	if errors.Is(err, maskfile.ErrPhoto) { // an overlay
		return c.label.role == fixationRole
	}
	if err != nil || c.label.role.isLabel() || nameRole(c.label).isLabel() {
		return true
	}
	// It only shares the photo's stem, as a saved map does, which is blurred or of another size.
	header, err := imagefile.ReadHeader(c.photo.path)
	return err != nil || !mask.Blurred && (mask.Size == header.Size() || mask.Size == header.Stored)
}

// liesWith reports whether a file is placed as a label of the photo would be: beside it,
// above its folder if that is named like images, or under a name such as labels.csv or masks.
func liesWith(name, photo string) bool {
	shared := fileio.CommonFolder(filepath.Dir(name), filepath.Dir(photo))
	toPhoto := stepsDown(shared, filepath.Dir(photo))
	inSet := len(toPhoto) == 0 || isSetFolder(toPhoto[0])
	first := stepsDown(shared, name)[0]
	if shared == filepath.Dir(name) {
		return inSet || roleOf(wordsOf(stemOf(first)), affixRole).isLabel()
	}
	named := roleOf(wordsOf(first), folderRole)
	return named.isLabel() && (inSet || named != mapRole)
}

// isSetFolder reports whether labelling tools give that name to a folder of photos within a set.
func isSetFolder(name string) bool {
	word := strings.TrimSuffix(fold(name), "s")
	return slices.Contains([]string{"image", "img", "jpegimage", "stimuli"}, word) || folderSplit(wordsOf(name)) != ""
}
