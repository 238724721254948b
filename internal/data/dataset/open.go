package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/internal/data/label"
)

// Options settle what a folder leaves open. Messages call each by its flag, such as --images or --class.
type Options struct {
	// Images and Labels are a path from the set's folder, or else from the current folder, or else
	// a name or a pattern to look for at any depth. Two patterns pair files by what their stars match.
	Images, Labels string

	Layout  string   // the labels' format, one of [Layouts]
	Classes []string // the classes that are targets, by name or number; all if empty
	Ignore  []string // the classes that are neither target nor ground
	Values  string   // what the numbers of masks stand for: ObjectValues, ClassValues, or empty to let the files tell
	Target  string   // Dark if masks show their targets dark on light; else Light or empty
	Split   string   // Train, Val or Test, for only that part of a set with its own split
}

// Masks is the layout whose labels are mask images.
const Masks = "masks"

// The choices of [Options.Values] and [Options.Target].
const (
	ObjectValues = "objects"
	ClassValues  = "classes"

	Light = "light"
	Dark  = "dark"
)

// Layouts returns the names of the label formats, the most informative first.
func Layouts() []string {
	return []string{
		label.COCO, label.CVAT, label.LabelStudio, label.LabelMe, label.VIA,
		label.VOC, label.CSV, label.YOLO, Masks, label.Fixations,
	}
}

func (opts Options) check() error {
	oneOf := func(flag, value string, choices ...string) error {
		if value == "" || slices.Contains(choices, value) {
			return nil
		}
		return fmt.Errorf("%s %s: must be %s", flag, value, text.List(choices, "or"))
	}
	return cmp.Or(
		oneOf("--layout", opts.Layout, Layouts()...),
		oneOf("--values", opts.Values, ObjectValues, ClassValues),
		oneOf("--target", opts.Target, Light, Dark),
		oneOf("--split", opts.Split, splits()...),
	)
}

// A scan is what a set's folder holds.
type scan struct {
	*pairing
	name          string
	opts          Options
	tree          tree
	project       *project // the data.yaml that was given, if any
	illustrations []Stray
}

// Open reads the set at path, which is a folder, a label file or a data.yaml.
// It may be empty if the options name both the photos and the labels.
// Open checks every label against its photo's header, and decodes no photo.
// It marks the photos and labels as inputs, which no output may replace.
func Open(ctx context.Context, path string, opts Options) (*Set, error) {
	s, err := newScan(ctx, path, opts)
	if err != nil {
		return nil, err
	}
	d, err := s.loadOthers(ctx)
	if err != nil && s.isOnlyPainted() {
		d, err = s.unlabelled(), nil
	}
	if err == nil {
		err = s.addPaintings(ctx, d)
	}
	if err != nil {
		return nil, err
	}
	return s.finish(d)
}

func newScan(ctx context.Context, path string, opts Options) (*scan, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	s := &scan{name: cmp.Or(path, opts.Images), opts: opts}
	if err := s.list(ctx, path); err != nil {
		return nil, err
	}
	var err error
	if s.pairing, err = pair(ctx, &s.tree, s.opts); err != nil {
		return nil, err
	}
	fileio.Protect(s.foundFiles()...)
	return s, nil
}

// loadOthers loads the labels of any tool but the workbench.
func (s *scan) loadOthers(ctx context.Context) (*draft, error) {
	d, err := s.loadAgreed(ctx)
	if err != nil {
		return nil, err
	}
	return d, s.applyProject(d)
}

// list fills the tree, and marks the files that the flags stand for.
func (s *scan) list(ctx context.Context, path string) error {
	root, err := s.walkRoot(ctx, path)
	if err != nil {
		return err
	}
	if s.opts.Images == "" {
		s.illustrations = s.tree.dropIllustrations()
	}
	labels, err := s.tree.choose(ctx, root, s.opts)
	if err != nil {
		return err
	}
	if len(labels) == 1 && label.IsProjectName(labels[0].base) {
		s.opts.Labels = ""
		s.opts.Layout = label.YOLO
		s.project, err = readProject(labels[0])
	}
	slices.SortFunc(s.tree.files, byName)
	return err
}

// walkRoot finds the set's folder and lists it. That of a label file is the
// file's own, or the one above if that has no pictures, as in annotations/train.json.
func (s *scan) walkRoot(ctx context.Context, path string) (root string, err error) {
	if path == "" {
		if s.opts.Images == "" || s.opts.Labels == "" {
			return "", errors.New("no dataset given: name its folder, or both --images and --labels")
		}
		return "", nil
	}
	info, err := fileio.Stat(path)
	switch {
	case err != nil:
		return "", fileio.Error(path, err)
	case info.IsDir():
		return path, s.tree.walk(ctx, path, new(folder), nil)
	case !info.Mode().IsRegular() || !label.IsName(path) && !label.IsProjectName(path):
		return "", fmt.Errorf("%s: is not a dataset; give a folder, or a .json, .xml, .csv or .yaml file of labels",
			path)
	case s.opts.Labels != "":
		return "", fmt.Errorf("%s: is a file of labels, and --labels names others; give only one", path)
	}
	root = filepath.Dir(path)
	if s.opts.Images == "" && label.IsProjectName(path) {
		if err := s.followProject(ctx, path); err != nil || s.project != nil {
			return root, err
		}
	}
	s.opts.Labels = fileio.Absolute(path)
	if s.opts.Images != "" {
		return root, nil
	}
	if err := s.tree.walk(ctx, root, new(folder), nil); err != nil || s.tree.hasPictures() {
		return root, err
	}
	if folderRole(fold(filepath.Base(fileio.Absolute(root)))) != maskRole {
		return root, nil
	}
	root = filepath.Join(root, "..")
	s.tree = tree{}
	return root, s.tree.walk(ctx, root, new(folder), nil)
}

// foundFiles returns the path of every photo and label, with the strays that lie among them.
// A picture that merely lies in the set's folder, such as an earlier contact sheet, is neither.
func (s *scan) foundFiles() (paths []string) {
	type kind struct {
		*folder
		extension string
	}
	kindOf := func(f *file) kind { return kind{f.folder, fold(filepath.Ext(f.base))} }
	found := map[kind]bool{}
	for _, b := range s.batches {
		for _, c := range b.claims {
			found[kindOf(c.photo)] = true
			found[kindOf(c.label)] = true
		}
	}
	for _, f := range s.tree.files {
		inNamedFolder := f.role == photoRole || f.role == maskRole || isNegativeFolder(f.folder)
		if found[kindOf(f)] || inNamedFolder || f.givenAsPhoto {
			paths = append(paths, f.path)
		}
	}
	return paths
}

func (s *scan) finish(d *draft) (*Set, error) {
	choice, err := d.chooseClasses(s.opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	set := &Set{Name: s.name, Layout: d.layout, Painted: d.painted, Strays: append(d.strays, s.illustrations...)}
	remarks := slices.Concat(s.notes, d.notes)
	for _, e := range d.entries {
		set.Items = append(set.Items, e.item(choice))
		remarks = append(remarks, e.notes...)
		remarks.add(e.Name, choice.remark(e))
	}
	if s.opts.Split == "" {
		remarks = append(remarks, set.checkSplit()...)
	}
	set.Warnings = remarks.lines()
	slices.SortStableFunc(set.Strays, func(a, b Stray) int { return compareNames(a.Name, b.Name) })
	if s.opts.Split == "" {
		return set, nil
	}
	if !set.has(s.opts.Split) {
		return nil, fmt.Errorf("%s: --split %s: the set puts no photo in that split", s.name, s.opts.Split)
	}
	return set.Part(s.opts.Split), nil
}

// checkSplit drops a split that leaves no target to learn from, as in sets made for anomaly detection.
func (s *Set) checkSplit() (remarks notes) {
	if !s.HasSplit() {
		return nil
	}
	if s.Part(Train).WithTarget() == 0 && s.WithTarget() > 0 {
		for i := range s.Items {
			s.Items[i].Split = ""
		}
		remarks.add(Train, "has no target to learn from, so the set's own split is not used; test with --holdout")
		return remarks
	}
	for _, it := range s.Part("").Items {
		remarks.add(it.Name, "is in none of the set's splits")
	}
	return remarks
}
