package dataset

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"dorsal/internal/base/parallel"
	"dorsal/internal/data/label"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

const (
	noLabel      = "a photo with no label"
	noPhoto      = "a label with no photo"
	illustration = "a README's illustration"
)

// A draft is a reading with all its labels drawn, before classes and splits are chosen.
type draft struct {
	layout  string
	entries []entry
	strays  []Stray
	notes   notes
	painted bool // some entries have their labels from the workbench
}

// An entry is an item in the making.
type entry struct {
	Item
	photo  *file
	claims []claim
	header imagefile.Header
	masks  []maskLabel // until they become parts
	parts  []part
	notes  notes
}

// A part is an object that may or may not be chosen as a target.
type part struct {
	Object
	alias string // another name that picks it
	kind  label.Kind
}

func (s *scan) load(ctx context.Context, r *reading) (*draft, error) {
	d := &draft{layout: r.layout, strays: slices.Clone(s.orphans[r.layout])}
	for _, b := range r.batches {
		if b.err != nil {
			return nil, b.err
		}
		d.notes.add(b.selector, b.warning)
	}
	isNegative := negatives(r)
	for _, photo := range s.photos {
		if r.claims[photo] == nil && !isNegative(photo) {
			d.strays = append(d.strays, Stray{photo.name, noLabel})
			continue
		}
		claims, err := d.settle(r.claims[photo])
		if err != nil {
			return nil, err
		}
		e := entry{Item: OfFile(photo.name, photo.path), photo: photo, claims: claims}
		e.Split = photo.split
		if claims != nil {
			e.Split = claims[0].split
		}
		d.entries = append(d.entries, e)
	}
	err := parallel.For(ctx, len(d.entries), func(_, i int) error { return d.entries[i].read(r.layout, s.opts) })
	if err != nil {
		return nil, err
	}
	d.interpretMasks(s.opts)
	return d, nil
}

// negatives returns whether a photo with no label has no target. That is so in a folder named
// like good, and in YOLO, except in a split with no labels at all or in a folder of plots.
func negatives(r *reading) func(*file) bool {
	folders := map[*folder]bool{}
	splits := map[string]bool{"": true}
	for photo := range r.claims {
		folders[photo.folder] = true
		splits[photo.split] = true
	}
	return func(photo *file) bool {
		if r.layout != label.Fixations && isNegativeFolder(photo.folder) {
			return true
		}
		return r.layout == label.YOLO && (folders[photo.folder] || photo.role == photoRole && splits[photo.split])
	}
}

// settle returns those of the claims to one photo that count.
func (d *draft) settle(claims []claim) (kept []claim, err error) {
	if len(claims) < 2 {
		return claims, nil
	}
	order := append(splits(), "")
	best := slices.MinFunc(claims, func(a, b claim) int {
		return cmp.Or(slices.Index(order, a.split)-slices.Index(order, b.split), b.rank-a.rank)
	})
	for _, c := range claims {
		switch {
		case d.layout == label.Fixations && c.label != best.label:
			kept = append(kept, c)
		case c.split != best.split:
			d.notes.add(c.photo.name, inBoth(best.split, c.split))
		case c.rank < best.rank && c.label == best.label:
			d.strays = append(d.strays, Stray{c.record.Photo + " in " + c.label.name, noPhoto})
		case c.rank < best.rank:
			d.strays = append(d.strays, Stray{c.label.name, noPhoto})
		case c.rank < ownName && !c.namesAlike(best):
			return nil, fmt.Errorf("%s: both %s in %s and %s in %s could be its labels",
				c.photo.path, best.record.Photo, best.label.name, c.record.Photo, c.label.name)
		default:
			kept = append(kept, c)
		}
	}
	return kept, nil
}

// namesAlike reports whether two records are of one file, and give the same path.
func (c claim) namesAlike(other claim) bool {
	return c.label == other.label && slices.Equal(segments(c.record.Photo), segments(other.record.Photo))
}

func (e *entry) read(layout string, opts Options) (err error) {
	if e.header, err = imagefile.ReadHeader(e.Path); err != nil {
		return err
	}
	for _, c := range e.claims {
		switch {
		case c.record != nil:
			err = e.addRecord(c)
		case layout == Masks:
			err = e.addMask(c.label, opts)
		default:
			err = e.addFixationMap(c.label)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// frame returns the size of the picture that a label was drawn on, and how to
// set it upright. It tells by the recorded size, which is zero if there is none.
func (e *entry) frame(from *file, recorded image.Point) (image.Point, imagefile.Orientation, error) {
	upright := e.header.Size()
	stored := e.header.Stored
	if recorded == stored && stored != upright {
		return stored, e.header.Orientation, nil
	}
	if recorded != upright && recorded != (image.Point{}) {
		return recorded, 0, fmt.Errorf("%s: is for a picture of %d × %d, but %s is %d × %d; "+
			"label the photo as it is, or scale both alike",
			from.path, recorded.X, recorded.Y, e.Name, upright.X, upright.Y)
	}
	if e.header.Orientation != imagefile.Upright && (recorded != upright || stored == upright) {
		e.notes.add(e.Name, "is turned by its orientation tag, "+
			"and no recorded size tells whether it was labelled before or after; after is assumed")
	}
	return upright, imagefile.Upright, nil
}

// item returns the entry with the parts that are chosen. A target wins over a region to ignore.
func (e entry) item(c choice) Item {
	it := e.Item
	var targets, ignored []ops.Mask
	for i, p := range e.parts {
		switch c.kindOf(&e.parts[i]) {
		case label.Object:
			it.Objects = append(it.Objects, p.Object)
			targets = append(targets, p.Mask)
		case label.Void:
			ignored = append(ignored, p.Mask)
		}
	}
	size := e.header.Size()
	switch len(targets) {
	case 0:
		it.Mask = pointMask(size, it.Points)
	case 1:
		it.Mask = targets[0]
	default:
		it.Mask = ops.Union(size, targets...)
	}
	if rest := ops.Union(size, ignored...).Subtract(it.Mask); rest.Runs != nil {
		it.Ignore = rest
	}
	return it
}

func pointMask(size image.Point, points []image.Point) ops.Mask {
	var runs []ops.Run
	for _, p := range points {
		runs = append(runs, ops.Run{Y: int32(p.Y), X0: int32(p.X), X1: int32(p.X + 1)})
	}
	return ops.Merge(size, runs)
}
