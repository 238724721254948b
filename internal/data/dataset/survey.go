package dataset

import (
	"context"
	"errors"

	"dorsal/internal/base/parallel"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// A Survey is every photo of a folder, with a label or not, and sound or not. It leaves the paintings unread.
type Survey struct {
	Photos []Surveyed // in name order
	Unread error      // why the folder's labels could not be read; nil if they were, or there are none
}

// A Surveyed is one photo, with the labels that any tool but the workbench gave it.
type Surveyed struct {
	Item
	Header   imagefile.Header
	Labelled bool
	Err      error // why its header cannot be read
}

// SurveyFolder is [Open] for a folder that is yet to be labelled, and which no bad file spoils.
func SurveyFolder(ctx context.Context, folder string, opts Options) (*Survey, error) {
	s, err := newScan(ctx, folder, opts)
	if err != nil {
		return nil, err
	}
	if len(s.photos) == 0 {
		return nil, errors.New("no photos found in this folder, or beneath it")
	}
	survey := &Survey{Photos: make([]Surveyed, len(s.photos))}
	byName := map[string]*Surveyed{}
	for i, f := range s.photos {
		survey.Photos[i].Item = OfFile(f.name, f.path)
		survey.Photos[i].Split = f.split
		byName[f.name] = &survey.Photos[i]
	}
	err = parallel.For(ctx, len(survey.Photos), func(_, i int) error {
		photo := &survey.Photos[i]
		photo.Header, photo.Err = imagefile.ReadHeader(photo.Path)
		photo.Mask = ops.Union(photo.Header.Size())
		return nil
	})
	if err != nil || len(s.batches) == 0 && opts.Labels == "" {
		return survey, err
	}
	s.photos = keep(s.photos, func(f *file) bool { return byName[f.name].Err == nil })
	set, err := s.openOthers(ctx)
	if err != nil {
		survey.Unread = err
		return survey, context.Cause(ctx)
	}
	for _, it := range set.Items {
		byName[it.Name].Item = it
		byName[it.Name].Labelled = true
	}
	return survey, nil
}

func (s *scan) openOthers(ctx context.Context) (*Set, error) {
	d, err := s.loadOthers(ctx)
	if err != nil {
		return nil, err
	}
	return s.finish(d)
}
