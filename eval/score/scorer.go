package score

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"dorsal/eval/dataset"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/parallel"
	"dorsal/lang"
	"dorsal/ops/focus"
)

// Resources are what work on a dataset may draw on.
type Resources struct {
	Memory int64 // the budget, in bytes
	Bands  stream.Bands
}

// A Scorer scores programs on one dataset, and remembers what it can. It is not safe for concurrent use.
type Scorer struct {
	Set   *dataset.Set
	Items []dataset.Item // those with a target

	Resources

	once    bool
	size    int
	album   *stream.Album
	targets []*focus.Target
	known   map[question]Scores
}

type question struct {
	program  plan.Key
	size     int
	measures Measures
}

// maxKnown bounds the scores remembered, so that memory stays flat over a long run.
const maxKnown = 1 << 14

// NewScorer returns a scorer for a set, which must hold a target.
func NewScorer(set *dataset.Set, resources Resources) (*Scorer, error) {
	s := &Scorer{Set: set, Resources: resources, known: map[question]Scores{}}
	for _, item := range set.Items {
		if item.HasTarget() {
			s.Items = append(s.Items, item)
		}
	}
	if len(s.Items) == 0 {
		return nil, fmt.Errorf("%s: no image has a target, so there is nothing to find", set.Name)
	}
	return s, nil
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
	photos := make([]stream.Photo, len(items))
	for i, item := range items {
		photos[i] = bands.Attach(stream.Photo{Name: cmp.Or(item.Path, item.Name), Size: image.Pt(item.Mask.W, item.Mask.H), Load: item.Image})
	}
	return photos
}

// Score returns the wanted measures of each program. A scorer
// remembers the outcomes on each photo only along with [All].
func (s *Scorer) Score(ctx context.Context, wanted Measures, programs ...*lang.Program) ([]Scores, error) {
	if len(s.known) > maxKnown {
		clear(s.known)
	}
	questions, open := make([]question, len(programs)), map[question]bool{}
	var sizes []int
	roots := map[int][]*plan.Node{} // by size
	lowerer, photo := plan.NewLowerer(), plan.Photo()
	for i, p := range programs {
		body, err := lowerer.Lower(p, p.Body)
		if err != nil {
			return nil, err
		}
		root := plan.Cells(body, photo)
		questions[i] = question{root.Key(), p.Size, wanted}
		if _, known := s.known[questions[i]]; !known && !open[questions[i]] {
			if roots[p.Size] == nil {
				sizes = append(sizes, p.Size)
			}
			open[questions[i]], roots[p.Size] = true, append(roots[p.Size], root)
		}
	}
	for _, size := range sizes {
		if err := s.answer(ctx, size, roots[size], wanted); err != nil {
			return nil, err
		}
	}
	scores := make([]Scores, len(programs))
	for i, p := range programs {
		scores[i] = s.known[questions[i]]
		scores[i].Name = p.Name
	}
	return scores, nil
}

// Album returns the photos with a target, at a working size. Asking for another size lets go of what it holds.
func (s *Scorer) Album(size int) *stream.Album {
	if s.album == nil || s.size != size {
		s.size, s.targets = size, make([]*focus.Target, len(s.Items))
		s.album = stream.NewAlbum(Photos(s.Items, s.Bands), size, s.Memory, s.once)
	}
	return s.album
}

func (s *Scorer) answer(ctx context.Context, size int, roots []*plan.Node, wanted Measures) error {
	outcomes, judges := make([][]Outcome, len(roots)), make([]Judge, parallel.Workers())
	for k := range outcomes {
		outcomes[k] = make([]Outcome, len(s.Items))
	}
	err := s.Album(size).Run(ctx, roots, func(worker, photo, root int, cells plan.Value) {
		frame := s.album.Frame(photo)
		if s.targets[photo] == nil {
			s.targets[photo] = focus.NewTarget(s.Items[photo].Mask, frame)
		}
		outcomes[root][photo] = judges[worker].Outcome(cells.Map, frame, s.targets[photo], wanted)
	})
	for k := 0; k < len(roots) && err == nil; k++ {
		scores := Summarise("", outcomes[k])
		if wanted != All {
			scores.Outcomes = nil
		}
		s.known[question{roots[k].Key(), size, wanted}] = scores
	}
	return err
}
