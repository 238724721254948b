package label

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"

	"dorsal/internal/base/lists"
	"dorsal/internal/data/region"
	"dorsal/ops"
)

type cocoFile struct {
	Images []struct {
		ID            ID
		Width, Height word
		FileName      string `json:"file_name"`
	}
	Categories []struct {
		ID   ID
		Name word
	}
	Annotations []cocoAnnotation
}

type cocoAnnotation struct {
	ID           word
	Image        word `json:"image_id"`
	Category     word `json:"category_id"`
	IsCrowd      word
	Ignore       word // in sets converted from VOC
	Score        word
	BBox         []number
	Segmentation json.RawMessage
	Attributes   json.RawMessage // CVAT's; other sets use the key for other things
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
	names := map[word]word{}
	for _, c := range doc.Categories {
		names[wordOf(c.ID)] = c.Name
		file.Categories = append(file.Categories, Category{c.ID, string(c.Name)})
	}
	recordOf := map[word]int{}
	for i, im := range doc.Images {
		id := wordOf(im.ID)
		if first, taken := recordOf[id]; taken {
			return file, fmt.Errorf("images %q and %q have the same id, %q", file.Records[first].Photo, im.FileName, id)
		}
		recordOf[id] = i
		photo := cmp.Or(im.FileName, "image id "+string(id))
		file.Records = append(file.Records, Record{Photo: photo, ID: im.ID, Size: sizeOf(im.Width, im.Height)})
	}
	for i, a := range doc.Annotations {
		mark := Mark{Class: string(names[a.Category]), Number: string(a.Category), Scored: a.Score != ""}
		mark.Place = "annotation " + cmp.Or(string(a.ID), fmt.Sprint(i+1))
		if a.IsCrowd.isTrue() || a.Ignore.isTrue() {
			mark.Kind = Difficult
		}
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
	attributes, _ := decodeJSON[struct{ Rotation word }](string(a.Attributes))
	degrees, err := parseRotation(string(attributes.Rotation))
	p := pairUp(a.BBox)
	mark.Outline = rotatedBox(p[0].X, p[0].Y, p[0].X+p[1].X, p[0].Y+p[1].Y, degrees)
	return err
}

func parsePolygons(raw string) (outline region.Outline, err error) {
	rings, err := decodeJSON[[][]number](raw)
	if err != nil {
		rings, err = decodeJSON[[][]number]("[" + raw + "]") // one polygon, not in a list
	}
	if err != nil {
		return nil, errors.New("its segmentation is not lists of x, y, x, y and so on")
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

func parseRunLengths(raw string) (Pixels, error) {
	rle, err := decodeJSON[struct {
		Size   [2]number // height, then width
		Counts json.RawMessage
	}](raw)
	if err != nil || len(rle.Counts) == 0 {
		return nil, err
	}
	counts, err := parseCounts(string(rle.Counts))
	recorded := image.Pt(int(rle.Size[1]), int(rle.Size[0]))
	return func(size image.Point) (ops.Mask, error) {
		if size != recorded {
			return ops.Mask{}, fmt.Errorf("its run lengths are for %d × %d pixels, but the picture has %d × %d",
				recorded.X, recorded.Y, size.X, size.Y)
		}
		return columnRuns(counts, size)
	}, err
}

func parseCounts(raw string) ([]int, error) {
	if packed, err := decodeJSON[string](raw); err == nil {
		return unpackCounts(packed), nil
	}
	counts, err := decodeJSON[[]number](raw)
	return lists.Map(counts, func(n number) int { return int(n) }), err
}
