package builtin

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
)

// Labels gathers what a program found in many images, to write it as a dataset's labels.
type Labels struct {
	Class  string
	photos []labelled
}

type labelled struct {
	path  string
	w, h  int
	found []stream.Fixation
}

// Add takes in one image, whether or not anything was found in it.
func (l *Labels) Add(p *Path) {
	l.photos = append(l.photos, labelled{filepath.ToSlash(p.Photo.Name), p.Photo.Size.X, p.Photo.Size.Y, p.Fixations})
}

// certainty is the confidence, or for a program with none the saliency.
func certainty(f stream.Fixation) float64 {
	if f.Confidence != nil {
		return *f.Confidence
	}
	return float64(f.Saliency)
}

// WriteCSV writes a row for each box, and one with no numbers for an image that has none.
func (l *Labels) WriteCSV(w io.Writer) error {
	rows := [][]string{strings.Fields("filename image_width image_height class xmin ymin xmax ymax score")}
	for _, photo := range l.photos {
		start := []string{text.PathCell(photo.path), fmt.Sprint(photo.w), fmt.Sprint(photo.h)}
		for _, f := range photo.found {
			numbers := fmt.Sprintf("%d %d %d %d %.4f", f.Box.Min.X, f.Box.Min.Y, f.Box.Max.X, f.Box.Max.Y, certainty(f))
			rows = append(rows, slices.Concat(start, []string{l.Class}, strings.Fields(numbers)))
		}
		if len(photo.found) == 0 {
			rows = append(rows, append(start, make([]string, 6)...))
		}
	}
	return text.WriteCSV(w, rows)
}

// WriteCOCO writes a COCO annotation file.
func (l *Labels) WriteCOCO(w io.Writer) error {
	type image struct {
		ID     int    `json:"id"`
		File   string `json:"file_name"`
		Width  int    `json:"width"`
		Height int    `json:"height"`
	}
	type annotation struct {
		ID       int     `json:"id"`
		Image    int     `json:"image_id"`
		Category int     `json:"category_id"`
		Box      [4]int  `json:"bbox"`
		Area     int     `json:"area"`
		Crowd    int     `json:"iscrowd"`
		Score    float64 `json:"score"`
	}
	type category struct {
		ID   int    `json:"id"`
		Name string `json:"name"`
	}
	file := struct {
		Images      []image      `json:"images"`
		Annotations []annotation `json:"annotations"`
		Categories  []category   `json:"categories"`
	}{[]image{}, []annotation{}, []category{{1, l.Class}}}
	for i, photo := range l.photos {
		file.Images = append(file.Images, image{i + 1, photo.path, photo.w, photo.h})
		for _, f := range photo.found {
			box := [4]int{f.Box.Min.X, f.Box.Min.Y, f.Box.Dx(), f.Box.Dy()}
			file.Annotations = append(file.Annotations, annotation{len(file.Annotations) + 1, i + 1, 1, box, box[2] * box[3], 0, certainty(f)})
		}
	}
	return json.NewEncoder(w).Encode(file)
}

func yoloFile(folder, image string) string { return filepath.Join(folder, Stem(image)+".txt") }

const yoloClasses = "classes.txt"

// PrepareYOLO makes the folder for [Labels.WriteYOLO]. It refuses to
// replace labels, which may have been drawn or mended by hand.
func PrepareYOLO(folder string, images []string) error {
	owners := map[string]string{}
	for _, image := range append([]string{yoloClasses}, images...) {
		file := yoloFile(folder, image)
		if other, taken := owners[strings.ToLower(file)]; taken {
			return fmt.Errorf("cannot write %s: YOLO names labels by stem, and both %s and %s have this one", file, other, image)
		}
		if _, err := os.Lstat(file); err == nil {
			return fmt.Errorf("cannot write %s: it exists, and labels are never replaced; name a new folder", file)
		}
		owners[strings.ToLower(file)] = image
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder %w", fileio.Error(folder, err))
	}
	return fileio.Check(filepath.Join(folder, yoloClasses))
}

// WriteYOLO writes a file for each image, empty if nothing was found, and the name of the class.
func (l *Labels) WriteYOLO(folder string) error {
	for _, photo := range l.photos {
		var lines strings.Builder
		w, h := float64(photo.w), float64(photo.h)
		for _, f := range photo.found {
			twice := f.Box.Min.Add(f.Box.Max)
			fmt.Fprintf(&lines, "0 %.7f %.7f %.7f %.7f\n", float64(twice.X)/2/w, float64(twice.Y)/2/h, float64(f.Box.Dx())/w, float64(f.Box.Dy())/h)
		}
		if err := fileio.Write(yoloFile(folder, photo.path), fileio.String(lines.String())); err != nil {
			return err
		}
	}
	return fileio.Write(filepath.Join(folder, yoloClasses), fileio.String(text.Line(l.Class)+"\n"))
}
