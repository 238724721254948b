package label

import (
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"path"
	"strconv"
	"strings"

	"dorsal/internal/data/region"
	"dorsal/ops"
)

// A cvatFile is in the format "CVAT for images 1.1".
type cvatFile struct {
	Images []cvatImage `xml:"image"`
	Tracks []struct{}  `xml:"track"`
}

type cvatImage struct {
	Name   string      `xml:"name,attr"`
	Subset string      `xml:"subset,attr"`
	Width  word        `xml:"width,attr"`
	Height word        `xml:"height,attr"`
	Shapes []cvatShape `xml:",any"`
}

type cvatShape struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
}

func parseCVAT(contents string) (File, error) {
	file := File{Format: CVAT, Many: true}
	doc, err := decodeXML[cvatFile](contents)
	if err != nil {
		return file, err
	}
	if len(doc.Tracks) > 0 {
		return file, errors.New(`holds the tracks of a video; export it as "CVAT for images"`)
	}
	if len(doc.Images) == 0 {
		return File{}, errUnknownXML
	}
	for _, im := range doc.Images {
		if im.Name == "" {
			return file, errors.New("an image has no name")
		}
		// A project's export keeps each subset's photos in a folder of its name.
		record := Record{Photo: path.Join(im.Subset, im.Name), Subset: im.Subset, Size: sizeOf(im.Width, im.Height)}
		for i, shape := range im.Shapes {
			place := fmt.Sprintf("shape %d of %s", i+1, im.Name)
			marks, err := shape.marks(place)
			if err != nil {
				return file, fmt.Errorf("%s: %w", place, err)
			}
			record.Marks = append(record.Marks, marks...)
		}
		file.Records = append(file.Records, record)
	}
	return file, nil
}

func (s cvatShape) text(name string) string {
	for _, a := range s.Attributes {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func (s cvatShape) numbers(names ...string) ([]float64, error) {
	values := make([]float64, len(names))
	for i, name := range names {
		v, err := parseNumber(s.text(name))
		if err != nil {
			return nil, fmt.Errorf("in its %s, %w", name, err)
		}
		values[i] = v
	}
	return values, nil
}

// marks returns none for a tag, which is about the whole photo, and one for each point of a set of points.
func (s cvatShape) marks(place string) (marks []Mark, err error) {
	mark := Mark{Class: s.text("label"), Place: place}
	if group := s.text("group_id"); group != "0" {
		mark.Group = group
	}
	switch s.XMLName.Local {
	case "tag":
		return nil, nil
	case "box", "ellipse":
		mark.Outline, err = s.rotatedOutline()
	case "mask":
		mark.Pixels, err = s.mask()
	case "polygon", "polyline", "points":
		return s.pointMarks(mark)
	default:
		err = errShape(s.XMLName.Local)
	}
	return []Mark{mark}, err
}

func (s cvatShape) rotatedOutline() (region.Outline, error) {
	degrees, err := parseRotation(s.text("rotation"))
	if err != nil {
		return nil, err
	}
	if s.XMLName.Local == "ellipse" {
		v, err := s.numbers("cx", "cy", "rx", "ry")
		if err != nil {
			return nil, err
		}
		return region.Ellipse(region.Point{X: v[0], Y: v[1]}, v[2], v[3], region.Radians(degrees)), nil
	}
	v, err := s.numbers("xtl", "ytl", "xbr", "ybr")
	if err != nil {
		return nil, err
	}
	return rotatedBox(v[0], v[1], v[2], v[3], degrees), nil
}

// pointMarks reads a list such as "1,2;3,4".
func (s cvatShape) pointMarks(mark Mark) (marks []Mark, err error) {
	var points []region.Point
	for pair := range strings.SplitSeq(s.text("points"), ";") {
		xy, err := parseNumbers(strings.Split(pair, ",")...)
		if err != nil || len(xy) != 2 {
			return nil, fmt.Errorf("the point %.40q is not a pair of numbers", pair)
		}
		points = append(points, pairUp(xy)...)
	}
	switch s.XMLName.Local {
	case "polygon":
		mark.Outline = region.Outline{points}
	case "polyline":
		mark.Outline = region.Stroke(points...)
	default:
		for _, p := range points {
			mark.Outline = region.Stroke(p)
			marks = append(marks, mark)
		}
		return marks, nil
	}
	return []Mark{mark}, nil
}

// mask reads run lengths that go along the rows of the mask's own box.
func (s cvatShape) mask() (Pixels, error) {
	v, err := s.numbers("left", "top", "width", "height")
	if err != nil {
		return nil, err
	}
	var counts []int
	for count := range strings.SplitSeq(s.text("rle"), ",") {
		n, err := strconv.Atoi(strings.TrimSpace(count))
		if err != nil {
			return nil, fmt.Errorf("in its rle, %.40q is not a whole number", count)
		}
		counts = append(counts, n)
	}
	corner := image.Pt(int(v[0]), int(v[1]))
	box := image.Pt(int(v[2]), int(v[3]))
	return func(size image.Point) (ops.Mask, error) {
		if !fits(box, size) {
			return ops.Mask{}, errors.New("its mask does not fit the picture")
		}
		patch, err := rowRuns(counts, box)
		return region.Paste(patch, corner, size), err
	}, nil
}
