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
	record := Record{Photo: doc.ImagePath, Size: sizeOf(doc.ImageWidth, doc.ImageHeight)}
	for i, s := range doc.Shapes {
		mark := Mark{Place: fmt.Sprint("shape ", i+1)}
		switch s.Label {
		case LabelMeIgnore:
			mark.Kind = Void
		case LabelMeBackground:
			mark.Kind = Ground
		default:
			mark.Class = string(s.Label)
			mark.Group = string(s.Group)
		}
		if err := s.shape(&mark); err != nil {
			return file, fmt.Errorf("%s: %w", mark.Place, err)
		}
		record.Marks = append(record.Marks, mark)
	}
	file.Records = []Record{record}
	return file, nil
}

func (s labelMeShape) shape(mark *Mark) error {
	p, err := pointPairs(s.Points)
	if err != nil {
		return err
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
	config, err := png.DecodeConfig(bytes.NewReader(encoded))
	if err != nil || !fits(image.Pt(config.Width, config.Height), size) {
		return ops.Mask{}, errors.New("its mask is not a PNG that fits the picture")
	}
	decoded, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		return ops.Mask{}, fmt.Errorf("its mask is damaged: %w", err)
	}
	im := imagefile.FromImage(decoded)
	patch := ops.Mask{W: im.W, H: im.H}
	for i, level := range im.R {
		if level > 0 {
			appendSpan(&patch, i, i+1)
		}
	}
	return region.Paste(patch, corner, size), nil
}
