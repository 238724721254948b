package dataset

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/label"
)

// ReadIDs returns the ids that a COCO file gives to the photos, all of which it must list.
func ReadIDs(ctx context.Context, name string, photos []string) (label.IDs, error) {
	ids, _, err := readIDs(ctx, name, photos)
	return ids, err
}

// FindIDs is [ReadIDs] for the COCO file of the photos' own set, if there is just one. Else it returns no ids.
func FindIDs(ctx context.Context, photos []string) (label.IDs, error) {
	var found []label.IDs
	names := jsonFilesNear(photos)
	fileio.Peek(names, func() {
		for _, name := range names {
			if ids, drawn, err := readIDs(ctx, name, photos); err == nil && drawn {
				found = append(found, ids)
			}
		}
	})
	if len(found) != 1 {
		return label.IDs{}, context.Cause(ctx)
	}
	return found[0], nil
}

// jsonFilesNear returns the JSON files in the photos' folder, in their set's, and in any annotations beside them.
func jsonFilesNear(photos []string) (names []string) {
	dir := fileio.CommonFolder(lists.Map(photos, filepath.Dir)...)
	folders := []string{dir}
	for depth := range maxDepth {
		parent := filepath.Dir(dir)
		if isSetFolder(filepath.Base(dir)) || depth == 0 && isSetFolder(filepath.Base(parent)) {
			folders = append(folders, parent)
		}
		folders = append(folders, filepath.Join(parent, "annotations"))
		dir = parent
	}
	isPhoto := map[string]bool{} // a file for one photo is no COCO file
	for _, photo := range photos {
		isPhoto[fileio.Stem(photo)] = true
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		entries, _ := fileio.ReadDir(folder) // most are not there
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			if fold(filepath.Ext(name)) == ".json" && !isPhoto[fileio.Stem(name)] && typeOf(entry, name).IsRegular() {
				names = append(names, name)
			}
		}
	}
	return names
}

// readIDs also reports whether the file has labels that people drew, and not only results.
func readIDs(ctx context.Context, name string, photos []string) (ids label.IDs, drawn bool, err error) {
	var t tree
	t.add(name, new(folder))
	root := filepath.Dir(filepath.Dir(fileio.CommonFolder(lists.Map(photos, filepath.Dir)...)))
	for _, photo := range photos {
		t.addBeneath(root, photo)
	}
	p, err := pair(ctx, &t, Options{})
	if err != nil {
		return ids, false, err
	}
	if p.unread != nil {
		return ids, false, p.unread[0]
	}
	i := slices.IndexFunc(p.batches, func(b *batch) bool { return b.layout == label.COCO })
	if i < 0 {
		return ids, false, fmt.Errorf("%s: is not a COCO file of these photos", name)
	}
	b := p.batches[i]
	ids = label.IDs{From: name, Images: map[string]label.ID{}, Categories: b.categories}
	claims := map[*file][]claim{}
	for _, c := range b.claims {
		claims[c.photo] = append(claims[c.photo], c)
		drawn = drawn || !c.record.MayBeResult()
	}
	err = b.err
	for _, photo := range p.photos {
		kept, ambiguous := new(draft).settle(claims[photo])
		err = cmp.Or(err, ambiguous)
		if kept != nil {
			ids.Images[photo.path] = kept[0].record.ID
		}
	}
	for _, photo := range photos {
		if err == nil && ids.Images[photo] == nil {
			err = fmt.Errorf("%s: has no id for %s", name, photo)
		}
	}
	return ids, drawn, err
}
