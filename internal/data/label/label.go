// Package label parses the text files that labelling tools write. It opens no
// file but the one that it is given, and knows nothing of the photos.
package label

import (
	"errors"
	"fmt"
	"image"
	"iter"
	"math"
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
	COCO      = "coco"
	LabelMe   = "labelme"
	VIA       = "via"
	VOC       = "voc"
	YOLO      = "yolo"
	CSV       = "csv"
	Fixations = "fixations"
)

const maxFileSize = 512 << 20

// A File is the contents of a label file.
type File struct {
	Format  string // empty if it is in none that is known
	Many    bool   // it names its photos; otherwise its one record is for the photo named like the file
	Records []Record
	Warning string // what had to be assumed
}

// A Record is what a file says about one photo.
type Record struct {
	Photo  string      // the name as written, if any
	Size   image.Point // of the picture that was drawn on; zero if not recorded
	Marks  []Mark
	Points []region.Point // fixations
}

// MayBeResult reports whether a detector may have written the record, and not a labelling tool.
func (r *Record) MayBeResult() bool {
	return !slices.ContainsFunc(r.Marks, func(m Mark) bool { return !m.Scored })
}

// A Mark is one labelled object. It has an outline or else pixels.
type Mark struct {
	Class, Number string // either may be empty
	Place         string // where the file has it, such as "line 3"
	Outline       region.Outline
	Relative      bool // the outline is in fractions of the picture
	Scored        bool // it has a confidence, or its format would not show one
	Pixels        func(size image.Point) (ops.Mask, error)
}

// IsName reports whether a file of that name might hold labels.
func IsName(name string) bool { return parserFor(name) != nil }

func parserFor(name string) func(string) (File, error) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json":
		return parseJSON
	case ".xml":
		return parseVOC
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
	if err != nil {
		file.Records, err = nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, err
}

// Lines yields the lines that are neither blank nor comments, trimmed, with their numbers.
func Lines(contents string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		n := 0
		for line := range strings.Lines(unixLines(contents)) {
			n++
			line = strings.Trim(strings.TrimSpace(line), "\ufeff\x1a") // left by joining files, and by DOS
			if line != "" && line[0] != '#' && !yield(n, line) {
				return
			}
		}
	}
}

func unixLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

func lineName(n int) string { return "line " + strconv.Itoa(n) }

// maxCoordinate keeps the arithmetic on outlines far from overflow.
const maxCoordinate = 1e9

// parseNumber reads a coordinate, written with a decimal point or comma.
func parseNumber(s string) (float64, error) {
	s = strings.TrimSpace(s)
	v, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	switch {
	case s == "":
		return 0, errors.New("a number is missing")
	case err != nil || math.IsNaN(v):
		return 0, fmt.Errorf("%.40q is not a number", s)
	case math.Abs(v) > maxCoordinate:
		return 0, fmt.Errorf("%.40s is too large for a place in a picture", s)
	}
	return v, nil
}

func parseNumbers(words ...string) (values []float64, err error) {
	values = make([]float64, len(words))
	for i, word := range words {
		if values[i], err = parseNumber(word); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// pairUp reads x, y, x, y and so on.
func pairUp[T ~float64](values []T) []region.Point {
	points := make([]region.Point, len(values)/2)
	for i := range points {
		points[i] = region.Point{X: float64(values[2*i]), Y: float64(values[2*i+1])}
	}
	return points
}

// sizeOf returns zero for the zeros and negatives that tools write when they do not know.
func sizeOf[T ~float64](w, h T) image.Point {
	if w < 1 || h < 1 {
		return image.Point{}
	}
	return image.Pt(int(w+0.5), int(h+0.5))
}

// centredBox returns the box with that centre and size.
func centredBox(x, y, w, h float64) region.Outline {
	dx, dy := float64(w/2), float64(h/2)
	return region.Box(x-dx, y-dy, x+dx, y+dy)
}
