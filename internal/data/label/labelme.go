package label

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"

	"dorsal/internal/data/region"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

type labelMeFile struct {
	Shapes                  []labelMeShape
	ImagePath               string
	ImageWidth, ImageHeight word
}

type labelMeShape struct {
	Label  word
	Group  word   `json:"group_id"`
	Type   string `json:"shape_type"`
	Points [][]number
	Mask   []byte // a PNG
}

func parseLabelMe(contents string) (File, error) {
	file := File{Format: LabelMe}
	doc, err := decodeJSON[labelMeFile](contents)
	if err != nil {
		return file, err
	}
	record := Record{Photo: doc.ImagePath, Size: sizeOf(doc.ImageWidth.pixels(), doc.ImageHeight.pixels())}
	groups := map[[2]word]int{}
	for i, s := range doc.Shapes {
		if s.Label == "__ignore__" || s.Label == "_background_" {
			continue
		}
		mark := Mark{Class: string(s.Label), Place: fmt.Sprint("shape ", i+1)}
		if err := s.shape(&mark); err != nil {
			return file, fmt.Errorf("%s: %w", mark.Place, err)
		}
		if group := [2]word{s.Label, s.Group}; s.Group != "" && mark.Outline != nil {
			if first, seen := groups[group]; seen {
				record.Marks[first].Outline = append(record.Marks[first].Outline, mark.Outline...)
				continue
			}
			groups[group] = len(record.Marks)
		}
		record.Marks = append(record.Marks, mark)
	}
	file.Records = []Record{record}
	return file, nil
}

func (s labelMeShape) shape(mark *Mark) error {
	var p []region.Point
	for _, xy := range s.Points {
		if len(xy) != 2 {
			return errors.New("a point is not a pair of numbers")
		}
		p = append(p, pairUp(xy)...)
	}
	switch {
	case len(p) == 0:
		return errors.New("has no points")
	case s.Type == "rectangle" && len(p) == 2:
		mark.Outline = region.Box(p[0].X, p[0].Y, p[1].X, p[1].Y)
	case s.Type == "circle" && len(p) == 2:
		radius := region.Distance(p[0], p[1])
		mark.Outline = region.Ellipse(p[0], radius, radius, 0)
	case s.Type == "" || s.Type == "polygon",
		len(p) == 4 && (s.Type == "rectangle" || s.Type == "oriented_rectangle" || s.Type == "rotation"):
		mark.Outline = region.Outline{p}
	case s.Type == "point" || s.Type == "line" || s.Type == "linestrip":
		mark.Outline = region.Stroke(p...)
	case s.Type == "mask":
		corner := image.Pt(int(p[0].X), int(p[0].Y))
		mark.Pixels = func(size image.Point) (ops.Mask, error) { return pasteMask(s.Mask, corner, size) }
	default:
		return fmt.Errorf("a %q of %d points cannot be read; draw it as a polygon", s.Type, len(p))
	}
	return nil
}

// pasteMask lays a small PNG at corner, in a picture of that size.
func pasteMask(encoded []byte, corner, size image.Point) (ops.Mask, error) {
	mask := ops.Mask{W: size.X, H: size.Y}
	if config, err := png.DecodeConfig(bytes.NewReader(encoded)); err != nil || config.Width > 2*size.X || config.Height > 2*size.Y {
		return mask, errors.New("its mask is not a PNG that fits the picture")
	}
	decoded, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		return mask, fmt.Errorf("its mask is damaged: %w", err)
	}
	patch := imagefile.FromImage(decoded)
	inside := patch.Bounds().Add(corner).Intersect(image.Rectangle{Max: size})
	row := make([]byte, size.X)
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		for x := inside.Min.X; x < inside.Max.X; x++ {
			row[x] = byte(min(patch.R[(y-corner.Y)*patch.W+x-corner.X], 1))
		}
		mask.AppendRow(y, row)
	}
	return mask, nil
}
