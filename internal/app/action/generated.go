package action

import (
	"context"
	"fmt"
	"image"
	"strconv"
	"strings"

	"dorsal/eval/stream"
	"dorsal/internal/base/parallel"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/sample"
	"dorsal/ops"
)

// A SceneKind is a kind of generated photo. It begins the names of such photos.
type SceneKind string

const (
	ManyReds SceneKind = "scene"   // shelves with one red can, and other things that are as red
	OneRed   SceneKind = "one-red" // shelves on which only the can is red, as in the paper's photos
	Smear    SceneKind = "smear"   // blood, with several white cells
)

func (k SceneKind) layOut(seed uint64) sample.Picture {
	switch k {
	case OneRed:
		return sample.OneRedScene(seed)
	case Smear:
		return sample.Smear(seed)
	}
	return sample.Scene(seed)
}

// SamplePhoto returns a generated scene of the usual kind.
func SamplePhoto(seed uint64) stream.Photo { return ManyReds.Photo(seed) }

// Photo returns a generated scene.
func (k SceneKind) Photo(seed uint64) stream.Photo {
	scene := k.layOut(seed)
	return stream.Photo{
		Name: "sample",
		Size: image.Pt(scene.Mask.W, scene.Mask.H),
		Load: func() (*ops.Image, error) { return scene.Paint(), nil },
	}
}

// Sample returns the built-in dataset of shelves.
func Sample() *dataset.Set { return ManyReds.builtIn("sample") }

// Smears returns the built-in dataset of blood smears.
func Smears() *dataset.Set { return Smear.builtIn("smears") }

// builtIn returns a dataset of 16 photos to train on, and 24 to test on.
func (k SceneKind) builtIn(name string) *dataset.Set {
	items := make([]dataset.Item, 40)
	for i := range items {
		items[i] = k.item(uint64(1 + i))
		items[i].Split = dataset.Test
		if i < 16 {
			items[i].Split = dataset.Train
		}
	}
	return dataset.New(name, "generated", items)
}

// Scenes returns generated scenes, from one seed up.
func Scenes(ctx context.Context, kind SceneKind, count int, seed uint64) (*dataset.Set, error) {
	items := make([]dataset.Item, count)
	err := parallel.For(ctx, count, func(_, i int) error {
		items[i] = kind.item(seed + uint64(i))
		return nil
	})
	if err != nil {
		return nil, err
	}
	option := ""
	if kind == OneRed {
		option = " :reds one"
	}
	return dataset.New(fmt.Sprintf("(scenes %d :seed %d%s)", count, seed, option), "generated", items), nil
}

// Popouts returns so many generated pictures of each kind, from one seed up.
func Popouts(ctx context.Context, kinds []string, count int, seed uint64) (*dataset.Set, error) {
	items := make([]dataset.Item, len(kinds)*count)
	err := parallel.For(ctx, len(items), func(_, i int) (err error) {
		items[i], err = popoutItem(kinds[i/count], seed+uint64(i%count))
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(kinds) == 1 {
		return dataset.New(kinds[0], "generated", items), nil
	}
	return dataset.New("popout", "generated", items), nil
}

// item keeps only the mask, and lays the scene out again to paint it, so that a large set stays small.
func (k SceneKind) item(seed uint64) dataset.Item {
	paint := func() *ops.Image { return k.layOut(seed).Paint() }
	return dataset.Generated(fmt.Sprintf("%s-%05d", k, seed), k.layOut(seed).Mask, paint)
}

func popoutItem(kind string, seed uint64) (dataset.Item, error) {
	picture, err := sample.Popout(kind, seed)
	if err != nil {
		return dataset.Item{}, err
	}
	paint := func() *ops.Image {
		again, _ := sample.Popout(kind, seed) // it has succeeded once
		return again.Paint()
	}
	return dataset.Generated(fmt.Sprintf("%s-%d", kind, seed), picture.Mask, paint), nil
}

// regenerate makes a generated photo again, from the kind and the seed in its name.
func regenerate(name string) (dataset.Item, error) {
	cut := strings.LastIndexByte(name, '-')
	seed, err := strconv.ParseUint(name[cut+1:], 10, 64)
	if cut < 0 || err != nil {
		return dataset.Item{}, fmt.Errorf("%s has no file, and is not a generated photo", name)
	}
	if kind := SceneKind(name[:cut]); kind == ManyReds || kind == OneRed || kind == Smear {
		return kind.item(seed), nil
	}
	return popoutItem(name[:cut], seed)
}
