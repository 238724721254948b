package terms

import (
	"context"
	"fmt"
	"path"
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
	items    []dataset.Item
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
	objects []ops.Mask // at the working size
}

func newData(ctx context.Context, c Config) (*data, error) {
	d := &data{context: &lang.Program{Uses: c.Uses, Bands: c.Train.ExtraBands()}}
	originals, items := c.Train.WholeAlbum(c.Input)
	n, bytes := len(items), originals.Bytes()
	versions := versionsOf(items, bytes)
	d.items, d.albums, d.examples = items, []*stream.Album{originals}, make([]example, n*versions)
	photos, cells := make([]stream.Photo, len(d.examples)), make([]fit.Photo, len(d.examples))
	err := parallel.For(ctx, len(d.examples), func(_, i int) error {
		s := example{item: i % n, frame: originals.Frame(i % n)}
		place := func(m ops.Mask) ops.Mask { return m.Resize(s.frame.W, s.frame.H) }
		if i >= n {
			a := newAlteration(evolve.Stream(c.Seed, 0, i), s.frame, i/n%2 == 1)
			photos[i], place = a.photo(originals.Photo(s.item)), a.mask
		}
		for _, o := range d.items[s.item].Objects {
			s.objects = append(s.objects, place(o.Mask))
		}
		ignore := d.items[s.item].Ignore
		if len(ignore.Runs) > 0 {
			ignore = place(ignore.Complement()).Complement() // resizing keeps what is thin, as a stroke is
		}
		s.target = focus.NewTarget(place(d.items[s.item].Mask), ignore, s.frame)
		d.examples[i], cells[i] = s, s.cells(c.Aim)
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

// folds returns each item's fold. Neighbours by name stay together, since they
// are often views of one scene, and each folder is spread over all folds.
func (d *data) folds(k int) []int {
	groups := map[string][]int{}
	var order []string
	for i, item := range d.items {
		key := fmt.Sprint(item.HasTarget(), path.Dir(item.Name))
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], i)
	}
	folds, dealt := make([]int, len(d.items)), 0
	for _, key := range order {
		for place, i := range groups[key] {
			folds[i] = (dealt + place*min(k, len(groups[key]))/len(groups[key])) % k
		}
		dealt += len(groups[key])
	}
	return folds
}

// evaluate computes terms on some versions of the items, or on all.
func (d *data) evaluate(ctx context.Context, terms []term, versions []int, visit func(example, term int, cells []float32)) error {
	exprs := lists.Map(terms, func(t term) *lang.Node { return t.Node })
	roots, err := plan.NewLowerer().LowerAll(d.context, exprs)
	for k := 0; k < len(d.albums) && err == nil; k++ {
		if versions == nil || slices.Contains(versions, k) {
			err = d.albums[k].Run(ctx, roots, func(_, photo, root int, v plan.Value) { visit(k*len(d.items)+photo, root, v.Pix) })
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
	err := d.evaluate(ctx, terms, nil, func(example, i int, cells []float32) { copy(d.problem.Photos[example].Of(features[i].values), cells) })
	if err != nil {
		return nil, err
	}
	return features, parallel.For(ctx, len(features), func(_, i int) error {
		var varies bool
		if features[i].scale, varies = d.problem.Standardise(features[i].values); !varies {
			features[i].values = nil
		}
		return nil
	})
}
