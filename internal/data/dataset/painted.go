package dataset

import (
	"context"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"slices"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
	"dorsal/internal/data/label"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// The folders of the workbench. Neither is searched for photos, or for the labels of other tools.
const (
	PaintedFolder = "dorsal-labels" // beside the photos, with a LabelMe file for each that has been painted on
	ResultsFolder = "dorsal-results"
)

// Workbench is the layout of a set that has no labels but paintings.
const Workbench = "workbench"

// A Painting is the labels of one photo, as the workbench keeps them. Any pixel that it leaves out is ignored.
type Painting struct {
	Objects    []Object
	Background ops.Mask // of the photo's size, even if it is empty
}

// BlankPainting returns that of a photo on which nothing is painted.
func BlankPainting(size image.Point) Painting { return Painting{Background: ops.Union(size)} }

// PaintingOf returns an item's labels.
func PaintingOf(it Item) Painting {
	return Painting{it.Objects, it.Mask.Complement().Subtract(it.Ignore)}
}

// IsBlank reports whether nothing is painted.
func (p Painting) IsBlank() bool { return len(p.Objects) == 0 && len(p.Background.Runs) == 0 }

// Targets returns the pixels of all the objects.
func (p Painting) Targets() ops.Mask {
	return ops.Union(p.Background.Size(), lists.Map(p.Objects, func(o Object) ops.Mask { return o.Mask })...)
}

// Unpainted returns the pixels that are neither target nor background.
func (p Painting) Unpainted() ops.Mask { return p.Targets().Complement().Subtract(p.Background) }

// On returns an item with the painting for its labels.
func (p Painting) On(it Item) Item {
	it.Objects = p.Objects
	it.Mask = p.Targets()
	it.Ignore = ops.Mask{}
	if unpainted := p.Unpainted(); len(unpainted.Runs) > 0 {
		it.Ignore = unpainted
	}
	return it
}

// PaintingPath returns the file for the painting of a photo.
func PaintingPath(photo string) string {
	return filepath.Join(filepath.Dir(photo), PaintedFolder, filepath.Base(photo)+".json")
}

// Write writes the painting as the file at the photo's [PaintingPath] holds it.
func (p Painting) Write(w io.Writer, photo string) error {
	drawing := label.Drawing{Photo: "../" + filepath.Base(photo), Size: p.Background.Size()}
	if len(p.Unpainted().Runs) > 0 {
		drawing.Background = &p.Background
	}
	for _, o := range p.Objects {
		drawing.Objects = append(drawing.Objects, label.Drawn{Class: o.Class, Mask: o.Mask})
	}
	return drawing.WriteLabelMe(w)
}

// ReadPainting reads the file at the [PaintingPath] of a photo.
func ReadPainting(photo Item) (Painting, error) {
	e := entry{Item: Item{Name: photo.Name, Path: photo.Path}}
	err := e.readPainting()
	return PaintingOf(e.item(choice{})), err
}

func (e *entry) readPainting() (err error) {
	from := &file{path: PaintingPath(e.Path), name: filepath.ToSlash(PaintingPath(e.Name))}
	contents, err := label.Read(from.path)
	if err != nil {
		return err
	}
	if contents.Format != label.LabelMe {
		return fmt.Errorf("%s: is not in LabelMe's format, as the files of %s are", from.path, PaintedFolder)
	}
	e.header, err = imagefile.ReadHeader(e.Path)
	if err != nil {
		return err
	}
	return e.addRecord(claim{label: from, record: &contents.Records[0]})
}

// isOnlyPainted reports whether the set has paintings, and neither has nor was said to have any other labels.
func (s *scan) isOnlyPainted() bool {
	return len(s.batches) == 0 && s.opts.Labels == "" && s.opts.Layout == "" && s.paintedPhotos() != nil
}

func (s *scan) paintedPhotos() []*file {
	return keep(s.photos, func(f *file) bool { return s.tree.painted && fileio.Exists(PaintingPath(f.path)) })
}

// unlabelled returns the draft in which no photo has a label.
func (s *scan) unlabelled() *draft {
	return &draft{layout: Workbench, strays: lists.Map(s.photos, func(f *file) Stray { return Stray{f.name, noLabel} })}
}

// addPaintings gives each photo that has a painting those labels, in the place of any others.
func (s *scan) addPaintings(ctx context.Context, d *draft) error {
	painted := lists.Map(s.paintedPhotos(), func(photo *file) entry {
		e := entry{Item: OfFile(photo.name, photo.path), photo: photo}
		e.Split = photo.split
		return e
	})
	err := parallel.For(ctx, len(painted), func(_, i int) error { return painted[i].readPainting() })
	if err != nil || len(painted) == 0 {
		return err
	}
	d.adoptClasses(painted)
	d.painted = true
	places := map[*file]int{}
	for i, e := range d.entries {
		places[e.photo] = i
	}
	added := map[Stray]bool{}
	for _, e := range painted {
		if i, isLabelled := places[e.photo]; isLabelled {
			e.Split = d.entries[i].Split
			d.entries[i] = e
			d.notes.add(e.Name, "was painted on in the workbench, and that takes the place of its other labels")
		} else {
			d.entries = append(d.entries, e)
			added[Stray{e.Name, noLabel}] = true
		}
	}
	d.strays = slices.DeleteFunc(d.strays, func(stray Stray) bool { return added[stray] })
	slices.SortStableFunc(d.entries, func(a, b entry) int { return byName(a.photo, b.photo) })
	return nil
}

// adoptClasses makes a painted class one with the draft's class of that name, which may have a number or no name.
func (d *draft) adoptClasses(painted []entry) {
	known := map[string]Object{}
	for p := range d.parts() {
		known[p.ClassName()] = p.Object
	}
	for p := range (&draft{entries: painted}).parts() {
		like, isKnown := known[p.Class]
		switch {
		case isKnown && like.Class == "":
			p.Class = ""
		case isKnown:
			p.Number = like.Number
		}
	}
}

// ClassName returns the object's class, or what programs call that of labels which have none.
func (o Object) ClassName() string {
	if o.Class == "" {
		return label.DefaultClass
	}
	return o.Class
}
