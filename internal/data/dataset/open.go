package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/internal/data/label"
)

// Options settle what a folder leaves open. Messages call them --images, --labels, --layout, --class and --split.
type Options struct {
	// Images and Labels are a path from the set's folder, or else from the
	// current folder, or else a name or a pattern to look for at any depth.
	Images, Labels string

	Layout  string   // the labels' format, one of [Layouts]
	Classes []string // the classes that are targets, by name or number; all if empty
	Split   string   // Train, Val or Test, for only that part of a set with its own split
}

// Masks is the layout whose labels are mask images.
const Masks = "masks"

// Layouts returns the names of the label formats.
func Layouts() []string {
	return []string{label.COCO, label.LabelMe, label.VIA, label.VOC, label.CSV, label.YOLO, Masks, label.Fixations}
}

// A survey is what a set's folder holds.
type survey struct {
	*pairing
	name    string
	opts    Options
	tree    tree
	project *file // the data.yaml that was given, if any
}

// Open reads the set at path, which is a folder, a label file or a data.yaml.
// It may be empty if the options name both the photos and the labels.
// Open checks every label against its photo's header, and decodes no photo.
func Open(ctx context.Context, path string, opts Options) (*Set, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	s := &survey{name: cmp.Or(path, opts.Images), opts: opts}
	if err := s.list(ctx, path); err != nil {
		return nil, err
	}
	var err error
	if s.pairing, err = pair(ctx, &s.tree, s.opts); err != nil {
		return nil, err
	}
	fileio.Protect(s.foundFiles()...)
	d, err := s.loadAgreed(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.applyProject(d); err != nil {
		return nil, err
	}
	return s.finish(d)
}

func (opts Options) check() error {
	if opts.Layout != "" && !slices.Contains(Layouts(), opts.Layout) {
		return fmt.Errorf("--layout %s: must be %s", opts.Layout, text.List(Layouts(), "or"))
	}
	if opts.Split != "" && !slices.Contains(splits(), opts.Split) {
		return fmt.Errorf("--split %s: must be %s", opts.Split, text.List(splits(), "or"))
	}
	return nil
}

// list fills the tree, and marks the files that the flags stand for.
func (s *survey) list(ctx context.Context, path string) error {
	root, err := s.walkRoot(ctx, path)
	if err != nil {
		return err
	}
	var photos, labels []*file
	if s.opts.Images != "" {
		if photos, err = s.tree.choose(ctx, root, "--images", s.opts.Images); err != nil {
			return err
		}
	}
	if s.opts.Labels != "" {
		if labels, err = s.tree.choose(ctx, root, "--labels", s.opts.Labels); err != nil {
			return err
		}
	}
	if len(labels) == 1 && label.IsProjectName(labels[0].base) {
		s.project, labels, s.opts.Labels, s.opts.Layout = labels[0], nil, "", label.YOLO
	}
	for _, f := range photos {
		f.givenAsPhoto = true
	}
	for _, f := range labels {
		f.givenAsLabel = true
	}
	slices.SortFunc(s.tree.files, byName)
	return nil
}

// walkRoot finds the set's folder and lists it. That of a label file is the
// file's own, or the one above if that has no pictures, as in annotations/train.json.
func (s *survey) walkRoot(ctx context.Context, path string) (root string, err error) {
	if path == "" {
		if s.opts.Images == "" || s.opts.Labels == "" {
			return "", errors.New("no dataset given: name its folder, or both --images and --labels")
		}
		return "", nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", fileio.Error(path, err)
	case info.IsDir():
		return path, s.tree.walk(ctx, path, new(folder), nil)
	case !info.Mode().IsRegular() || !label.IsName(path) && !label.IsProjectName(path):
		return "", fmt.Errorf("%s: is not a dataset; give a folder, or a .json, .csv or .yaml file of labels", path)
	case s.opts.Labels != "":
		return "", fmt.Errorf("%s: is a file of labels, and --labels names others; give only one", path)
	}
	if s.opts.Labels, err = filepath.Abs(path); err != nil {
		return "", err
	}
	root = filepath.Dir(path)
	if s.opts.Images != "" {
		return root, nil
	}
	if err := s.tree.walk(ctx, root, new(folder), nil); err != nil || s.tree.hasPictures() {
		return root, err
	}
	if folderRole(fold(filepath.Base(filepath.Dir(s.opts.Labels)))) != maskRole {
		return root, nil
	}
	root, s.tree = filepath.Join(root, ".."), tree{}
	return root, s.tree.walk(ctx, root, new(folder), nil)
}

// isInSet tells a photo from a picture that merely lies in the set's folder, such as an earlier contact sheet.
func (s *survey) isInSet(photo *file) bool { return photo.role == photoRole || photo.givenAsPhoto }

func (s *survey) finish(d *draft) (*Set, error) {
	wanted, err := d.chooseClasses(s.opts.Classes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	set, remarks := &Set{Name: s.name, Layout: d.layout, Strays: d.strays}, slices.Concat(s.notes, d.notes)
	for _, e := range d.entries {
		set.Items, remarks = append(set.Items, e.item(wanted)), append(remarks, e.notes...)
		remarks.add(e.Name, e.leftOut(wanted != nil))
	}
	if set.HasSplit() {
		for _, it := range set.Part("").Items {
			remarks.add(it.Name, "is in none of the set's splits")
		}
	}
	set.Warnings, set.Files = remarks.lines(), s.foundFiles()
	slices.SortStableFunc(set.Strays, func(a, b Stray) int { return compareNames(a.Name, b.Name) })
	if s.opts.Split == "" {
		return set, nil
	}
	if !set.has(s.opts.Split) {
		return nil, fmt.Errorf("%s: --split %s: the set puts no photo in that split", s.name, s.opts.Split)
	}
	return set.Part(s.opts.Split), nil
}

// foundFiles returns the path of every photo and label, those left out too.
func (s *survey) foundFiles() (paths []string) {
	for _, photo := range s.photos {
		if s.isInSet(photo) {
			paths = append(paths, photo.path)
		}
	}
	for _, b := range s.batches {
		for _, c := range b.claims {
			paths = append(paths, c.photo.path, c.label.path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
