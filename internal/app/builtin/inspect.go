package builtin

import (
	"context"
	"fmt"
	"image"
	"strings"

	"dorsal/eval"
	"dorsal/internal/base/parallel"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/render/draw"
)

const (
	// maxTiles is how many photos a contact sheet shows. Of more, it shows a spread.
	maxTiles = 144
	// maxListed is how many strays are named in text.
	maxListed = 20
)

// An Inspection is what was understood of a dataset.
type Inspection struct {
	Layout            string          `json:"layout"`
	Images            int             `json:"images"`
	WithTarget        int             `json:"with_target"`
	MedianTargetShare float64         `json:"median_target_share"`
	Classes           []dataset.Class `json:"classes"`
	Splits            map[string]int  `json:"splits"`
	Strays            []dataset.Stray `json:"strays"`
	Warnings          []string        `json:"warnings"`

	summary string
}

// Inspect describes a dataset.
func Inspect(set *dataset.Set) Inspection {
	in := Inspection{
		set.Layout, len(set.Items), set.WithTarget(), set.MedianTargetShare(), append([]dataset.Class{}, set.Classes()...),
		map[string]int{}, append([]dataset.Stray{}, set.Strays...), append([]string{}, set.Warnings...), set.Summary(),
	}
	for _, item := range set.Items {
		if item.Split != "" {
			in.Splits[item.Split]++
		}
	}
	return in
}

func (in Inspection) String() string {
	lines := []string{in.summary}
	add := func(format string, args ...any) { lines = append(lines, text.Line(fmt.Sprintf(format, args...))) }
	for _, split := range [...]string{dataset.Train, dataset.Val, dataset.Test} {
		if n := in.Splits[split]; n > 0 {
			add("  %s: %s", split, text.Count(n, "image"))
		}
	}
	for _, class := range in.Classes {
		add("  class %s: %s in %s", class.Name, text.Count(class.Objects, "object"), text.Count(class.Images, "image"))
	}
	for _, stray := range in.Strays[:min(len(in.Strays), maxListed)] {
		add("  left out %s: %s", stray.Name, stray.Reason)
	}
	if more := len(in.Strays) - maxListed; more > 0 {
		add("  and %d more left out, which --json lists", more)
	}
	for _, warning := range in.Warnings {
		add("  warning: %s", warning)
	}
	return strings.Join(lines, "\n")
}

func (s *Session) inspect(ctx context.Context, args eval.Args) (eval.Value, error) {
	set, err := dataArg(ctx, args, "data")
	if err != nil {
		return nil, err
	}
	return s.ContactSheet(ctx, set)
}

// ContactSheet draws a set's photos with their labels.
func (s *Session) ContactSheet(ctx context.Context, set *dataset.Set) (Picture, error) {
	tiles := make([]draw.Tile, min(len(set.Items), maxTiles))
	err := parallel.For(ctx, len(tiles), func(_, i int) error {
		item := set.Items[i*len(set.Items)/len(tiles)]
		return func() error {
			photo, err := item.Image()
			if err != nil {
				return err
			}
			var boxes []draw.Box
			for _, o := range item.Objects {
				if o.Class != "" {
					boxes = append(boxes, draw.Box{Rect: o.Box, Class: o.Class})
				}
			}
			tiles[i] = draw.Tile{Picture: draw.Labelled(photo, item.Mask, boxes), Caption: item.Name}
			return nil
		}()
	})
	return Picture{Caption: Inspect(set).String(), Draw: func(image.Point) image.Image { return draw.Sheet(tiles) }, Large: true}, err
}
