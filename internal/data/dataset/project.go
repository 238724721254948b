package dataset

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"dorsal/internal/base/text"
	"dorsal/internal/data/label"
)

const maxListSize = 256 << 20

// applyProject names the classes and marks the splits, from the files that are about the whole set.
func (s *survey) applyProject(d *draft) error {
	if d.layout == label.YOLO {
		project, from, err := s.readProject()
		if err != nil {
			return err
		}
		d.nameClasses(project.Names)
		if project.Train != nil {
			return s.assignSplits(d, from, [][]string{project.Train, project.Val, project.Test})
		}
	}
	if lists := s.splitLists(d.layout); lists != nil {
		return s.assignSplits(d, nil, lists)
	}
	return nil
}

// readProject reads the YAML file that was given, or else all that name classes, which must agree.
func (s *survey) readProject() (project label.Project, from *file, err error) {
	files := keep(s.tree.files, func(f *file) bool { return label.IsProjectName(f.base) && s.isAboutSet(f) })
	if s.project != nil {
		files = []*file{s.project}
	}
	for _, f := range files {
		other, err := label.ReadProject(f.path)
		switch {
		case err != nil:
			return project, nil, err
		case len(other.Names) == 0 && f != s.project:
		case from != nil && (!maps.Equal(project.Names, other.Names) || project.Train != nil && other.Train != nil && !slices.Equal(project.Train, other.Train)):
			return project, nil, fmt.Errorf("%s: %s and %s describe it differently; give the right one with --labels", s.name, from.name, f.name)
		case project.Train == nil:
			project, from = other, f
		}
	}
	return project, from, nil
}

func isSplitList(f *file) bool {
	return fold(path.Ext(f.base)) == ".txt" && splitOf(fold(stemOf(f.base))) != ""
}

// splitLists finds files such as train.txt, which lie together, and returns their names by split.
// Pascal VOC has one group of them for boxes and one for masks.
func (s *survey) splitLists(layout string) [][]string {
	groups := byFolder(s.tree.files, func(f *file) bool { return isSplitList(f) && s.isAboutSet(f) })
	if groups == nil {
		return nil
	}
	task := "main"
	if layout == Masks {
		task = "segmentation"
	}
	best := max(0, slices.IndexFunc(groups, func(g []*file) bool { return fold(path.Base(g[0].dir)) == task }))
	lists := make([][]string, len(splits()))
	for _, f := range groups[best] {
		i := slices.Index(splits(), splitOf(fold(stemOf(f.base))))
		lists[i] = append(lists[i], f.name)
	}
	return lists
}

// assignSplits takes for each split the folders of its photos, or files that list them.
func (s *survey) assignSplits(d *draft, from *file, places [][]string) error {
	assigned := map[*file]string{}
	for i, split := range splits() {
		for _, place := range places[i] {
			photos, err := s.photosAt(from, place)
			if err != nil {
				return err
			}
			if photos == nil && from != nil && split != Test {
				d.notes.add(from.name, fmt.Sprintf("its %s photos, %s, are not in the set's folder", split, place))
			}
			for _, photo := range photos {
				if first := assigned[photo]; first == "" {
					assigned[photo] = split
				} else if first != split {
					d.notes.add(photo.name, inBoth(first, split))
				}
			}
		}
	}
	for i, e := range d.entries {
		if split := assigned[e.photo]; split != "" {
			d.entries[i].Split = split
		}
	}
	return nil
}

func inBoth(first, second string) string {
	return fmt.Sprintf("is in both %s and %s, so it is left out of %[2]s", first, second)
}

// photosAt returns the photos in a folder or on a list. The path may be from
// another machine, so the longest end of it that is in the tree counts.
func (s *survey) photosAt(from *file, place string) (photos []*file, err error) {
	parts := slices.DeleteFunc(segments(place), func(part string) bool { return part == "." })
	home := ""
	if from != nil {
		home = fold(from.dir)
	}
	for ; len(parts) > 0 && photos == nil; parts = parts[1:] {
		for _, name := range []string{path.Join(home, path.Join(parts...)), path.Join(parts...)} {
			if i := slices.IndexFunc(s.tree.files, func(f *file) bool { return fold(f.name) == name }); i >= 0 {
				return s.photosListed(s.tree.files[i])
			}
			for _, photo := range s.photos {
				if strings.HasPrefix(fold(photo.name), name+"/") {
					photos = append(photos, photo)
				}
			}
		}
		if folderSplit(wordsOf(parts[0])) != "" { // without it the rest would be another split's folder
			break
		}
	}
	return photos, nil
}

func (s *survey) photosListed(list *file) (photos []*file, err error) {
	contents, err := text.ReadFile(list.path, maxListSize)
	if err != nil {
		return nil, err
	}
	from := &file{folder: new(folder), path: list.path, base: list.base}
	for _, line := range label.Lines(contents) {
		for _, name := range []string{line, strings.Fields(line)[0]} { // a mask's name may follow
			if found := s.written(from, name); found != nil {
				photo, err := closest(found, from, name)
				if err != nil {
					return nil, err
				}
				photos = append(photos, photo)
				break
			}
		}
	}
	return photos, nil
}
