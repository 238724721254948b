package dataset

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"dorsal/internal/base/parallel"
	"dorsal/internal/data/label"
	"dorsal/internal/data/region"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

const (
	noLabel = "a photo with no label"
	noPhoto = "a label with no photo"
)

// A draft is a reading with all its labels drawn, before classes and splits are chosen.
type draft struct {
	layout  string
	entries []entry
	strays  []Stray
	notes   notes
}

// An entry is an item in the making.
type entry struct {
	Item
	photo  *file
	header imagefile.Header
	parts  []part
	notes  notes
}

// A part is an object that may or may not be chosen as a target.
type part struct {
	Object
	number string // of its class
	alias  string // another name that picks it
	dim    bool   // a target only if asked for
}

func (s *survey) load(ctx context.Context, r *reading) (*draft, error) {
	d := &draft{layout: r.layout, strays: slices.Clone(s.orphans[r.layout])}
	for _, b := range r.batches {
		if b.err != nil {
			return nil, b.err
		}
		d.notes.add(b.selector, b.warning)
	}
	var claims [][]claim
	isNegative := negatives(r)
	for _, photo := range s.photos {
		if r.claims[photo] == nil && !isNegative(photo) {
			d.strays = append(d.strays, Stray{photo.name, noLabel})
			continue
		}
		kept, err := d.settle(r.claims[photo])
		if err != nil {
			return nil, err
		}
		e := entry{Item: Item{Name: photo.name, Path: photo.path, Split: photo.split}, photo: photo}
		if kept != nil {
			e.Split = kept[0].split
		}
		d.entries, claims = append(d.entries, e), append(claims, kept)
	}
	return d, parallel.For(ctx, len(claims), func(_, i int) error { return d.entries[i].read(r.layout, claims[i]) })
}

// negatives returns whether a photo with no label file has no target, as in YOLO.
// That does not extend to a split with no labels at all, or to a folder of plots.
func negatives(r *reading) func(*file) bool {
	folders, splits := map[*folder]bool{}, map[string]bool{"": true}
	for photo := range r.claims {
		folders[photo.folder], splits[photo.split] = true, true
	}
	return func(photo *file) bool {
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
		return cmp.Or(slices.Index(order, a.split)-slices.Index(order, b.split), b.sureness-a.sureness)
	})
	for _, c := range claims {
		switch {
		case d.layout == label.Fixations && c.label != best.label:
			kept = append(kept, c)
		case c.split != best.split:
			d.notes.add(c.photo.name, inBoth(best.split, c.split))
		case c.sureness < best.sureness && c.label == best.label:
			d.strays = append(d.strays, Stray{c.record.Photo + " in " + c.label.name, noPhoto})
		case c.sureness < best.sureness:
			d.strays = append(d.strays, Stray{c.label.name, noPhoto})
		case c.sureness < ownName && (c.label != best.label || !slices.Equal(segments(c.record.Photo), segments(best.record.Photo))):
			return nil, fmt.Errorf("%s: both %s in %s and %s in %s could be its labels", c.photo.path, best.record.Photo, best.label.name, c.record.Photo, c.label.name)
		default:
			kept = append(kept, c)
		}
	}
	return kept, nil
}

func (e *entry) read(layout string, claims []claim) (err error) {
	if e.header, err = imagefile.ReadHeader(e.Path); err != nil {
		return err
	}
	for _, c := range claims {
		switch {
		case c.record != nil:
			err = e.addRecord(c)
		case layout == Masks:
			err = e.addMask(c.label)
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
	upright, stored := e.header.Size(), e.header.Stored
	if recorded == stored && stored != upright {
		return stored, e.header.Orientation, nil
	}
	if recorded != upright && recorded != (image.Point{}) {
		return recorded, 0, fmt.Errorf("%s: is for a picture of %d × %d, but %s is %d × %d; label the photo as it is, or scale both alike",
			from.path, recorded.X, recorded.Y, e.Name, upright.X, upright.Y)
	}
	if e.header.Orientation != imagefile.Upright && (recorded != upright || stored == upright) {
		e.notes.add(e.Name, "is turned by its orientation tag, and no recorded size tells whether it was labelled before or after; after is assumed")
	}
	return upright, imagefile.Upright, nil
}

// item returns the entry with the parts that are wanted, or if that is nil with all but the dim ones.
func (e entry) item(wanted func(part) bool) Item {
	it := e.Item
	var runs []ops.Run
	for _, p := range e.parts {
		if wanted == nil && !p.dim || wanted != nil && wanted(p) {
			it.Objects, runs = append(it.Objects, p.Object), append(runs, p.Mask.Runs...)
		}
	}
	if len(it.Objects) == 1 {
		it.Mask = it.Objects[0].Mask
		return it
	}
	if runs == nil {
		for _, p := range it.Points {
			runs = append(runs, ops.Run{Y: int32(p.Y), X0: int32(p.X), X1: int32(p.X + 1)})
		}
	}
	it.Mask = region.Merge(e.header.Size(), runs)
	return it
}
