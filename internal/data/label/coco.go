package label

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"

	"dorsal/internal/data/region"
	"dorsal/ops"
)

type cocoFile struct {
	Images []struct {
		ID, Width, Height word
		FileName          string `json:"file_name"`
	}
	Categories  []struct{ ID, Name word }
	Annotations []cocoAnnotation
}

type cocoAnnotation struct {
	ID           word
	Image        word `json:"image_id"`
	Category     word `json:"category_id"`
	Score        word
	BBox         []number
	Segmentation json.RawMessage
}

func parseCOCO(contents string) (File, error) {
	file := File{Format: COCO, Many: true}
	doc, err := decodeJSON[cocoFile](contents)
	if err != nil {
		return file, err
	}
	if doc.Annotations == nil {
		return File{}, errors.New(`this COCO file has no "annotations"`)
	}
	names, recordOf := map[word]word{}, map[word]int{}
	for _, c := range doc.Categories {
		names[c.ID] = c.Name
	}
	for i, im := range doc.Images {
		if first, taken := recordOf[im.ID]; taken {
			return file, fmt.Errorf("images %q and %q have the same id, %q", file.Records[first].Photo, im.FileName, im.ID)
		}
		recordOf[im.ID] = i
		photo := cmp.Or(im.FileName, "image id "+string(im.ID))
		file.Records = append(file.Records, Record{Photo: photo, Size: sizeOf(im.Width.pixels(), im.Height.pixels())})
	}
	for i, a := range doc.Annotations {
		mark := Mark{Class: string(names[a.Category]), Number: string(a.Category), Scored: a.Score != ""}
		mark.Place = "annotation " + cmp.Or(string(a.ID), fmt.Sprint(i+1))
		if err := a.shape(&mark); err != nil {
			return file, fmt.Errorf("%s: %w", mark.Place, err)
		}
		if _, listed := recordOf[a.Image]; !listed {
			recordOf[a.Image] = len(file.Records)
			file.Records = append(file.Records, Record{Photo: "image id " + string(a.Image)})
		}
		record := &file.Records[recordOf[a.Image]]
		record.Marks = append(record.Marks, mark)
	}
	return file, nil
}

// shape gives mark the segmentation if there is one, and else the box.
func (a cocoAnnotation) shape(mark *Mark) (err error) {
	if len(a.Segmentation) > 0 && a.Segmentation[0] == '{' {
		mark.Pixels, err = parseRunLengths(string(a.Segmentation))
	} else if len(a.Segmentation) > 0 && a.Segmentation[0] == '[' {
		mark.Outline, err = parsePolygons(string(a.Segmentation))
	}
	if err != nil || mark.Pixels != nil || mark.Outline != nil {
		return err
	}
	if len(a.BBox) != 4 {
		return errors.New("has neither a segmentation nor a bbox of x, y, width and height")
	}
	p := pairUp(a.BBox)
	mark.Outline = region.Box(p[0].X, p[0].Y, p[0].X+p[1].X, p[0].Y+p[1].Y)
	return nil
}

func parsePolygons(raw string) (outline region.Outline, err error) {
	rings, err := decodeJSON[[][]number](raw)
	if err != nil {
		if rings, err = decodeJSON[[][]number]("[" + raw + "]"); err != nil { // one polygon, not in a list
			return nil, errors.New("its segmentation is not lists of x, y, x, y and so on")
		}
	}
	for _, ring := range rings {
		if len(ring)%2 != 0 {
			return nil, fmt.Errorf("a polygon has %d numbers, which do not make pairs", len(ring))
		}
		if len(ring) >= 6 {
			outline = append(outline, pairUp(ring))
		}
	}
	return outline, nil
}

func parseRunLengths(raw string) (func(image.Point) (ops.Mask, error), error) {
	rle, err := decodeJSON[struct {
		Size   [2]int // height, then width
		Counts json.RawMessage
	}](raw)
	if err != nil || len(rle.Counts) == 0 {
		return nil, err
	}
	counts, err := decodeJSON[[]int](string(rle.Counts))
	if packed, notString := decodeJSON[string](string(rle.Counts)); notString == nil {
		counts, err = unpackCounts(packed), nil
	}
	return func(size image.Point) (ops.Mask, error) {
		if size != image.Pt(rle.Size[1], rle.Size[0]) {
			return ops.Mask{}, fmt.Errorf("its run lengths are for %d × %d pixels, but the picture has %d × %d", rle.Size[1], rle.Size[0], size.X, size.Y)
		}
		return columnRuns(counts, size)
	}, err
}

// unpackCounts reads COCO's text form of run lengths: signed numbers of five bits
// to a character, each from the fourth on being a difference from the last but one.
func unpackCounts(packed string) (counts []int) {
	const more, sign = 0x20, 0x10
	value, shift := 0, 0
	for _, c := range []byte(packed) {
		bits := int(c - '0')
		value |= bits % more << shift
		if shift += 5; bits&more != 0 {
			continue
		}
		if bits&sign != 0 {
			value -= 1 << shift
		}
		if len(counts) > 2 {
			value += counts[len(counts)-2]
		}
		counts, value, shift = append(counts, value), 0, 0
	}
	return counts
}

// columnRuns reads lengths of background and target in turn, which go down the columns.
func columnRuns(counts []int, size image.Point) (ops.Mask, error) {
	const transposed = 5
	errSum := errors.New("its run lengths do not add up to the picture's size")
	columns, at := ops.Mask{W: size.Y, H: size.X}, 0
	for i, n := range counts {
		if n < 0 || n > size.X*size.Y-at {
			return ops.Mask{}, errSum
		}
		for p := at; i%2 == 1 && p < at+n; p += size.Y - p%size.Y {
			x, y := p/size.Y, p%size.Y
			columns.Runs = append(columns.Runs, ops.Run{Y: int32(x), X0: int32(y), X1: int32(min(y+at+n-p, size.Y))})
		}
		at += n
	}
	if at != size.X*size.Y {
		return ops.Mask{}, errSum
	}
	return region.Turn(columns, transposed), nil
}
