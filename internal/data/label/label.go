// Package label parses the text files that labelling tools write. It opens no
// file but the one that it is given, and knows nothing of the photos.
package label

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dorsal/internal/base/text"
	"dorsal/internal/data/region"
	"dorsal/ops"
)

// The formats of label files.
const (
	COCO        = "coco"
	CVAT        = "cvat"
	LabelMe     = "labelme"
	LabelStudio = "label-studio"
	VIA         = "via"
	VOC         = "voc"
	YOLO        = "yolo"
	CSV         = "csv"
	Fixations   = "fixations"
)

const maxFileSize = 512 << 20

// A File is the contents of a label file.
type File struct {
	Format     string // empty if it is in none that is known
	Many       bool   // it names its photos; otherwise its one record is for the photo named like the file
	Records    []Record
	Categories []Category // COCO's
	Warning    string     // what had to be assumed
}

// An ID is one of COCO's ids as JSON, which is a number or a string.
type ID = json.RawMessage

// A Category is one of COCO's classes.
type Category struct {
	ID   ID     `json:"id"`
	Name string `json:"name"`
}

// A Record is what a file says about one photo.
type Record struct {
	Photo  string         // the name as written, if any
	ID     ID             // in COCO
	Subset string         // the name of the part of the set that it is in, if any
	Size   image.Point    // of the picture that was drawn on; zero if not recorded
	Marks  []Mark         // in the order in which they were drawn
	Points []region.Point // fixations
}

// MayBeResult reports whether a detector may have written the record, and not a labelling tool.
func (r *Record) MayBeResult() bool {
	return !slices.ContainsFunc(r.Marks, func(m Mark) bool { return !m.Scored })
}

// A Mark is one labelled shape. It has an outline or else pixels.
type Mark struct {
	Class, Number string // either may be empty
	Kind          Kind
	Group         string // if not empty, the marks of one class and group are one object
	Place         string // where the file has it, such as "line 3"
	Scored        bool   // it has a confidence, or its format would not show one

	Outline  region.Outline
	Relative bool // the outline is in fractions of the picture
	IsBox    bool // in YOLO, the outline was given as a box
	Pixels   Pixels
}

// Pixels returns a mark's mask in a picture of that size.
type Pixels func(size image.Point) (ops.Mask, error)

// A Kind says what a mark stands for.
type Kind int

// The kinds of marks.
const (
	Object    Kind = iota
	Difficult      // an object or a crowd that need not be found, and is no mistake to find
	Void           // neither target nor ground, whatever was drawn there before
	Ground         // a hole in whatever was drawn there before
)

// IsName reports whether a file of that name might hold labels.
func IsName(name string) bool { return parserFor(name) != nil }

func parserFor(name string) func(string) (File, error) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json":
		return parseJSON
	case ".xml":
		return parseXML
	case ".txt":
		return parseText
	case ".csv", ".tsv":
		return parseTable
	}
	return nil
}

// Read parses a file for which [IsName] holds. Even with an error, Format and
// Many are set if the file could be recognised.
func Read(path string) (File, error) {
	contents, err := text.ReadFile(path, maxFileSize)
	if err != nil {
		return File{}, err
	}
	file, err := parserFor(path)(contents)
	if err := cmp.Or(text.CheckUTF8(contents), err); err != nil {
		return File{Format: file.Format, Many: file.Many}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Lines yields the lines that are not blank, trimmed, with their numbers.
func Lines(contents string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		n := 0
		for line := range strings.Lines(unixLines(contents)) {
			n++
			line = strings.Trim(strings.TrimSpace(line), "\ufeff\x1a") // left by joining files, and by DOS
			if line != "" && !yield(n, line) {
				return
			}
		}
	}
}

func unixLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

func lineName(n int) string { return "line " + strconv.Itoa(n) }
