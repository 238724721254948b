package score

import (
	"context"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"slices"

	"dorsal/eval/plan"
	"dorsal/eval/stream"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// A Folder is the maps that some tool has made of a set's photos.
type Folder struct {
	name   string
	scorer *Scorer
	photos []stream.Photo
	files  []string
}

// OpenFolder pairs each photo that has a target with the picture or .npy file
// of its stem, in or beneath a folder. It reads none of them.
func OpenFolder(path string, set *dataset.Set, resources Resources) (*Folder, error) {
	const band = "maps"
	s, err := NewScorer(set, resources)
	if err != nil {
		return nil, err
	}
	found := stream.Bands{}
	if err := found.Add(band, path); err != nil {
		return nil, err
	}
	f := &Folder{name: filepath.Clean(path), scorer: s, photos: Photos(s.Items, nil)}
	owners := map[string]string{}
	for _, photo := range f.photos {
		file, err := found.File(band, photo.Name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", photo.Name, err)
		}
		if other, taken := owners[file]; taken {
			return nil, fmt.Errorf("%s could be the map of %s or of %s: "+
				"keep the maps in folders named like those of the photos", file, other, photo.Name)
		}
		f.files = append(f.files, file)
		owners[file] = photo.Name
	}
	return f, nil
}

// A FolderResult is how a folder's maps did.
type FolderResult struct {
	Scores  Scores
	Metrics Metrics
	Warning string // of what may not be what was meant
}

// Score scores each map as it would a program's. The metrics, if they are
// wanted, are of the file's own values, brought to the photo's size.
func (f *Folder) Score(ctx context.Context, withMetrics bool) (FolderResult, error) {
	outcomes := make([]Outcome, len(f.files))
	type measured struct {
		total    total
		reshaped string // the map's file, if it has not the photo's shape
	}
	job := stream.Job[measured]{Copies: metricCopies}
	job.Do = func(ctx context.Context, i int, photo stream.Photo) (m measured, err error) {
		item := f.scorer.Items[i]
		a, err := attentionIn(ctx, f.files[i], photo)
		if err != nil {
			return m, err
		}
		outcomes[i] = new(Evaluator).Outcome(a.Saliency, a.Frame, targetOf(item, a.Frame), All)
		if !sameShape(a.Raw.Grid.Base, a.Size) {
			m.reshaped = f.files[i]
		}
		if !withMetrics {
			return m, nil
		}
		truth, err := groundTruthOf(item)
		if err != nil {
			return m, err
		}
		m.total = truth.measure(Covering(a.Raw, a.Size))
		return m, nil
	}
	var sum total
	var reshaped []string
	for m, err := range stream.Each(ctx, f.scorer.Memory, slices.Values(f.photos), job) {
		if err != nil {
			return FolderResult{}, err
		}
		sum.add(&m.total)
		if m.reshaped != "" {
			reshaped = append(reshaped, m.reshaped)
		}
	}
	result := FolderResult{Scores: Summarise(f.name, outcomes), Metrics: sum.means()}
	if len(reshaped) > 0 {
		result.Warning = fmt.Sprintf("%s, such as %s, had to be stretched to the shape of the photo",
			text.Count(len(reshaped), "map"), reshaped[0])
	}
	return result, nil
}

// Covering returns a map at the size of the image that it covers. Only
// one from a coarser level of a pyramid is stretched to 0..1 on the way.
func Covering(m plan.Value, size image.Point) ops.Map {
	if m.Grid.Level == 1 {
		return m.Resize(size.X, size.Y)
	}
	return (&stream.Attention{Size: size, Raw: m}).Map()
}

// attentionIn reads a photo's map. One of the size of the grid of cells is taken to be on it.
func attentionIn(ctx context.Context, file string, photo stream.Photo) (*stream.Attention, error) {
	m, err := readGrey(ctx, file)
	if err != nil {
		return nil, err
	}
	frame := photo.Frame(lang.DefaultSize)
	if m.W == frame.Columns() && m.H == frame.Rows() {
		m.Grid = plan.Grid{Base: image.Pt(frame.W, frame.H), Level: ops.CellLevel}
	}
	photo.Load = func() (*ops.Image, error) { return ops.NewImage(frame.W, frame.H), nil } // its pixels do not matter
	return stream.OfMap(m).Attend(ctx, photo)
}

// readGrey refuses false colours, whose brightness does not rise with the values that they stand for.
func readGrey(ctx context.Context, file string) (plan.Value, error) {
	if imagefile.IsNPY(file) {
		m, err := imagefile.ReadMap(file)
		return plan.MapValue(m), err
	}
	im, err := imagefile.Read(file)
	if err != nil {
		return plan.Value{}, err
	}
	const slack = 8 * 257 // for the noise of lossy formats
	for i, g := range im.G {
		if max(im.R[i], g, im.B[i])-min(im.R[i], g, im.B[i]) > slack {
			return plan.Value{}, fmt.Errorf("%s is in colour: save the map itself, in grey or as .npy", file)
		}
	}
	return (&plan.Machine{Spread: true}).Evaluate(ctx, plan.Band("I_int", plan.Input(plan.ImageValue(im))))
}

// sameShape allows for the rounding of a small copy's sides.
func sameShape(small, large image.Point) bool {
	height := float64(small.X) * float64(large.Y) / float64(large.X)
	return math.Abs(height-float64(small.Y)) <= 1+float64(0.05*height)
}
