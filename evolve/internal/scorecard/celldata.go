package scorecard

import (
	"context"
	"image"

	"dorsal/eval/stream"
	"dorsal/evolve"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/parallel"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// cellData is a finder's training photos, as the fitter and the engine see them.
type cellData struct {
	examples
	items    []dataset.Item // those with a target first
	versions []version      // the items themselves, and then their altered copies
}

// A version is a training photo, or an altered copy of one.
type version struct {
	item    int
	frame   focus.Frame
	target  *focus.Target
	objects []ops.Mask      // at the working size
	counted image.Rectangle // the rest is a reflection, in which a thing may look like another
}

// newCellData gives each item so many versions, of which the first is the original.
func (c Config) newCellData(
	ctx context.Context, items []dataset.Item, originals *stream.Runner, count int, allowed changes,
) (*cellData, error) {
	n := len(items)
	d := &cellData{items: items, versions: make([]version, n*count)}
	d.context = &lang.Program{Uses: c.Uses, Bands: c.Bands}
	photos := make([]stream.Photo, len(d.versions))
	cells := make([]fit.Photo, len(d.versions))
	err := parallel.For(ctx, len(d.versions), func(_, i int) error {
		v := version{item: i % n, frame: originals.Frame(i % n)}
		v.counted = image.Rect(0, 0, v.frame.W, v.frame.H)
		place := func(m ops.Mask) ops.Mask { return m.Resize(v.frame.W, v.frame.H) }
		if round := i / n; round > 0 {
			own := allowed
			if round%2 == 0 {
				own &^= mirror
			}
			a := newAlteration(evolve.Stream(c.Seed, 0, i), v.frame, own)
			photos[i] = a.photo(originals.Photo(v.item))
			place = a.mask
			v.counted = a.upright()
		}
		v.label(items[v.item], place)
		d.versions[i] = v
		cells[i] = v.cells(c.Aim)
		return nil
	})
	for _, photo := range cells {
		d.layout.Append(photo)
	}
	d.batches = []batch{{originals, 0, n}}
	for first := n; first < len(photos); first += n {
		d.batches = append(d.batches, batch{originals.Sibling(photos[first:][:n]), first, first + n})
	}
	return d, err
}

// label gives the version an item's labels. place moves a mask to where the version shows it.
func (v *version) label(item dataset.Item, place func(ops.Mask) ops.Mask) {
	for _, o := range item.Objects {
		v.objects = append(v.objects, place(o.Mask))
	}
	ignore := item.Ignore
	if len(ignore.Runs) > 0 {
		ignore = place(ignore.Complement()).Complement() // resizing keeps what is thin, as a stroke is
	}
	v.target = focus.NewTarget(place(item.Mask), ignore, v.frame)
}

// releaseCopies gives the memory of the altered copies back to the budget.
func (d *cellData) releaseCopies() {
	for _, b := range d.batches[1:] {
		b.runner.Release()
	}
}

// versionsOf returns how often each photo stands among the versions: once as it is, and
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
