package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"dorsal/internal/data/label"
)

// A project is a data.yaml or a list of class names, and where it was found.
type project struct {
	label.Project
	from *file
}

func readProject(from *file) (*project, error) {
	contents, err := label.ReadProject(from.path)
	return &project{contents, from}, err
}

func (p *project) hasSplits() bool { return len(p.Train)+len(p.Val)+len(p.Test) > 0 }

func (p *project) contradicts(other *project) bool {
	otherPhotos := p.Path != other.Path || !slices.Equal(p.Train, other.Train)
	return !maps.Equal(p.Names, other.Names) || p.hasSplits() && other.hasSplits() && otherPhotos
}

// applyProject names the classes and marks the splits, from the files that are about the whole set.
func (s *scan) applyProject(d *draft) error {
	if d.layout != label.YOLO {
		return s.applyLists(d)
	}
	p, err := s.findProject()
	if err != nil {
		return err
	}
	d.nameClasses(p.Names)
	if p.hasSplits() {
		return s.applySplits(d, p)
	}
	if err := d.checkNoKeypoints(); err != nil {
		return err
	}
	return s.applyLists(d)
}

// findProject returns the project that was given, or else all that name classes, which must agree.
func (s *scan) findProject() (*project, error) {
	if s.project != nil {
		return s.project, nil
	}
	found := new(project)
	for _, f := range keep(s.tree.files, func(f *file) bool { return label.IsProjectName(f.base) && s.isAboutSet(f) }) {
		p, err := readProject(f)
		switch {
		case err != nil:
			return nil, err
		case len(p.Names) == 0:
		case found.from != nil && found.contradicts(p):
			return nil, fmt.Errorf("%s: %s and %s describe it differently; give the right one with --labels",
				s.name, found.from.name, f.name)
		case !found.hasSplits():
			found = p
		}
	}
	return found, nil
}

// checkNoKeypoints goes by the numbers, where no data.yaml says whether YOLO's long lines are polygons.
func (d *draft) checkNoKeypoints() error {
	var (
		marks []label.Mark
		first *file
	)
	for _, e := range d.entries {
		for _, c := range e.claims {
			if len(marks) == 0 {
				first = c.label
			}
			marks = append(marks, c.record.Marks...)
		}
	}
	if label.AreKeypoints(marks) {
		return fmt.Errorf("%s: %w; if its lines are polygons, give the set's data.yaml", first.path, label.ErrKeypoints)
	}
	return nil
}

// applySplits marks the photos that a project lists, and leaves out those of any neighbouring set.
func (s *scan) applySplits(d *draft, p *project) error {
	assigned := map[*file]string{}
	for i, entries := range [][]string{p.Train, p.Val, p.Test} {
		split := splits()[i]
		for _, place := range entries {
			photos, err := s.photosAt(p.from.dir, path.Join(p.Path, place))
			if err == nil && photos == nil {
				photos, err = s.photosAt(p.from.dir, place)
			}
			if err != nil {
				return err
			}
			if photos == nil && split != Test {
				d.notes.add(p.from.name, fmt.Sprintf("its %s photos, %s, are not in the set's folder", split, place))
			}
			d.assign(assigned, photos, split)
		}
	}
	isOtherSet := func(e entry) bool { return e.photo.key() != d.entries[0].photo.key() }
	if len(assigned) == 0 && slices.ContainsFunc(d.entries, isOtherSet) {
		return fmt.Errorf("%s: its paths lead to no photos, so it could describe any of the folders of %s; mend them",
			p.from.path, s.name)
	}
	d.setSplits(assigned)
	subject := commonSubject(assigned)
	d.entries = slices.DeleteFunc(d.entries, func(e entry) bool {
		outside := sharedStart(e.photo.subject, subject) < len(subject)
		if outside {
			d.strays = append(d.strays, Stray{e.Name, "not of the set that " + p.from.name + " describes"})
		}
		return outside
	})
	return nil
}

// commonSubject returns the words with which the folders of all the photos begin.
func commonSubject(photos map[*file]string) (words []string) {
	first := true
	for photo := range photos {
		if first {
			words = photo.subject
		}
		first = false
		words = words[:sharedStart(words, photo.subject)]
	}
	return words
}

// trainVal is Pascal VOC's list of the train and val photos together.
const trainVal = "trainval"

// listedSplit returns the split whose photos a file such as train.txt lists, or trainVal, or "".
func listedSplit(f *file) string {
	stem := fold(stemOf(f.base))
	switch {
	case fold(path.Ext(f.base)) != ".txt":
		return ""
	case strings.Join(wordsOf(stem), "") == trainVal:
		return trainVal
	}
	return splitOf(stem)
}

func isSplitList(f *file) bool { return listedSplit(f) != "" }

// applyLists marks the splits from files such as train.txt, which lie together.
// Pascal VOC has one group of them for boxes and one for masks.
func (s *scan) applyLists(d *draft) error {
	groups := byFolder(keep(s.tree.files, func(f *file) bool { return isSplitList(f) && s.isAboutSet(f) }))
	if groups == nil {
		return nil
	}
	task := "main"
	if d.layout == Masks {
		task = "segmentation"
	}
	best := max(0, slices.IndexFunc(groups, func(g []*file) bool { return fold(path.Base(g[0].dir)) == task }))
	listed := map[string][]*file{}
	for _, f := range groups[best] {
		photos, err := s.photosListed(f)
		if err != nil {
			return err
		}
		listed[listedSplit(f)] = append(listed[listedSplit(f)], photos...)
	}
	// What trainval has beyond one of its two parts is the other.
	for _, parts := range [][2]string{{Train, Val}, {Val, Train}} {
		if listed[parts[0]] != nil {
			continue
		}
		taken := map[*file]bool{}
		for _, photo := range listed[parts[1]] {
			taken[photo] = true
		}
		listed[parts[0]] = keep(listed[trainVal], func(photo *file) bool { return !taken[photo] })
	}
	assigned := map[*file]string{}
	for _, split := range splits() {
		d.assign(assigned, listed[split], split)
	}
	d.setSplits(assigned)
	return nil
}

// assign puts photos in a split, unless they are in one already.
func (d *draft) assign(assigned map[*file]string, photos []*file, split string) {
	for _, photo := range photos {
		if first := assigned[photo]; first == "" {
			assigned[photo] = split
		} else if first != split {
			d.notes.add(photo.name, inBoth(first, split))
		}
	}
}

func (d *draft) setSplits(assigned map[*file]string) {
	for i, e := range d.entries {
		d.entries[i].Split = cmp.Or(assigned[e.photo], e.Split)
	}
}

func inBoth(first, second string) string {
	return fmt.Sprintf("is in both %s and %s, so it is left out of %[2]s", first, second)
}

// photosAt returns the photos in a folder or on a list. The path may be from
// another machine, so the longest end of it that is in the tree counts.
func (s *scan) photosAt(home, place string) (photos []*file, err error) {
	parts := slices.DeleteFunc(segments(place), func(part string) bool { return part == "." })
	for ; len(parts) > 0 && photos == nil; parts = parts[1:] {
		for _, name := range []string{path.Join(fold(home), path.Join(parts...)), path.Join(parts...)} {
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

func (s *scan) photosListed(list *file) (photos []*file, err error) {
	lines, err := label.ReadList(list.path)
	if err != nil {
		return nil, err
	}
	from := &file{folder: new(folder), path: list.path, base: list.base}
	for _, line := range lines {
		if strings.HasPrefix(line, "# ") {
			continue
		}
		for _, name := range slices.Concat([]string{line}, firstField(line)) { // a mask's name may follow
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

// firstField returns a line's first word, if it has one.
func firstField(line string) []string {
	words := strings.Fields(line)
	return words[:min(len(words), 1)]
}
