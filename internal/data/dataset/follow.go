package dataset

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/label"
)

// followProject lists the photos that a data.yaml names, wherever they lie, and their labels.
// It leaves s.project nil if the file's paths lead nowhere, as when the set has been moved.
func (s *scan) followProject(ctx context.Context, name string) error {
	p, err := readProject(&file{folder: new(folder), path: name, name: filepath.Base(name)})
	if err != nil {
		return err
	}
	base := p.base()
	if base == "" && p.Path != "" && p.Train != nil {
		return fmt.Errorf("%s: its photos, %s, are not there", name, path.Join(p.Path, p.Train[0]))
	}
	if base == "" {
		return nil
	}
	places, err := p.places(base)
	if err != nil {
		return err
	}
	root := fileio.CommonFolder(append(places, base)...)
	for _, place := range outermost(places) {
		if err := s.tree.addPlace(ctx, root, place); err != nil {
			return err
		}
	}
	isLabel := func(f *file) bool { return label.IsName(f.base) && !slices.Contains(places, f.path) }
	if !s.tree.hasPictures() || !slices.ContainsFunc(s.tree.files, isLabel) { // it is not laid out as YOLO expects
		root = fileio.Absolute(base)
		s.tree = tree{}
		if err := s.tree.walk(ctx, base, new(folder), nil); err != nil {
			return err
		}
	}
	fromRoot := func(entry string) string {
		if place := locate(base, entry); place != "" {
			return path.Join(stepsDown(root, fileio.Absolute(place))...)
		}
		return entry
	}
	p.Path = ""
	p.Train = lists.Map(p.Train, fromRoot)
	p.Val = lists.Map(p.Val, fromRoot)
	p.Test = lists.Map(p.Test, fromRoot)
	s.project = p
	s.opts.Layout = label.YOLO
	return nil
}

// base returns the folder from which the project's entries lead to its photos, or "".
// Ultralytics has taken its path from the current folder, and from one named datasets.
func (p *project) base() string {
	home := filepath.Dir(p.from.path)
	bases := []string{home, filepath.Join(home, "..")}
	if p.Path != "" {
		bases = []string{p.Path, home}
	}
	if p.Path != "" && !filepath.IsAbs(p.Path) {
		from := func(folder string) string { return filepath.Join(home, folder, p.Path) }
		bases = []string{from("."), from(".."), from("datasets"), from("../datasets"), p.Path, home}
	}
	entries := slices.Concat(p.Train, p.Val, p.Test)
	for _, base := range bases {
		if len(entries) > 0 && locate(base, entries[0]) != "" {
			return base
		}
	}
	return ""
}

// locate returns where an entry leads from base, or "" if nothing is there.
// Roboflow writes ../train for a folder beside the file.
func locate(base, entry string) string {
	entry = strings.ReplaceAll(entry, `\`, "/")
	ways := []string{filepath.Join(base, strings.TrimPrefix(entry, "../")), filepath.Join(base, entry)}
	if filepath.IsAbs(entry) {
		ways = []string{filepath.Clean(entry)}
	}
	if i := slices.IndexFunc(ways, fileio.Exists); i >= 0 {
		return ways[i]
	}
	return ""
}

// places returns the project's lists of photos, its folders of photos, and their folders of labels.
func (p *project) places(base string) ([]string, error) {
	found := map[string]bool{}
	for _, entry := range slices.Concat(p.Train, p.Val, p.Test) {
		place := locate(base, entry)
		info, err := fileio.Stat(place)
		if err != nil {
			continue // assignSplits warns of it
		}
		found[place] = true
		if info.IsDir() {
			found[labelFolder(place)] = true
			continue
		}
		lines, err := label.ReadList(place)
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			for _, from := range []string{filepath.Dir(place), base} {
				if photo := locate(from, line); photo != "" {
					found[filepath.Dir(photo)] = true
					found[labelFolder(filepath.Dir(photo))] = true
					break
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// labelFolder applies YOLO's rule: the last folder named images becomes labels. With none, labels lie beside photos.
func labelFolder(photos string) string {
	parts := strings.Split(photos, string(filepath.Separator))
	for i, part := range slices.Backward(parts) {
		if part != "images" {
			continue
		}
		parts[i] = "labels"
		if labels := strings.Join(parts, string(filepath.Separator)); fileio.Exists(labels) {
			return labels
		}
		break
	}
	return photos
}

// outermost returns the places that lie in no other.
func outermost(places []string) (outer []string) {
	taken := map[string]bool{}
	byLength := func(a, b string) int { return len(fileio.Absolute(a)) - len(fileio.Absolute(b)) }
	for _, place := range slices.SortedStableFunc(slices.Values(places), byLength) {
		at := fileio.Absolute(place)
		for !taken[at] && at != filepath.Dir(at) {
			at = filepath.Dir(at)
		}
		if !taken[at] {
			taken[fileio.Absolute(place)] = true
			outer = append(outer, place)
		}
	}
	return outer
}
