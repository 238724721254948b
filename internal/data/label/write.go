package label

import (
	"fmt"
	"image"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/internal/data/region"
)

// Predictions are what a program found in some photos, to be written as a dataset's labels.
type Predictions struct {
	Classes []string // the first is that of a box which has none
	Photos  []Predicted
	IDs     IDs // for COCO; without them, photos and classes are numbered from 1
}

// Predicted is one photo, whether or not anything was found in it.
type Predicted struct {
	Path    string
	Size    image.Point
	Boxes   []ScoredBox
	Columns []string // the names of its boxes' values
}

// A ScoredBox is one thing found, with a score from 0 to 1.
type ScoredBox struct {
	image.Rectangle
	Score float64
	Class string // "" if the program does not say

	// Only an outline has these.
	Polygon []image.Point // through the corners of pixels
	Area    int
	Values  []float64 // its measurements
}

// ConfidenceColumn is the measurement that stands in for the score in a table.
const ConfidenceColumn = "confidence"

// classOf returns the place of a box's class among the classes.
func (p *Predictions) classOf(b ScoredBox) int { return max(slices.Index(p.Classes, b.Class), 0) }

// WriteCSV writes the table.
func (p *Predictions) WriteCSV(w io.Writer) error { return text.WriteCSV(w, p.Table()) }

// Table returns a header, a row for each box, and one with no numbers for a photo that has none.
func (p *Predictions) Table() [][]string {
	columns := p.columns()
	header := append(strings.Fields("filename image_width image_height class xmin ymin xmax ymax"), columns...)
	if !slices.Contains(columns, ConfidenceColumn) {
		header = append(header, "score")
	}
	rows := [][]string{header}
	for _, photo := range p.Photos {
		name := text.PathCell(filepath.ToSlash(photo.Path))
		addRow := func(cells ...string) {
			row := make([]string, len(header))
			copy(row, append([]string{name, strconv.Itoa(photo.Size.X), strconv.Itoa(photo.Size.Y)}, cells...))
			rows = append(rows, row)
		}
		for _, b := range photo.Boxes {
			corners := lists.Map([]int{b.Min.X, b.Min.Y, b.Max.X, b.Max.Y}, strconv.Itoa)
			score := fmt.Sprintf("%.4f", b.Score)
			class := p.Classes[p.classOf(b)]
			addRow(slices.Concat([]string{class}, corners, photo.values(b, columns), []string{score})...)
		}
		if len(photo.Boxes) == 0 {
			addRow()
		}
	}
	return rows
}

// columns returns those of the photo with the most channels, which holds those of every other.
func (p *Predictions) columns() (columns []string) {
	for _, photo := range p.Photos {
		if len(photo.Columns) > len(columns) {
			columns = photo.Columns
		}
	}
	return columns
}

func (photo Predicted) values(b ScoredBox, columns []string) []string {
	cells := make([]string, len(columns))
	for k, v := range b.Values {
		cells[slices.Index(columns, photo.Columns[k])] = text.Number(v)
	}
	return cells
}

// YOLOFile returns where the labels of a photo lie in a folder.
func YOLOFile(folder, photo string) string { return filepath.Join(folder, fileio.Stem(photo)+".txt") }

// YOLOClassesFile returns where the names of the classes lie in a folder.
func YOLOClassesFile(folder string) string { return filepath.Join(folder, "classes.txt") }

// WriteYOLO writes a file for each photo, empty if nothing was found, and the names of the classes.
func (p *Predictions) WriteYOLO(folder string) error {
	for _, photo := range p.Photos {
		var lines strings.Builder
		for _, b := range photo.Boxes {
			lines.WriteString(strconv.Itoa(p.classOf(b)))
			for _, point := range b.yoloPoints() {
				fmt.Fprintf(&lines, " %.7f %.7f", point.X/float64(photo.Size.X), point.Y/float64(photo.Size.Y))
			}
			lines.WriteString("\n")
		}
		if err := fileio.Write(YOLOFile(folder, photo.Path), fileio.String(lines.String())); err != nil {
			return err
		}
	}
	names := strings.Join(lists.Map(p.Classes, text.Line), "\n")
	return fileio.Write(YOLOClassesFile(folder), fileio.String(names+"\n"))
}

// yoloPoints returns the polygon, or else the box's centre and size, in pixels.
func (b ScoredBox) yoloPoints() []region.Point {
	point := func(p image.Point) region.Point { return region.Point{X: float64(p.X), Y: float64(p.Y)} }
	if b.Polygon != nil {
		return lists.Map(b.Polygon, point)
	}
	twice := point(b.Min.Add(b.Max))
	return []region.Point{{X: twice.X / 2, Y: twice.Y / 2}, point(b.Size())}
}
