package score

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/memory"
	"dorsal/internal/base/parallel"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
	"dorsal/ops/focus"
	"dorsal/ops/imagefile"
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
	runner   *stream.Runner
	shape    runnerShape
	targets  []*focus.Target
	cellMaps []*cellMaps // by photo, once a user's fitness has asked for them
	cache    map[cacheKey]Scores
	reserved *memory.Lease
	kept     *keptImages // nil unless they are asked for

	extraBands []string // nil until they are asked for
}

type runnerShape struct {
	input     stream.Input
	withEmpty bool // the photos with no target follow the others
}

// A cacheKey is all that a program's scores depend on.
type cacheKey struct {
	program     plan.Key
	input       stream.Input
	calibration lang.Calibration // zero if there is none
	measures    Measures
	own         *OwnFitness // nil if there is none
}

func keyOf(p *lang.Program, wanted Measures) cacheKey {
	key := cacheKey{input: stream.InputOf(p), measures: wanted}
	if p.Calibration != nil && wanted&Detections != 0 {
		key.calibration = *p.Calibration
	}
	return key
}

func (key cacheKey) isCalibrated() bool { return key.calibration != lang.Calibration{} }

// These bound the scores remembered, and their outcomes, so that memory stays flat over a long run.
const (
	maxCached         = 1 << 14
	maxCachedOutcomes = 1 << 19
)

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

// Photos returns the items as a runner takes them.
func Photos(items []dataset.Item, bands stream.Bands) []stream.Photo {
	var header imagefile.Header
	if len(items) > 0 && items[0].Path != "" {
		header, _ = imagefile.ReadHeader(items[0].Path) // reading the photo meets any error again
	}
	return lists.Map(items, func(item dataset.Item) stream.Photo {
		photo := bands.Attach(item.Photo())
		photo.Header = header
		return photo
	})
}

// ExtraBands returns the names of the bands that are supplied, and of the channels that every photo has.
func (s *Scorer) ExtraBands() []string {
	if s.extraBands == nil {
		s.extraBands = append([]string{}, s.Bands.Names()...)
		for i := range commonChannels(s.Set.Items) {
			if name := lang.ChannelBand(lang.FirstExtraChannel + i); !slices.Contains(s.extraBands, name) {
				s.extraBands = append(s.extraBands, name)
			}
		}
	}
	return slices.Clip(s.extraBands)
}

// commonChannels returns the fewest extra channels that any of the photos has.
func commonChannels(items []dataset.Item) int {
	fewest := math.MaxInt
	for _, item := range items {
		if item.Path == "" || fewest == 0 {
			return 0
		}
		header, _ := imagefile.ReadHeader(item.Path) // reading the photo meets any error again
		fewest = min(fewest, header.Extra)
	}
	return fewest
}

// Score returns the wanted measures of each program. An outliner always gets them all.
func (s *Scorer) Score(ctx context.Context, wanted Measures, programs ...*lang.Program) ([]Scores, error) {
	finders := slices.DeleteFunc(slices.Clone(programs), (*lang.Program).IsOutliner)
	scores, err := s.scoreFinders(ctx, nil, wanted, finders)
	if err != nil || len(finders) == len(programs) {
		return scores, err
	}
	outliners := slices.DeleteFunc(slices.Clone(programs), func(p *lang.Program) bool { return !p.IsOutliner() })
	rest, _, err := s.scoreEach(ctx, outliners, false)
	if err != nil {
		return nil, err
	}
	for i, p := range programs {
		if p.IsOutliner() {
			scores = slices.Insert(scores, i, rest[0])
			rest = rest[1:]
		}
	}
	return scores, nil
}

// ScoreWith is [Scorer.Score] that also measures a user's fitness, unless that is nil. With one, it takes only finders.
func (s *Scorer) ScoreWith(
	ctx context.Context, own *OwnFitness, wanted Measures, programs ...*lang.Program,
) ([]Scores, error) {
	if own == nil {
		return s.Score(ctx, wanted, programs...)
	}
	return s.scoreFinders(ctx, own, wanted, programs)
}

// scoreFinders scores programs by their maps of cells.
func (s *Scorer) scoreFinders(
	ctx context.Context, own *OwnFitness, wanted Measures, programs []*lang.Program,
) ([]Scores, error) {
	if len(s.cache) > min(maxCached, maxCachedOutcomes/len(s.Items)) {
		clear(s.cache)
	}
	keys := make([]cacheKey, len(programs))
	roots := map[cacheKey]*plan.Node{}
	missing := map[stream.Input][]cacheKey{}
	var inputs []stream.Input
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
		key.own = own
		if _, cached := s.cache[key]; !cached && roots[key] == nil {
			roots[key] = root
			if missing[key.input] == nil {
				inputs = append(inputs, key.input)
			}
			missing[key.input] = append(missing[key.input], key)
		}
		keys[i] = key
	}
	for _, input := range inputs {
		if err := s.scoreAll(ctx, missing[input], roots); err != nil {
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

// Runner returns the photos with a target, in the form of an input. Asking for another lets go of what it holds.
func (s *Scorer) Runner(input stream.Input) *stream.Runner {
	return s.runnerOf(runnerShape{input: input})
}

// WholeRunner is [Scorer.Runner] with the photos that have no target too. It returns the items in its order.
func (s *Scorer) WholeRunner(input stream.Input) (*stream.Runner, []dataset.Item) {
	shape := runnerShape{input, len(s.empty) > 0}
	return s.runnerOf(shape), s.itemsOf(shape)
}

func (s *Scorer) runnerOf(shape runnerShape) *stream.Runner {
	if s.runner == nil || s.shape != shape {
		if s.runner != nil {
			s.runner.Release()
		}
		s.shape = shape
		s.targets = make([]*focus.Target, len(s.Set.Items))
		s.cellMaps = make([]*cellMaps, len(s.Items))
		s.runner = stream.NewRunner(Photos(s.itemsOf(shape), s.Bands), shape.input, s.Memory, s.once)
	}
	return s.runner
}

func (s *Scorer) itemsOf(shape runnerShape) []dataset.Item {
	if shape.withEmpty {
		return slices.Concat(s.Items, s.empty)
	}
	return s.Items
}

// scoreAll scores programs of one input.
func (s *Scorer) scoreAll(ctx context.Context, keys []cacheKey, roots map[cacheKey]*plan.Node) error {
	shape := runnerShape{keys[0].input, len(s.empty) > 0 && slices.ContainsFunc(keys, cacheKey.isCalibrated)}
	if s.runner != nil && s.shape.input == shape.input && s.shape.withEmpty {
		shape = s.shape // the runner at hand has all that is needed
	}
	runner, items := s.runnerOf(shape), s.itemsOf(shape)
	evaluators := make([]Evaluator, parallel.Workers())
	nodes, records := make([]*plan.Node, len(keys)), make([]*record, len(keys))
	for k, key := range keys {
		nodes[k] = roots[key]
		records[k] = s.newRecord(key, items)
	}
	failures := make([]error, len(items)) // so that the one reported does not depend on the workers
	err := runner.Run(ctx, nodes, func(worker, photo, k int, cells plan.Value) {
		frame := runner.Frame(photo)
		if s.targets[photo] == nil {
			s.targets[photo] = targetOf(items[photo], frame)
		}
		records[k].add(&evaluators[worker], photo, cells.Map, frame, s.targets[photo])
		if own := keys[k].own; own != nil && s.targets[photo] != nil && failures[photo] == nil {
			outcome := &records[k].outcomes[photo]
			outcome.Own, failures[photo] = s.measureOwn(ctx, own, &evaluators[worker], photo, cells.Map)
		}
	})
	if err := cmp.Or(err, cmp.Or(failures...)); err != nil {
		return err
	}
	for k, key := range keys {
		scores := records[k].scores("")
		if key.own != nil {
			scores.SummariseOwn()
		}
		s.cache[key] = scores
	}
	return nil
}
