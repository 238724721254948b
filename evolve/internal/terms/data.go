package terms

import (
	"context"
	"image"
	"slices"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/evolve"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/parallel"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// data is the training photos, as the fitter and the engine see them.
type data struct {
	items    []dataset.Item  // those with a target first
	examples []example       // the items themselves, and then their altered copies
	albums   []*stream.Album // one for each version of the items
	problem  fit.Problem
	context  *lang.Program // that terms stand in
}

// An example is a training photo, or an altered copy of one.
type example struct {
	item    int
	frame   focus.Frame
	target  *focus.Target
	objects []ops.Mask      // at the working size
	counted image.Rectangle // the rest is a reflection, in which a thing may look like another
}

// newData gives each item so many versions, of which the first is the original.
func newData(
	ctx context.Context, c Config, items []dataset.Item, originals *stream.Album, versions int, allowed changes,
) (*data, error) {
	n := len(items)
	d := &data{
		items:    items,
		examples: make([]example, n*versions),
		albums:   []*stream.Album{originals},
		context:  &lang.Program{Uses: c.Uses, Bands: c.Train.ExtraBands()},
	}
	photos := make([]stream.Photo, len(d.examples))
	cells := make([]fit.Photo, len(d.examples))
	err := parallel.For(ctx, len(d.examples), func(_, i int) error {
		e := example{item: i % n, frame: originals.Frame(i % n)}
		e.counted = image.Rect(0, 0, e.frame.W, e.frame.H)
		place := func(m ops.Mask) ops.Mask { return m.Resize(e.frame.W, e.frame.H) }
		if version := i / n; version > 0 {
			own := allowed
			if version%2 == 0 {
				own &^= mirror
			}
			a := newAlteration(evolve.Stream(c.Seed, 0, i), e.frame, own)
			photos[i] = a.photo(originals.Photo(e.item))
			place = a.mask
			e.counted = a.upright()
		}
		e.label(items[e.item], place)
		d.examples[i] = e
		cells[i] = e.cells(c.Aim)
		return nil
	})
	for _, photo := range cells {
		d.problem.Add(photo.Background, photo.Objects)
	}
	for first := n; first < len(photos); first += n {
		d.albums = append(d.albums, originals.Sibling(photos[first:][:n]))
	}
	return d, err
}

// label gives the example an item's labels. place moves a mask to where the example shows it.
func (e *example) label(item dataset.Item, place func(ops.Mask) ops.Mask) {
	for _, o := range item.Objects {
		e.objects = append(e.objects, place(o.Mask))
	}
	ignore := item.Ignore
	if len(ignore.Runs) > 0 {
		ignore = place(ignore.Complement()).Complement() // resizing keeps what is thin, as a stroke is
	}
	e.target = focus.NewTarget(place(item.Mask), ignore, e.frame)
}

// releaseCopies gives the memory of the altered copies back to the budget.
func (d *data) releaseCopies() {
	for _, album := range d.albums[1:] {
		album.Release()
	}
}

// versionsOf returns how often each photo stands among the examples: once as it is, and
// else as altered copies. Copies keep a search from learning a few objects by heart.
func versionsOf(items []dataset.Item, bytes int64) int {
	const (
		enoughObjects = 135
		mostOfAPhoto  = 8 // objects of one photo are alike, so more tell little
		mostScenes    = 180
		mostVersions  = 16
		mostBytes     = 600 << 20
	)
	objects := 0
	for _, item := range items {
		objects += min(len(item.Objects), mostOfAPhoto)
	}
	if objects >= enoughObjects {
		return 1
	}
	return max(1, min(mostScenes/len(items), mostVersions, int(mostBytes/bytes)))
}

// screened returns which versions a generation screens its proposals on. They take turns, so
// that screening is cheap, and what passes it must then hold up on photos that it has not met.
func (d *data) screened(generation int) (versions []int) {
	const enough = 40 // examples
	count := min((enough+len(d.items)-1)/len(d.items), len(d.albums))
	for i := range count {
		versions = append(versions, ((generation-1)*count+i)%len(d.albums))
	}
	return versions
}

func (d *data) versionOf(example int) int { return example / len(d.items) }

// evaluate computes terms on some versions of the items, or on all.
func (d *data) evaluate(
	ctx context.Context, terms []term, versions []int, visit func(example, term int, cells []float32),
) error {
	exprs := lists.Map(terms, func(t term) *lang.Node { return t.Node })
	roots, err := plan.NewLowerer().LowerAll(d.context, exprs)
	for k := 0; k < len(d.albums) && err == nil; k++ {
		if versions == nil || slices.Contains(versions, k) {
			err = d.albums[k].Run(ctx, roots, func(_, photo, root int, v plan.Value) {
				visit(k*len(d.items)+photo, root, v.Pix)
			})
		}
	}
	return err
}

// A feature is a term's value on every cell, standardised.
type feature struct {
	term
	values []float32
	scale  fit.Scale
}

// features returns the terms in full. A constant one has no values.
func (d *data) features(ctx context.Context, terms []term) ([]*feature, error) {
	features := make([]*feature, len(terms))
	for i, t := range terms {
		features[i] = &feature{term: t, values: make([]float32, d.problem.Cells)}
	}
	err := d.evaluate(ctx, terms, nil, func(example, i int, cells []float32) {
		copy(d.problem.Photos[example].Of(features[i].values), cells)
	})
	if err != nil {
		return nil, err
	}
	return features, parallel.For(ctx, len(features), func(_, i int) error {
		var varies bool
		features[i].scale, varies = d.problem.Standardise(features[i].values)
		if !varies {
			features[i].values = nil
		}
		return nil
	})
}
