package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"dorsal/internal/base/fileio"
	"dorsal/internal/data/label"
	"dorsal/internal/data/maskfile"
	"dorsal/internal/data/region"
	"dorsal/ops"
)

// overhang is the share of a side by which a shape may leave the picture without remark.
const overhang = 0.1

func (e *entry) addRecord(c claim) error {
	size, turn, err := e.frame(c.label, c.record.Size)
	if err != nil {
		return err
	}
	if c.rank == lastResort {
		e.notes.add(c.label.name, "is not named after a photo, so it is paired by the name inside it")
	}
	groups := map[[2]string]int{} // the part of each class and group
	for _, mark := range c.record.Marks {
		mask, err := e.drawMark(c.label, mark, size)
		if err != nil {
			return fmt.Errorf("%s: %s: %w", c.label.path, mark.Place, err)
		}
		if len(mask.Runs) == 0 {
			e.notes.add(c.label.name+": "+mark.Place, "marks no pixel of the picture")
			continue
		}
		e.addMark(mark, region.Turn(mask, turn), groups)
	}
	e.parts = slices.DeleteFunc(e.parts, func(p part) bool { return len(p.Mask.Runs) == 0 })
	if e.dropRepeats() {
		e.notes.add(c.label.name, "repeats an object exactly, which is counted once")
	}
	for _, p := range c.record.Points {
		pixel := image.Pt(int(math.Floor(p.X+0.5)), int(math.Floor(p.Y+0.5)))
		if pixel.In(image.Rectangle{Max: size}) {
			e.Points = append(e.Points, turn.Place(pixel, size))
		} else {
			e.notes.add(c.label.name, "has a fixation outside the picture, which is left out")
		}
	}
	return nil
}

// addMark paints a mark's mask over those before it.
func (e *entry) addMark(mark label.Mark, mask ops.Mask, groups map[[2]string]int) {
	if mark.Kind == label.Ground || mark.Kind == label.Void {
		for i, p := range e.parts {
			e.parts[i].setMask(p.Mask.Subtract(mask))
		}
	}
	if mark.Kind == label.Ground {
		return
	}
	group := [2]string{mark.Class, mark.Group}
	if i, seen := groups[group]; seen && mark.Group != "" {
		e.parts[i].setMask(ops.Union(e.header.Size(), e.parts[i].Mask, mask))
		return
	}
	groups[group] = len(e.parts)
	like := Object{Class: cmp.Or(mark.Class, mark.Number), Number: mark.Number}
	e.addParts(part{Object: like, kind: mark.Kind}, mask)
}

// dropRepeats keeps the first of the parts that have one class and the same pixels, and reports whether there were any.
func (e *entry) dropRepeats() bool {
	type key struct {
		class string
		kind  label.Kind
		box   image.Rectangle
	}
	seen := map[key][]ops.Mask{}
	before := len(e.parts)
	e.parts = slices.DeleteFunc(e.parts, func(p part) bool {
		k := key{p.Class, p.kind, p.Box}
		if slices.ContainsFunc(seen[k], func(m ops.Mask) bool { return slices.Equal(m.Runs, p.Mask.Runs) }) {
			return true
		}
		seen[k] = append(seen[k], p.Mask)
		return false
	})
	return len(e.parts) < before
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
		return ops.Mask{}, fmt.Errorf("lies wholly outside %s, which is %d × %d; "+
			"was it drawn on a picture of another size?", e.Name, size.X, size.Y)
	case !mark.Relative && max(hi.X, hi.Y) <= 1 && min(hi.X-lo.X, hi.Y-lo.Y) > 0 && hi.X-lo.X < 1:
		return ops.Mask{}, errors.New("is in fractions of the picture, but this format takes pixels")
	case max(-lo.X/w, -lo.Y/h, hi.X/w-1, hi.Y/h-1) > overhang:
		e.notes.add(from.name+": "+mark.Place,
			"reaches far outside the picture; check that it was drawn on this photo, at this size")
	}
	return outline.Fill(size), nil
}

// addParts adds a part like the given one for each mask.
func (e *entry) addParts(like part, masks ...ops.Mask) {
	for _, mask := range masks {
		like.setMask(mask)
		e.parts = append(e.parts, like)
	}
}

func (p *part) setMask(mask ops.Mask) {
	p.Mask = mask
	p.Box = mask.Bounds()
}

func (e *entry) addMask(from *file, opts Options) error {
	mask, err := maskfile.Read(from.path, maskfile.Options{
		Exact:      opts.Values != "" || len(opts.Ignore) > 0,
		Dark:       opts.Target == Dark,
		KeepGround: len(opts.Classes)+len(opts.Ignore) > 0,
	})
	if err != nil {
		return err
	}
	_, turn, err := e.frame(from, mask.Size)
	if err != nil {
		return err
	}
	e.notes.add(from.name, mask.Warning)
	parts := make([][]ops.Mask, len(mask.Layers))
	for i, layer := range mask.Layers {
		mask.Layers[i].Mask = region.Turn(layer.Mask, turn)
		if !layer.Ground {
			parts[i] = mask.Layers[i].Mask.Parts()
		}
	}
	e.masks = append(e.masks, maskLabel{mask, from.name, parts})
	return nil
}

func (e *entry) addFixationMap(from *file) error {
	version := fileio.VersionOf(from.path)
	mask, dots, err := maskfile.ReadFixations(from.path)
	if err != nil {
		return err
	}
	_, turn, err := e.frame(from, image.Pt(mask.W, mask.H))
	switch {
	case err != nil, len(mask.Runs) == 0:
		return err
	case dots && e.Points == nil, !dots && !e.HasDensity():
	default:
		return fmt.Errorf("%s: %s has such fixations already from another file; choose with --labels", from.path,
			e.Name)
	}
	mask = region.Turn(mask, turn)
	if dots {
		for _, r := range mask.Runs {
			for x := r.X0; x < r.X1; x++ {
				e.Points = append(e.Points, image.Pt(int(x), int(r.Y)))
			}
		}
		return nil
	}
	e.addParts(part{}, mask.Parts()...)
	e.DensityFile = &DensityFile{Path: from.path, Turn: turn, version: version}
	return nil
}
