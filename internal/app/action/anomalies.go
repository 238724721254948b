package action

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/stentiford"
)

// KnownGood are photos without defects, converted once for Stentiford's estimator.
type KnownGood struct {
	Names   []string
	Bytes   int64
	stored  lang.Range // in which they, and the photos compared with them, are read
	colours []stentiford.Colours
}

// PrepareKnownGood reads and converts the photos. The range may be zero.
func PrepareKnownGood(ctx context.Context, env Env, photos []stream.Photo, r lang.Range) (*KnownGood, error) {
	if len(photos) == 0 {
		return nil, errors.New("the list of known-good images is empty")
	}
	good := &KnownGood{stored: r}
	for _, photo := range photos {
		good.Names = append(good.Names, photo.Name)
		good.Bytes += 3 * int64(photo.Size.X) * int64(photo.Size.Y)
	}
	// As much again is left for the photo and the estimator.
	if err := env.Memory.CheckFits(text.Count(len(photos), "known-good image"), 2*good.Bytes); err != nil {
		return nil, err
	}
	job := stream.Job[stentiford.Colours]{Copies: 1}
	job.Do = func(_ context.Context, _ int, photo stream.Photo) (stentiford.Colours, error) {
		im, err := photo.Load()
		if err != nil {
			return stentiford.Colours{}, err
		}
		return stentiford.Cone(im.WithRange(r)), nil
	}
	for colours, err := range stream.Each(ctx, env.Memory, slices.Values(photos), job) {
		if err != nil {
			return nil, err
		}
		good.colours = append(good.colours, colours)
	}
	return good, nil
}

// An AnomaliesRequest asks how unlike the known-good photos each pixel of a photo is.
type AnomaliesRequest struct {
	Good    *KnownGood
	Photo   stream.Photo
	Options stentiford.Options
}

// Anomalies runs the estimator.
func Anomalies(ctx context.Context, env Env, r AnomaliesRequest) (ops.Map, error) {
	working, err := r.Photo.Working(stream.Input{Size: lang.OwnSize, Range: r.Good.stored})
	if err != nil {
		return ops.Map{}, err
	}
	if warning := stream.RangeWarning(nil, working.Image); warning != "" {
		env.warn("%s: %s", r.Photo.Name, warning)
	}
	if slices.ContainsFunc(r.Good.Names, func(name string) bool { return fileio.SameFile(name, r.Photo.Name) }) {
		env.warn("%s is one of the known-good images, so it is compared with itself", r.Photo.Name)
	}
	scores, err := stentiford.Estimate(ctx, stentiford.Cone(working.Image), r.Good.colours, r.Options)
	if err != nil {
		return ops.Map{}, fmt.Errorf("%s: %w", r.Photo.Name, err)
	}
	return scores, nil
}
