// Package score measures how well programs find the targets of a dataset.
package score

import (
	"context"
	"fmt"
	"image"
	"math"

	"dorsal/eval/dataset"
	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/parallel"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// An Outcome is how a program did on one photo.
type Outcome struct {
	Fitness         float64 // the F-measure, summed over 20 thresholds
	Hits            uint8   // at how many of them the first region touches the target
	FalseDetections uint8   // under the disk focus
	Proto           uint8   // the same under the proto-object focus
}

// Scores sum up a program's outcomes on the photos that have a target.
type Scores struct {
	Name                 string  `json:"name"`
	Fitness              float64 `json:"fitness"`
	Hits                 float64 `json:"hits"`
	FalseDetections      float64 `json:"false_detections"`
	FalseDetectionsSD    float64 `json:"false_detections_sd"`
	Failures             int     `json:"failures"`
	FirstHitRate         float64 `json:"first_hit_rate"`
	ProtoFalseDetections float64 `json:"proto_false_detections"`
	ProtoSD              float64 `json:"proto_false_detections_sd"`
	ProtoFailures        int     `json:"proto_failures"`

	Outcomes []Outcome `json:"-"` // in the order of [Scorer.Items]
}

// Summarise returns the means of some outcomes.
func Summarise(name string, outcomes []Outcome) Scores {
	s := Scores{Name: name, Outcomes: outcomes}
	var disk, proto tally
	for _, o := range outcomes {
		s.Fitness += o.Fitness
		s.Hits += float64(o.Hits)
		disk.add(o.FalseDetections)
		proto.add(o.Proto)
	}
	n := float64(len(outcomes))
	s.Fitness, s.Hits, s.FirstHitRate = s.Fitness/n, s.Hits/n, float64(disk[0])/n
	s.FalseDetections, s.FalseDetectionsSD = disk.meanAndDeviation()
	s.ProtoFalseDetections, s.ProtoSD = proto.meanAndDeviation()
	s.Failures, s.ProtoFailures = disk[focus.Attempts], proto[focus.Attempts]
	return s
}

// Summary gives the main scores on one line.
func (s Scores) Summary() string {
	return fmt.Sprintf("fitness %.4f, %.2f false detections, first look right in %.0f%% of %d",
		s.Fitness, s.FalseDetections, 100*s.FirstHitRate, len(s.Outcomes))
}

// A tally counts searches by their false detections.
type tally [focus.Attempts + 1]int

func (t *tally) add(misses uint8) { t[misses]++ }

func (t *tally) meanAndDeviation() (mean, deviation float64) {
	var n, sum, squares int
	for misses, count := range t {
		n, sum, squares = n+count, sum+count*misses, squares+count*misses*misses
	}
	return float64(sum) / float64(n), math.Sqrt(float64(n*squares-sum*sum)) / float64(n)
}

// Measures say which parts of an [Outcome] to find.
type Measures uint8

const (
	Regions     Measures = 1 << iota // Fitness and Hits
	DiskSearch                       // FalseDetections
	ProtoSearch                      // Proto
	All         = Regions | DiskSearch | ProtoSearch
)

// A Judge scores maps of cells against targets. Its zero value is ready for use.
// It is not safe for concurrent use.
type Judge struct {
	scanner  *focus.Scanner
	saliency ops.Map
}

// Outcome stretches a map of cells, and measures it.
func (j *Judge) Outcome(cells ops.Map, frame focus.Frame, target *focus.Target, wanted Measures) (o Outcome) {
	if j.scanner == nil || j.scanner.Frame != frame {
		j.scanner, j.saliency = focus.NewScanner(frame), ops.NewMap(cells.W, cells.H)
	}
	ops.Stretch(j.saliency, cells)
	if wanted&Regions != 0 {
		fitness, hits := j.scanner.Fitness(j.saliency, target)
		o.Fitness, o.Hits = fitness, uint8(hits)
	}
	if wanted&DiskSearch != 0 {
		o.FalseDetections = uint8(j.scanner.FalseDetections(j.saliency, target, focus.Disk))
	}
	if wanted&ProtoSearch != 0 {
		o.Proto = uint8(j.scanner.FalseDetections(j.saliency, target, focus.Proto))
	}
	return o
}

// A Scorer scores programs on one dataset, and remembers what it can. It is not safe for concurrent use.
type Scorer struct {
	Set   *dataset.Set
	Items []dataset.Item // those with a target

	memory  int64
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

// NewScorer returns a scorer that keeps to about memory bytes.
func NewScorer(set *dataset.Set, memory int64) (*Scorer, error) {
	s := &Scorer{Set: set, memory: memory, known: map[question]Scores{}}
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
func Programs(ctx context.Context, set *dataset.Set, memory int64, programs ...*lang.Program) ([]Scores, error) {
	s, err := NewScorer(set, memory)
	if err != nil {
		return nil, err
	}
	s.once = true
	return s.Score(ctx, All, programs...)
}

// Photos returns the items as an album takes them.
func Photos(items []dataset.Item) []stream.Photo {
	photos := make([]stream.Photo, len(items))
	for i, item := range items {
		photos[i] = stream.Photo{Size: image.Pt(item.Mask.W, item.Mask.H), Load: item.Image}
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
		s.album = stream.NewAlbum(Photos(s.Items), size, s.memory, s.once)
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
