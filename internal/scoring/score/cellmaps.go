package score

import (
	"context"
	"image"

	"dorsal/eval/plan"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// cellMaps are what an [OwnFitness] sees of a photo. They are valid only during its call.
type cellMaps struct {
	Name     string
	Saliency plan.Value // from [focus.Target.Stretch]
	// Mask is the density of fixations scaled to a peak of 1; with none, the Fixations;
	// and with neither, the share of each cell's labelled pixels that are target.
	Mask      plan.Value
	Fixations plan.Value // 1 in each cell that holds one
}

// measureOwn returns a user's fitness of an unstretched map of cells. The photo's target must have been made.
func (s *Scorer) measureOwn(
	ctx context.Context, own *OwnFitness, e *Evaluator, photo int, cells ops.Map,
) (_ float64, err error) {
	frame := s.runner.Frame(photo)
	if s.cellMaps[photo] == nil {
		s.cellMaps[photo], err = labelsOnCells(s.Items[photo], frame, s.targets[photo])
		if err != nil {
			return 0, err
		}
	}
	e.prepare(frame)
	s.targets[photo].Stretch(e.saliency, cells)
	maps := *s.cellMaps[photo]
	maps.Saliency = plan.Value{Map: e.saliency, Grid: maps.Mask.Grid}
	return own.measure(ctx, maps)
}

// labelsOnCells returns an item's maps, but for the saliency.
func labelsOnCells(item dataset.Item, frame focus.Frame, target *focus.Target) (*cellMaps, error) {
	fixations := fixatedCells(item, frame)
	mask := fixations
	switch {
	case item.HasDensity():
		density, err := item.Density()
		if err != nil {
			return nil, err
		}
		mask = densityOnCells(density.Resize(frame.W, frame.H), frame)
	case len(item.Points) == 0:
		mask = ops.NewMap(frame.Columns(), frame.Rows())
		for cell, pixels := range target.Pixels {
			mask.Pix[cell] = float32(pixels) / float32(max(target.Labelled[cell], pixels, 1))
		}
	}
	grid := plan.Grid{Base: image.Pt(frame.W, frame.H), Level: ops.CellLevel}
	return &cellMaps{
		Name:      item.Photo().Name,
		Mask:      plan.Value{Map: mask, Grid: grid},
		Fixations: plan.Value{Map: fixations, Grid: grid},
	}, nil
}

func fixatedCells(item dataset.Item, frame focus.Frame) ops.Map {
	cells := ops.NewMap(frame.Columns(), frame.Rows())
	for _, p := range item.Points {
		if p.In(image.Rect(0, 0, item.Mask.W, item.Mask.H)) {
			x := (2*p.X + 1) * frame.W / (2 * item.Mask.W) // the working pixel that its centre falls in
			y := (2*p.Y + 1) * frame.H / (2 * item.Mask.H)
			cells.Row(y / ops.Cell)[x/ops.Cell] = 1
		}
	}
	return cells
}

// densityOnCells averages a density of the working size over each cell, and scales it to a peak of 1.
func densityOnCells(density ops.Map, frame focus.Frame) ops.Map {
	cells := ops.NewMap(frame.Columns(), frame.Rows())
	for cell := range cells.Pix {
		pixels := density.Crop(frame.Pixels(cell)).Pix
		cells.Pix[cell] = float32(lists.Sum(pixels) / float64(len(pixels)))
	}
	if _, peak := cells.Range(); peak > 0 {
		for cell := range cells.Pix {
			cells.Pix[cell] /= peak
		}
	}
	return cells
}
