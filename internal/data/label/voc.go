package label

import (
	"fmt"
	"strings"
)

type vocFile struct {
	Filename string      `xml:"filename"`
	Width    word        `xml:"size>width"`
	Height   word        `xml:"size>height"`
	Objects  []vocObject `xml:"object"`
}

type vocObject struct {
	Name       string `xml:"name"`
	Difficult  word   `xml:"difficult"`
	XMin       string `xml:"bndbox>xmin"`
	YMin       string `xml:"bndbox>ymin"`
	XMax       string `xml:"bndbox>xmax"`
	YMax       string `xml:"bndbox>ymax"`
	Attributes []struct {
		Name  string `xml:"name"`
		Value string `xml:"value"`
	} `xml:"attributes>attribute"` // added by CVAT
}

func parseVOC(contents string) (File, error) {
	file := File{Format: VOC}
	doc, err := decodeXML[vocFile](contents)
	if err != nil {
		return file, err
	}
	record := Record{Photo: strings.TrimSpace(doc.Filename), Size: sizeOf(doc.Width, doc.Height)}
	for i, object := range doc.Objects {
		mark, err := object.mark()
		mark.Place = fmt.Sprint("object ", i+1)
		if err != nil {
			return file, fmt.Errorf("%s: %w", mark.Place, err)
		}
		record.Marks = append(record.Marks, mark)
	}
	file.Records = []Record{record}
	return file, nil
}

func (o vocObject) mark() (Mark, error) {
	mark := Mark{Class: strings.TrimSpace(o.Name)}
	if o.Difficult.isTrue() {
		mark.Kind = Difficult
	}
	v, err := parseNumbers(o.XMin, o.YMin, o.XMax, o.YMax)
	if err != nil {
		return mark, fmt.Errorf("in its bndbox of xmin, ymin, xmax and ymax, %w", err)
	}
	rotation := ""
	for _, a := range o.Attributes {
		if strings.TrimSpace(a.Name) == "rotation" {
			rotation = a.Value
		}
	}
	degrees, err := parseRotation(rotation)
	mark.Outline = rotatedBox(v[0], v[1], v[2], v[3], degrees)
	return mark, err
}
