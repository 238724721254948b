package stream

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"sync"

	"dorsal/eval/detect"
	"dorsal/eval/plan"
	"dorsal/lang"
	"dorsal/ops"
)

// An outliner is the part of a [Stream] that only a program with classes has.
type outliner struct {
	tiling  *plan.Tiling // of each class's chance, and then of the cores that there are
	classes []lang.Class
}

// All outliners share their buffers, which are many, since one is often made for only a few photos.
var outlineScratch sync.Pool

func compileOutliner(p *lang.Program) (*Stream, error) {
	outputs, err := plan.NewLowerer().Outputs(p)
	if err != nil {
		return nil, err
	}
	cores := slices.DeleteFunc(outputs.Cores, func(n *plan.Node) bool { return n == nil })
	tiling := plan.NewTiling(slices.Concat(outputs.Chances, cores))
	return &Stream{Program: p, outliner: &outliner{tiling, p.Classes()}, scratch: &outlineScratch}, nil
}

// CheckOutliner says why a program gives no outlines, and what to do. It is nil if the program gives them.
func CheckOutliner(p *lang.Program) error {
	if p.IsOutliner() {
		return nil
	}
	return fmt.Errorf("%s finds places and gives no outlines: for a program that does, "+
		"run dorsal evolve DATA --fitness outline, or write an EFI_ tree with a :class", p.Name)
}

// Outlines are the objects in one image. No two share a pixel.
type Outlines struct {
	Size    image.Point
	Classes []lang.Class     // that were looked for
	Objects []detect.Outline // in the order of their first pixels, row by row
}

// Outline runs an outliner on an image, on every core. A large image is done in tiles, with the same result.
func (s *Stream) Outline(ctx context.Context, photo Photo) (*Outlines, error) {
	if err := CheckOutliner(s.Program); err != nil {
		return nil, err
	}
	segmentation, err := s.segment(ctx, photo, func(plan.Tile) {})
	if err != nil {
		return nil, err
	}
	return outlinesOf(segmentation, s.outliner.classes, photo.Size, photo.workingSize(s.Program)), nil
}

// OutlineBytes estimates the memory that outlining a photo takes, beside its image.
func (s *Stream) OutlineBytes(photo Photo) int64 {
	if s.outliner == nil {
		return 0
	}
	pixels := int64(photo.Size.X) * int64(photo.Size.Y)
	return detect.SegmentationBytes*pixels + s.outliner.tiling.Bytes(photo.workingSize(s.Program))
}

func (p Photo) workingSize(program *lang.Program) image.Point {
	frame := p.Frame(program.Size)
	return image.Pt(frame.W, frame.H)
}

// Fitted returns a map of the photo's shape at the photo's size.
func (p Photo) Fitted(m ops.Map) (ops.Map, error) {
	if !hasShape(m, p.Size) {
		const format = "the map is %d × %d, which is not the shape of %s, %d × %d"
		return m, fmt.Errorf(format, m.W, m.H, p.Name, p.Size.X, p.Size.Y)
	}
	return m.Resize(p.Size.X, p.Size.Y), nil
}

func outlinesOf(s *detect.Segmentation, classes []lang.Class, size, working image.Point) *Outlines {
	scale := ops.Stretching(size, working)
	return &Outlines{size, lang.Chosen(classes), s.Outlines(classes, scale.X*scale.Y)}
}

// segment decides the class of each of the photo's own pixels. It passes visit the tiles of the working image.
func (s *Stream) segment(ctx context.Context, photo Photo, visit func(plan.Tile)) (*detect.Segmentation, error) {
	b := s.takeScratch()
	defer s.scratch.Put(b)
	working, err := photo.working(InputOf(s.Program), &b.resizer)
	if err != nil {
		return nil, err
	}
	size := working.Grid.Base
	var segmentation *detect.Segmentation // made late, since the earlier passes over a large photo need the room
	var resized []ops.Map
	err = b.machine.Cover(ctx, s.outliner.tiling, working, func(tile plan.Tile) {
		visit(tile)
		if segmentation == nil {
			segmentation = detect.NewSegmentation(photo.Size)
		}
		if size == photo.Size {
			s.outliner.fill(segmentation, tile)
			return
		}
		for i := range tile.Maps {
			if i == len(resized) {
				resized = append(resized, ops.NewMap(size.X, size.Y))
			}
			tile.PasteInto(resized[i], i, 1)
		}
	})
	if err == nil && resized != nil {
		s.outliner.fillResized(segmentation, resized, photo.Size)
	}
	return segmentation, err
}

func (o *outliner) fill(s *detect.Segmentation, tile plan.Tile) {
	chances, rest := tile.Maps[:len(o.classes)], tile.Maps[len(o.classes):]
	cores := make([]ops.Map, len(o.classes))
	for i, class := range o.classes {
		if class.Cores != "" {
			cores[i] = rest[0]
			rest = rest[1:]
		}
	}
	s.Fill(tile.Box, tile.Origin, chances, cores)
}

// fillResized brings maps of the working size to the photo's, a strip at a time.
func (o *outliner) fillResized(s *detect.Segmentation, maps []ops.Map, size image.Point) {
	const stripPixels = 1 << 19
	rows := min(max(stripPixels/size.X, 1), size.Y)
	resampler := ops.NewResampler(maps[0].Size(), size, ops.Stretching(maps[0].Size(), size))
	strips := make([]ops.Map, len(maps))
	for i := range strips {
		strips[i] = ops.NewMap(size.X, rows)
	}
	for top := 0; top < size.Y; top += rows {
		box := image.Rect(0, top, size.X, min(top+rows, size.Y))
		for i, m := range maps {
			resampler.ApplyFrom(strips[i].Rows(0, box.Dy()), m, top)
		}
		o.fill(s, plan.Tile{Box: box, Origin: box.Min, Maps: strips})
	}
}

// attendOutliner takes the greatest chance of any class as the program's map.
func (s *Stream) attendOutliner(ctx context.Context, photo Photo) (*Attention, error) {
	size := photo.workingSize(s.Program)
	greatest := ops.NewMap(size.X, size.Y)
	segmentation, err := s.segment(ctx, photo, func(tile plan.Tile) {
		for i, class := range s.outliner.classes {
			if !class.Omitted {
				greatest.Raise(tile.Box.Min, tile.Maps[i], tile.Box.Sub(tile.Origin))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	cells := ops.NewMap(ops.Reduced(size.X, ops.CellLevel-1), ops.Reduced(size.Y, ops.CellLevel-1))
	ops.Average(cells, greatest, ops.Scale{X: ops.Cell, Y: ops.Cell})
	a := s.newAttention(photo, plan.MapValue(greatest), cells)
	a.segmentation = segmentation
	return a, nil
}

// Outlines returns an outliner's objects. A threshold that is not nil stands in for that of each class.
func (a *Attention) Outlines(threshold *float64) (*Outlines, error) {
	if err := CheckOutliner(a.program); err != nil {
		return nil, err
	}
	classes := a.program.Classes()
	for i := 0; i < len(classes) && threshold != nil; i++ {
		classes[i].Threshold = *threshold
	}
	return outlinesOf(a.segmentation, classes, a.Size, a.Raw.Size()), nil
}

// ClassMask returns a picture of each pixel's class number, in which the ground is 0.
func (o *Outlines) ClassMask() *image.Gray {
	mask := image.NewGray(image.Rectangle{Max: o.Size})
	for _, object := range o.Objects {
		for _, r := range object.Mask.Runs {
			repeat(mask.Pix[int(r.Y)*mask.Stride:][r.X0:r.X1], byte(object.Number))
		}
	}
	return mask
}

// ObjectMask returns a picture in which the objects are numbered from 1, and the ground is 0.
func (o *Outlines) ObjectMask() (*image.Gray16, error) {
	if len(o.Objects) > math.MaxUint16 {
		return nil, fmt.Errorf("a 16-bit mask numbers at most %d objects, and there are %d: "+
			"raise the program's :least-area, or write the classes alone", math.MaxUint16, len(o.Objects))
	}
	mask := image.NewGray16(image.Rectangle{Max: o.Size})
	for i, object := range o.Objects {
		for _, r := range object.Mask.Runs {
			repeat(mask.Pix[int(r.Y)*mask.Stride:][2*r.X0:2*r.X1], byte((i+1)>>8), byte(i+1))
		}
	}
	return mask, nil
}

// repeat fills dst with copies of a pattern.
func repeat(dst []byte, pattern ...byte) {
	for filled := copy(dst, pattern); filled < len(dst); filled *= 2 {
		copy(dst[filled:], dst[:filled])
	}
}
