package action

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"dorsal/eval/stream"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/render/draw"
	"dorsal/internal/scoring/score"
	"dorsal/lang"
	"dorsal/ops/imagefile"
)

// maxTiles is how many photos a contact sheet shows. Of more, it shows a spread.
const maxTiles = 144

// An InspectRequest asks what was understood of a dataset.
type InspectRequest struct {
	Data   Data
	Range  lang.Range // in which the sheet shows the photos; zero to stretch those that need it
	Draw   bool       // whether to draw a contact sheet
	Output string     // the file for the sheet, which implies Draw; "" for none
}

// An Inspection is what was understood of a dataset.
type Inspection struct {
	Layout            string          `json:"layout"`
	Images            int             `json:"images"`
	WithTarget        int             `json:"with_target"`
	WithIgnored       int             `json:"with_ignored"`
	Objects           int             `json:"objects"`
	MedianTargetShare float64         `json:"median_target_share"`
	Classes           []dataset.Class `json:"classes"`
	Splits            map[string]int  `json:"splits"`
	Strays            []dataset.Stray `json:"strays"`
	Warnings          []string        `json:"warnings"`

	Set   *dataset.Set `json:"-"`
	Sheet image.Image  `json:"-"` // nil unless it was asked for
}

// Inspect reads a dataset, every photo included, and describes it.
func Inspect(ctx context.Context, env Env, r InspectRequest) (*Inspection, error) {
	set, err := r.Data.Open(ctx)
	if err != nil {
		return nil, err
	}
	if err := CheckOutput(lang.PictureType, r.Output); err != nil {
		return nil, err
	}
	if err := decodeAll(ctx, env, set); err != nil {
		return nil, err
	}
	in := &Inspection{
		Layout:            set.Layout,
		Images:            len(set.Items),
		WithTarget:        set.WithTarget(),
		WithIgnored:       set.WithIgnored(),
		Objects:           set.Objects(),
		MedianTargetShare: set.MedianTargetShare(),
		Classes:           set.Classes(),
		Splits:            map[string]int{},
		Strays:            append([]dataset.Stray{}, set.Strays...),
		Warnings:          append([]string{}, set.Warnings...),
		Set:               set,
	}
	for _, item := range set.Items {
		if item.Split != "" {
			in.Splits[item.Split]++
		}
	}
	if !r.Draw && r.Output == "" {
		return in, nil
	}
	in.Sheet, err = contactSheet(ctx, env, set, r.Range)
	if err != nil || r.Output == "" {
		return in, err
	}
	return in, imagefile.Write(r.Output, in.Sheet)
}

// decodeAll finds the photos that are damaged past their headers, and names the first few.
func decodeAll(ctx context.Context, env Env, set *dataset.Set) error {
	const mostNamed = 10
	job := stream.Job[struct{}]{Copies: 1}
	job.Do = func(_ context.Context, _ int, photo stream.Photo) (struct{}, error) {
		_, err := photo.Load()
		return struct{}{}, err
	}
	var failures []error
	for _, err := range stream.Each(ctx, env.Memory, slices.Values(score.Photos(set.Items, nil)), job) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			failures = append(failures, err)
		}
	}
	if more := len(failures) - mostNamed; more > 0 {
		failures = append(failures[:mostNamed], fmt.Errorf("%s cannot be read either", text.Count(more, "more photo")))
	}
	return errors.Join(failures...)
}

// contactSheet draws a set's photos with their labels.
func contactSheet(ctx context.Context, env Env, set *dataset.Set, r lang.Range) (image.Image, error) {
	items := lists.Spread(set.Items, maxTiles)
	job := stream.Job[draw.Tile]{Copies: 1}
	job.Do = func(_ context.Context, i int, photo stream.Photo) (draw.Tile, error) {
		im, err := photo.Load()
		if err != nil {
			return draw.Tile{}, err
		}
		thumbnail := draw.Labelled(im.WithRange(r), items[i].Mask, boxesOf(items[i].Objects))
		draw.Hatch(thumbnail, items[i].Ignore)
		return draw.Tile{Picture: thumbnail, Caption: items[i].Name}, nil
	}
	var tiles []draw.Tile
	for tile, err := range stream.Each(ctx, env.Memory, slices.Values(score.Photos(items, nil)), job) {
		if err != nil {
			return nil, err
		}
		tiles = append(tiles, tile)
	}
	return draw.Sheet(tiles), nil
}

// boxesOf boxes the objects that have a class, and those that a mask numbers, since they may touch.
func boxesOf(objects []dataset.Object) (boxes []draw.Box) {
	numbered := slices.ContainsFunc(objects, func(o dataset.Object) bool { return o.Number != objects[0].Number })
	for _, o := range objects {
		if o.Class != "" || numbered {
			boxes = append(boxes, draw.Box{Rect: o.Box, Class: o.Class})
		}
	}
	return boxes
}
