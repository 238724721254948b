package detect

import (
	"image"
	"math"
	"slices"

	"dorsal/internal/base/kernel"
	"dorsal/internal/base/parallel"
	"dorsal/lang"
	"dorsal/ops"
)

// An Outline is an object that an outliner found.
type Outline struct {
	Object
	Number     int     // of its class, in masks
	Confidence float64 // the mean chance over it
}

// WithMask returns an outline of the same class and confidence, with other pixels.
func (o Outline) WithMask(mask ops.Mask) Outline {
	o.Mask = mask
	o.Box = mask.Bounds()
	return o
}

// A Segmentation says which class each pixel of a photo belongs to, and holds what is needed to part them into objects.
type Segmentation struct {
	size    image.Point
	classes []uint8  // the place of each pixel's class, from 1; 0 is the ground
	chances []uint16 // the greatest
	cores   []uint8  // the [ops.Height] of the cores of the pixel's class
}

// SegmentationBytes is what a segmentation takes for each pixel.
const SegmentationBytes = 4

// NewSegmentation returns one that is all ground.
func NewSegmentation(size image.Point) *Segmentation {
	area := size.X * size.Y
	return &Segmentation{size, make([]uint8, area), make([]uint16, area), make([]uint8, area)}
}

// Segment returns the segmentation of whole maps: see [Segmentation.Fill].
func Segment(chances, cores []ops.Map) *Segmentation {
	s := NewSegmentation(chances[0].Size())
	s.Fill(image.Rectangle{Max: s.size}, image.Point{}, chances, cores)
	return s
}

// Fill decides the pixels of a box, once, from maps whose top left corner lies at origin in the photo.
// There is a map of chances in 0..1 for each class, and one of cores, which is the zero map if the class has none.
// A pixel belongs to some class where the chances sum to over ½, and then to the first with the greatest.
func (s *Segmentation) Fill(box image.Rectangle, origin image.Point, chances, cores []ops.Map) {
	within := box.Sub(origin)
	w := box.Dx()
	parallel.Rows(w, box.Dy(), func(y0, y1 int) {
		total, best, scaled, scale := ops.Aligned(w), ops.Aligned(w), ops.Aligned(w), ops.Aligned(w)
		kernel.Fill(scale, math.MaxUint16)
		for y := y0; y < y1; y++ {
			from := (within.Min.Y+y)*chances[0].W + within.Min.X
			to := (box.Min.Y+y)*s.size.X + box.Min.X
			copy(total, chances[0].Pix[from:])
			copy(best, total)
			for _, chance := range chances[1:] {
				kernel.Add(total, total, chance.Pix[from:][:w])
				kernel.Max(best, best, chance.Pix[from:][:w])
			}
			kernel.Mul(scaled, best, scale)
			kernel.RoundLevels(s.chances[to:][:w], scaled)
			for x, sum := range total {
				if sum <= 0.5 {
					continue
				}
				class := 0
				for class < len(chances)-1 && chances[class].Pix[from+x] != best[x] {
					class++
				}
				s.classes[to+x] = uint8(class + 1)
				if cores[class].Pix != nil {
					s.cores[to+x] = ops.Height(cores[class].Pix[from+x])
				}
			}
		}
	})
}

// Outlines returns the objects of each class that are large and confident enough, in the order of their first pixels.
// One working pixel covers pixelArea of the photo's.
func (s *Segmentation) Outlines(classes []lang.Class, pixelArea float64) []Outline {
	return Keep(s.Candidates(classes), classes, pixelArea)
}

// Candidates is [Segmentation.Outlines] whatever their area and confidence.
func (s *Segmentation) Candidates(classes []lang.Class) (found []Outline) {
	var seeds ops.Mask
	if slices.ContainsFunc(classes, func(c lang.Class) bool { return c.Cores != "" }) {
		seeds = ops.Above(s.size, s.cores, ops.MiddleHeight)
	}
	for i, mask := range s.masks(classes) {
		var parts []ops.Mask
		switch {
		case classes[i].Omitted:
		case classes[i].Cores == "":
			parts = mask.Parts()
		default:
			parts = ops.Watershed(mask, seeds, s.cores)
		}
		like := Outline{Object: Object{Class: classes[i].Name}, Number: classes[i].Number}
		for _, part := range parts {
			like.Confidence = ops.MeanOver(part, s.chances) / math.MaxUint16
			found = append(found, like.WithMask(part))
		}
	}
	SortOutlines(found)
	return found
}

// SortOutlines puts them in the order of their first pixels, row by row.
func SortOutlines(outlines []Outline) {
	slices.SortFunc(outlines, func(a, b Outline) int { return a.Mask.Runs[0].Compare(b.Mask.Runs[0]) })
}

// Keep returns the outlines that have their class's least area and confidence.
func Keep(candidates []Outline, classes []lang.Class, pixelArea float64) (kept []Outline) {
	for _, o := range candidates {
		i := slices.IndexFunc(classes, func(c lang.Class) bool { return c.Name == o.Class })
		if i >= 0 && o.Confidence >= classes[i].Threshold && float64(o.Mask.Area()) >= classes[i].LeastArea*pixelArea {
			kept = append(kept, o)
		}
	}
	return kept
}

// masks returns the pixels of each class, with the holes that it fills.
func (s *Segmentation) masks(classes []lang.Class) []ops.Mask {
	target := ops.Above(s.size, s.classes, 0)
	masks := slices.Repeat([]ops.Mask{{W: s.size.X, H: s.size.Y}}, len(classes))
	for _, r := range target.Runs {
		row := s.classes[int(r.Y)*s.size.X:]
		for x := r.X0; x < r.X1; {
			start := x
			for x < r.X1 && row[x] == row[start] {
				x++
			}
			mask := &masks[row[start]-1]
			mask.Runs = append(mask.Runs, ops.Run{Y: r.Y, X0: start, X1: x})
		}
	}
	if !slices.ContainsFunc(classes, func(c lang.Class) bool { return c.FillHoles }) {
		return masks
	}
	for i, filled := range ops.FillHoles(s.size, masks) {
		if classes[i].FillHoles {
			masks[i] = filled
		}
	}
	return masks
}
