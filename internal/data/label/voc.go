package label

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"dorsal/internal/data/region"
)

type vocFile struct {
	Filename string `xml:"filename"`
	Width    string `xml:"size>width"`
	Height   string `xml:"size>height"`
	Objects  []struct {
		Name string `xml:"name"`
		XMin string `xml:"bndbox>xmin"`
		YMin string `xml:"bndbox>ymin"`
		XMax string `xml:"bndbox>xmax"`
		YMax string `xml:"bndbox>ymax"`
	} `xml:"object"`
}

func parseVOC(contents string) (File, error) {
	if !strings.Contains(contents, "<annotation>") && !strings.Contains(contents, "<annotation ") {
		return File{}, errors.New("this XML is not Pascal VOC; export the labels as VOC or COCO")
	}
	file := File{Format: VOC}
	doc, err := decodeVOC(contents)
	if err != nil {
		return file, err
	}
	record := Record{Photo: strings.TrimSpace(doc.Filename)}
	if size, err := parseNumbers(doc.Width, doc.Height); err == nil {
		record.Size = sizeOf(size[0], size[1])
	}
	for i, object := range doc.Objects {
		place := fmt.Sprint("object ", i+1)
		v, err := parseNumbers(object.XMin, object.YMin, object.XMax, object.YMax)
		if err != nil {
			return file, fmt.Errorf("%s: in its bndbox of xmin, ymin, xmax and ymax, %w", place, err)
		}
		record.Marks = append(record.Marks, Mark{Class: strings.TrimSpace(object.Name), Place: place, Outline: region.Box(v[0], v[1], v[2], v[3])})
	}
	file.Records = []Record{record}
	return file, nil
}

func decodeVOC(contents string) (doc vocFile, err error) {
	decoder := xml.NewDecoder(strings.NewReader(contents))
	decoder.CharsetReader = func(declared string, r io.Reader) (io.Reader, error) {
		if utf8.ValidString(contents) { // as it is once a byte-order mark has been followed
			return r, nil
		}
		encoding, err := htmlindex.Get(declared)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(r), nil
	}
	err = decoder.Decode(&doc)
	if e, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = fmt.Errorf("%s: not valid XML: %s", lineName(e.Line), e.Msg)
	}
	return doc, err
}
