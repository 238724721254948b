package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"dorsal/internal/data/label"
	"dorsal/internal/data/maskfile"
	"dorsal/internal/data/region"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// overhang is the share of a side by which a shape may leave the picture without remark.
const overhang = 0.1

func (e *entry) addRecord(c claim) error {
	size, turn, err := e.frame(c.label, c.record.Size)
	if err != nil {
		return err
	}
	if c.sureness == lastResort {
		e.notes.add(c.label.name, "is not named after a photo, so it is paired by the name inside it")
	}
	for _, mark := range c.record.Marks {
		mask, err := e.drawMark(c.label, mark, size)
		if err != nil {
			return fmt.Errorf("%s: %s: %w", c.label.path, mark.Place, err)
		}
		if len(mask.Runs) == 0 {
			e.notes.add(c.label.name+": "+mark.Place, "marks no pixel of the picture")
			continue
		}
		e.addParts([]ops.Mask{mask}, turn, part{Object: Object{Class: cmp.Or(mark.Class, mark.Number)}, number: mark.Number})
	}
	for _, p := range c.record.Points {
		if pixel := image.Pt(int(math.Floor(p.X+0.5)), int(math.Floor(p.Y+0.5))); pixel.In(image.Rectangle{Max: size}) {
			e.Points = append(e.Points, turn.Place(pixel, size))
		} else {
			e.notes.add(c.label.name, "has a fixation outside the picture, which is left out")
		}
	}
	return nil
}

func (e *entry) drawMark(from *file, mark label.Mark, size image.Point) (ops.Mask, error) {
	if mark.Pixels != nil {
		return mark.Pixels(size)
	}
	outline := mark.Outline
	if mark.Relative {
		outline = outline.Scale(size)
	}
	lo, hi := outline.Extent()
	w, h := float64(size.X), float64(size.Y)
	switch {
	case max(-hi.X/w, -hi.Y/h, lo.X/w-1, lo.Y/h-1) > overhang:
		return ops.Mask{}, fmt.Errorf("lies wholly outside %s, which is %d × %d; was it drawn on a picture of another size?", e.Name, size.X, size.Y)
	case !mark.Relative && max(hi.X, hi.Y) <= 1 && min(hi.X-lo.X, hi.Y-lo.Y) > 0 && hi.X-lo.X < 1:
		return ops.Mask{}, errors.New("is in fractions of the picture, but this format takes pixels")
	case max(-lo.X/w, -lo.Y/h, hi.X/w-1, hi.Y/h-1) > overhang:
		e.notes.add(from.name+": "+mark.Place, "reaches far outside the picture; check that it was drawn on this photo, at this size")
	}
	return outline.Fill(size), nil
}

// addParts adds an object for each mask, of the same class as like.
func (e *entry) addParts(masks []ops.Mask, turn imagefile.Orientation, like part) {
	for _, mask := range masks {
		like.Object = newObject(region.Turn(mask, turn), like.Class)
		e.parts = append(e.parts, like)
	}
}

func (e *entry) addMask(from *file) error {
	mask, err := maskfile.Read(from.path)
	if err != nil {
		return err
	}
	_, turn, err := e.frame(from, mask.Size)
	if err != nil {
		return err
	}
	e.notes.add(from.name, mask.Warning)
	for _, layer := range mask.Layers {
		like := part{number: layer.Value, dim: layer.Dim}
		if !layer.Plain {
			like.Class = layer.Value
		}
		if 4*layer.Mask.Area() > 3*mask.Size.X*mask.Size.Y {
			e.notes.add(from.name, "marks most of the picture; if its targets are dark on light, invert it")
		}
		e.addParts(region.Parts(layer.Mask), turn, like)
	}
	return nil
}

func (e *entry) addFixationMap(from *file) error {
	mask, dots, err := maskfile.ReadFixations(from.path)
	if err != nil {
		return err
	}
	_, turn, err := e.frame(from, image.Pt(mask.W, mask.H))
	switch {
	case err != nil, len(mask.Runs) == 0:
		return err
	case dots && e.Points == nil, !dots && e.density == nil:
	default:
		return fmt.Errorf("%s: %s has such fixations already from another file; choose with --labels", from.path, e.Name)
	}
	if dots {
		for _, r := range region.Turn(mask, turn).Runs {
			for x := r.X0; x < r.X1; x++ {
				e.Points = append(e.Points, image.Pt(int(x), int(r.Y)))
			}
		}
		return nil
	}
	e.addParts(region.Parts(mask), turn, part{})
	e.density = densityReader(from.path, turn, e.header.Size())
	return nil
}

func densityReader(path string, turn imagefile.Orientation, size image.Point) func() (ops.Map, error) {
	return func() (ops.Map, error) {
		m, err := imagefile.ReadMap(path)
		switch {
		case err != nil:
			return m, err
		case turn.Size(m.Size()) != size:
			return ops.Map{}, fmt.Errorf("%s: its size has changed since it was first read", path)
		case turn == imagefile.Upright:
			return m, nil
		}
		upright := ops.NewMap(size.X, size.Y)
		imagefile.Turn(turn, upright.Pix, m.Pix, 0, m.Size())
		return upright, nil
	}
}
