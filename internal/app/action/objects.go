package action

import (
	"slices"

	"dorsal/eval/detect"
	"dorsal/eval/stream"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/lists"
	"dorsal/lang"
	"dorsal/ops"
)

// This file holds the steps of a pipeline that is written by hand. None changes the objects that it is given.

// ObjectsOf returns the 8-connected parts of a map above a floor, which is first brought to its photo's size.
// Their confidence is 1.
func ObjectsOf(m ops.Map, floor float32, class string, photo stream.Photo) (*Objects, error) {
	m, err := photo.Fitted(m)
	if err != nil {
		return nil, err
	}
	o := &Objects{Photo: photo}
	o.Size = photo.Size
	o.Classes = []lang.Class{{Name: class, Number: 1}}
	like := detect.Outline{Object: detect.Object{Class: class}, Number: 1, Confidence: 1}
	o.Objects = lists.Map(m.Above(floor).Parts(), like.WithMask)
	return o, nil
}

func (o *Objects) with(objects []detect.Outline) *Objects {
	detect.SortOutlines(objects)
	changed := *o
	changed.Objects = objects
	return &changed
}

// Watershed parts each object into one for each part of it where seeds is above ½, along the valleys of heights.
// An object with no seed is dropped.
func (o *Objects) Watershed(seeds, heights ops.Map) (*Objects, error) {
	seeds, err := o.Photo.Fitted(seeds)
	if err != nil {
		return nil, err
	}
	heights, err = o.Photo.Fitted(heights)
	if err != nil {
		return nil, err
	}
	stretched := ops.NewMap(heights.W, heights.H)
	ops.Stretch(stretched, heights)
	flood := ops.NewFlood(seeds.Above(0.5), lists.Map(stretched.Pix, ops.Height))
	var parted []detect.Outline
	for _, object := range o.Objects {
		parted = append(parted, lists.Map(flood.Part(object.Mask), object.WithMask)...)
	}
	return o.with(parted), nil
}

// FillHoles gives each object the ground that it alone surrounds.
func (o *Objects) FillHoles() *Objects {
	filled := slices.Clone(o.Objects)
	masks := lists.Map(filled, func(object detect.Outline) ops.Mask { return object.Mask })
	for i, mask := range ops.FillHoles(o.Size, masks) {
		filled[i].Mask = mask
	}
	return o.with(filled)
}

// Sized returns the objects of from least to most pixels.
func (o *Objects) Sized(least, most float64) *Objects {
	return o.with(slices.DeleteFunc(slices.Clone(o.Objects), func(object detect.Outline) bool {
		area := float64(object.Mask.Area())
		return area < least || area > most
	}))
}

// Numbers returns a map of each pixel's object, counting from 1, in which the ground is 0.
func (o *Objects) Numbers() ops.Map {
	m := ops.NewMap(o.Size.X, o.Size.Y)
	for i, object := range o.Objects {
		for _, r := range object.Mask.Runs {
			kernel.Fill(m.Row(int(r.Y))[r.X0:r.X1], float32(i+1))
		}
	}
	return m
}
