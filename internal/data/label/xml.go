package label

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

var (
	errUnknownXML = errors.New("this XML is not Pascal VOC or CVAT; export the labels as one of them, or as COCO")

	annotationTag = regexp.MustCompile(`<annotation(s?)[\s/>]`)
)

// parseXML tells the format by a tag, so that a damaged file is still recognised.
func parseXML(contents string) (File, error) {
	switch tag := annotationTag.FindStringSubmatch(contents); {
	case tag == nil:
		return File{}, errUnknownXML
	case tag[1] == "s":
		return parseCVAT(contents)
	}
	return parseVOC(contents)
}

func decodeXML[T any](contents string) (doc T, err error) {
	decoder := xml.NewDecoder(strings.NewReader(contents))
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	err = decoder.Decode(&doc)
	if e, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = fmt.Errorf("%s: not valid XML: %s", lineName(e.Line), e.Msg)
	}
	return doc, err
}
