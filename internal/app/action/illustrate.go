package action

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"

	"dorsal/eval/stream"
	"dorsal/internal/app/report"
	"dorsal/internal/app/study"
	"dorsal/internal/base/fileio"
	"dorsal/internal/data/dataset"
	"dorsal/internal/render/draw"
	"dorsal/internal/scoring/score"
	"dorsal/ops/focus"
	"dorsal/ops/imagefile"
)

const (
	maxMisses     = 8 // in a report's gallery
	shownAttempts = 6 // of each of them
)

// An illustrator draws a run's winner at work on the test photos.
type illustrator struct {
	data   func() (study.Data, error)
	folder string // a study's, which keeps the pictures for when the photos are gone; "" for none
}

// pictures explains the winner on the photo where it does best, and shows where it does worst.
// After an error it goes on, and gives the rest.
func (il illustrator) pictures(
	ctx context.Context, run *study.Run, photos []dataset.Item,
) (all report.Pictures, failure error) {
	outcomes := run.Test.Outcomes
	order := make([]int, len(photos))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(
			cmp.Compare(outcomes[a].Merit, outcomes[b].Merit),
			cmp.Compare(outcomes[b].FalseDetections, outcomes[a].FalseDetections),
			cmp.Compare(outcomes[a].Fitness, outcomes[b].Fitness),
		)
	})
	picture := func(kind string, i int, paint func(*Look) (image.Image, error)) report.Picture {
		file, err := il.file(ctx, run, fmt.Sprintf("%s-%d.jpg", kind, i+1), i, paint)
		failure = cmp.Or(failure, err)
		p := report.Picture{Photo: photos[i].Name, FalseDetections: int(outcomes[i].FalseDetections), File: file}
		if run.Test.IsOfOutliner() {
			p.Caption = fmt.Sprintf("%s %.3f", run.Test.MeritName(), outcomes[i].Merit)
		}
		return p
	}
	all.Steps = picture("steps", order[len(order)-1], func(look *Look) (image.Image, error) {
		steps, err := explain(ctx, run.Program, look, ExplainOptions{})
		if err != nil {
			return nil, err
		}
		return steps.Picture, nil
	})
	for _, i := range order[:min(len(order), maxMisses)] {
		switch misses := int(outcomes[i].FalseDetections); {
		case run.Test.IsOfOutliner() && outcomes[i].Merit < 1:
			painter := newMistakePainter(run.Program, photos, run.Test)
			all.Misses = append(all.Misses, picture("miss", i, func(look *Look) (image.Image, error) {
				return painter.paint(look, photos[i])
			}))
		case !run.Test.IsOfOutliner() && misses > 0:
			all.Misses = append(all.Misses, picture("miss", i, func(look *Look) (image.Image, error) {
				return missPicture(look, photos[i], min(misses, shownAttempts)), nil
			}))
		}
	}
	return all, failure
}

// file returns a JPEG of the winner on one of the test photos that have a target.
func (il illustrator) file(
	ctx context.Context, run *study.Run, name string, photo int, paint func(*Look) (image.Image, error),
) ([]byte, error) {
	path := filepath.Join(il.folder, run.Path(name))
	if il.folder != "" {
		if kept, err := fileio.ReadFile(path); err == nil {
			return kept, nil
		}
	}
	look, err := il.look(ctx, run, photo)
	if err != nil {
		return nil, err
	}
	picture, err := paint(look)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	if err := imagefile.EncodeJPEG(&file, picture, 90); err != nil || il.folder == "" {
		return file.Bytes(), err
	}
	return file.Bytes(), study.WriteFile(path, file.Bytes())
}

func (il illustrator) look(ctx context.Context, run *study.Run, photo int) (*Look, error) {
	data, err := il.data()
	if err != nil {
		return nil, err
	}
	program, err := stream.Compile(run.Program)
	if err != nil {
		return nil, err
	}
	return LookAt(ctx, LookRequest{program, score.Photos(study.Targets(data.Test), data.Bands)[photo]})
}

// missPicture draws the first fixations over a thumbnail that shows the target.
func missPicture(look *Look, item dataset.Item, fixations int) image.Image {
	thumbnail := imagefile.FromImage(draw.Labelled(look.Image, item.Mask, nil))
	zoom := float64(thumbnail.W) / float64(look.Size.X)
	var marks []draw.Fixation
	for _, f := range look.Fixations(fixations, focus.Disk) {
		marks = append(marks, draw.Fixation{X: (f.X+0.5)*zoom - 0.5, Y: (f.Y+0.5)*zoom - 0.5})
	}
	return draw.Overlay(thumbnail, marks)
}
