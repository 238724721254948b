package score

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/memory"
	"dorsal/internal/base/parallel"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
	"dorsal/ops/focus"
)

// Resources are what work on a dataset may draw on.
type Resources = stream.Resources

// A Scorer scores programs on one dataset, and remembers what it can. It is not safe for concurrent use.
type Scorer struct {
	Set   *dataset.Set
	Items []dataset.Item // those with a target
	Resources

	empty    []dataset.Item // the others
	once     bool
	album    *stream.Album
	shape    albumShape
	targets  []*focus.Target
	cache    map[cacheKey]Scores
	reserved *memory.Lease
}

type albumShape struct {
	size      int
	withEmpty bool // the photos with no target follow the others
}

// A cacheKey is all that a program's scores depend on.
type cacheKey struct {
	program     plan.Key
	size        int
	calibration lang.Calibration // zero if there is none
	measures    Measures
}

func keyOf(p *lang.Program, wanted Measures) cacheKey {
	key := cacheKey{size: p.Size, measures: wanted}
	if p.Calibration != nil && wanted&Detections != 0 {
		key.calibration = *p.Calibration
	}
	return key
}

func (key cacheKey) isCalibrated() bool { return key.calibration != lang.Calibration{} }

// maxCached bounds the scores remembered, so that memory stays flat over a long run.
const maxCached = 1 << 14

// NewScorer returns a scorer for a set, which must hold a target.
func NewScorer(set *dataset.Set, resources Resources) (*Scorer, error) {
	s := &Scorer{Set: set, Resources: resources, cache: map[cacheKey]Scores{}}
	for _, item := range set.Items {
		if item.HasTarget() {
			s.Items = append(s.Items, item)
		} else {
			s.empty = append(s.empty, item)
		}
	}
	if len(s.Items) == 0 {
		return nil, fmt.Errorf("%s: no image has a target, so there is nothing to find", set.Name)
	}
	return s, nil
}

// Reserve keeps some of the budget from the caches, for as long as the scorer lives.
func (s *Scorer) Reserve(bytes int64) {
	s.reserved = s.Memory.NewLease(memory.Images)
	s.reserved.Grow(bytes)
}

// Programs scores programs on a dataset, once.
func Programs(ctx context.Context, set *dataset.Set, resources Resources, programs ...*lang.Program) ([]Scores, error) {
	s, err := NewScorer(set, resources)
	if err != nil {
		return nil, err
	}
	s.once = true
	return s.Score(ctx, All, programs...)
}

// Photos returns the items as an album takes them.
func Photos(items []dataset.Item, bands stream.Bands) []stream.Photo {
	return lists.Map(items, func(item dataset.Item) stream.Photo { return bands.Attach(item.Photo()) })
}

// Score returns the wanted measures of each program. Only with [All] come the outcomes on each photo.
func (s *Scorer) Score(ctx context.Context, wanted Measures, programs ...*lang.Program) ([]Scores, error) {
	if len(s.cache) > maxCached {
		clear(s.cache)
	}
	keys := make([]cacheKey, len(programs))
	roots := map[cacheKey]*plan.Node{}
	missing := map[int][]cacheKey{} // by size
	lowerer := plan.NewLowerer()
	photo := plan.Photo()
	for i, p := range programs {
		body, err := lowerer.Lower(p, p.Body)
		if err != nil {
			return nil, err
		}
		root := plan.Cells(body, photo)
		key := keyOf(p, wanted)
		key.program = root.Key()
		if _, cached := s.cache[key]; !cached && roots[key] == nil {
			roots[key] = root
			missing[p.Size] = append(missing[p.Size], key)
		}
		keys[i] = key
	}
	for _, size := range slices.Sorted(maps.Keys(missing)) {
		if err := s.scoreAll(ctx, missing[size], roots); err != nil {
			return nil, err
		}
	}
	scores := make([]Scores, len(programs))
	for i, p := range programs {
		scores[i] = s.cache[keys[i]]
		scores[i].Name = p.Name
	}
	return scores, nil
}

// Album returns the photos with a target, at a working size. Asking for another size lets go of what it holds.
func (s *Scorer) Album(size int) *stream.Album { return s.albumOf(albumShape{size: size}) }

// WholeAlbum is [Scorer.Album] with the photos that have no target too. It returns the items in its order.
func (s *Scorer) WholeAlbum(size int) (*stream.Album, []dataset.Item) {
	shape := albumShape{size, len(s.empty) > 0}
	return s.albumOf(shape), s.itemsOf(shape)
}

func (s *Scorer) albumOf(shape albumShape) *stream.Album {
	if s.album == nil || s.shape != shape {
		if s.album != nil {
			s.album.Release()
		}
		s.shape = shape
		s.targets = make([]*focus.Target, len(s.Set.Items))
		s.album = stream.NewAlbum(Photos(s.itemsOf(shape), s.Bands), shape.size, s.Memory, s.once)
	}
	return s.album
}

func (s *Scorer) itemsOf(shape albumShape) []dataset.Item {
	if shape.withEmpty {
		return slices.Concat(s.Items, s.empty)
	}
	return s.Items
}

// scoreAll scores programs of one size.
func (s *Scorer) scoreAll(ctx context.Context, keys []cacheKey, roots map[cacheKey]*plan.Node) error {
	shape := albumShape{keys[0].size, len(s.empty) > 0 && slices.ContainsFunc(keys, cacheKey.isCalibrated)}
	if s.album != nil && s.shape.size == shape.size && s.shape.withEmpty {
		shape = s.shape // the album at hand has all that is needed
	}
	album, items := s.albumOf(shape), s.itemsOf(shape)
	evaluators := make([]Evaluator, parallel.Workers())
	nodes, records := make([]*plan.Node, len(keys)), make([]*record, len(keys))
	for k, key := range keys {
		nodes[k] = roots[key]
		records[k] = s.newRecord(key, items)
	}
	err := album.Run(ctx, nodes, func(worker, photo, k int, cells plan.Value) {
		frame := album.Frame(photo)
		if s.targets[photo] == nil {
			s.targets[photo] = targetOf(items[photo], frame)
		}
		records[k].add(&evaluators[worker], photo, cells.Map, frame, s.targets[photo])
	})
	for k := 0; k < len(keys) && err == nil; k++ {
		s.cache[keys[k]] = records[k].scores("")
	}
	return err
}
