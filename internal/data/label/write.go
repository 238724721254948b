package label

import (
	"fmt"
	"image"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
)

// Predictions are what a program found in some photos, to be written as a dataset's labels.
type Predictions struct {
	Class  string
	Photos []Predicted
	IDs    IDs // for COCO; without them, photos and the class are numbered from 1
}

// Predicted is one photo, whether or not anything was found in it.
type Predicted struct {
	Path  string
	Size  image.Point
	Boxes []ScoredBox
}

// A ScoredBox is one thing found, with a score from 0 to 1.
type ScoredBox struct {
	image.Rectangle
	Score float64
}

// WriteCSV writes a row for each box, and one with no numbers for a photo that has none.
func (p *Predictions) WriteCSV(w io.Writer) error {
	rows := [][]string{strings.Fields("filename image_width image_height class xmin ymin xmax ymax score")}
	for _, photo := range p.Photos {
		row := func(cells ...string) []string {
			name := text.PathCell(filepath.ToSlash(photo.Path))
			return append([]string{name, strconv.Itoa(photo.Size.X), strconv.Itoa(photo.Size.Y)}, cells...)
		}
		for _, b := range photo.Boxes {
			rows = append(rows, row(p.Class,
				strconv.Itoa(b.Min.X), strconv.Itoa(b.Min.Y), strconv.Itoa(b.Max.X), strconv.Itoa(b.Max.Y),
				fmt.Sprintf("%.4f", b.Score)))
		}
		if len(photo.Boxes) == 0 {
			rows = append(rows, row("", "", "", "", "", ""))
		}
	}
	return text.WriteCSV(w, rows)
}

// YOLOFile returns where the labels of a photo lie in a folder.
func YOLOFile(folder, photo string) string { return filepath.Join(folder, fileio.Stem(photo)+".txt") }

// YOLOClassesFile returns where the names of the classes lie in a folder.
func YOLOClassesFile(folder string) string { return filepath.Join(folder, "classes.txt") }

// WriteYOLO writes a file for each photo, empty if nothing was found, and the name of the class.
func (p *Predictions) WriteYOLO(folder string) error {
	for _, photo := range p.Photos {
		var lines strings.Builder
		w, h := float64(photo.Size.X), float64(photo.Size.Y)
		for _, b := range photo.Boxes {
			x, y := float64(b.Min.X+b.Max.X)/2, float64(b.Min.Y+b.Max.Y)/2
			fmt.Fprintf(&lines, "0 %.7f %.7f %.7f %.7f\n", x/w, y/h, float64(b.Dx())/w, float64(b.Dy())/h)
		}
		if err := fileio.Write(YOLOFile(folder, photo.Path), fileio.String(lines.String())); err != nil {
			return err
		}
	}
	return fileio.Write(YOLOClassesFile(folder), fileio.String(text.Line(p.Class)+"\n"))
}
