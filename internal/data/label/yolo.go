package label

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"dorsal/internal/data/region"
)

// parseText reads a photo's YOLO labels, or its fixations if the lines hold just x and y.
func parseText(contents string) (File, error) {
	var (
		file   File
		record Record
	)
	for n, line := range Lines(contents) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		values, err := parseNumbers(splitValues(line)...)
		switch {
		case file.Format == "" && err != nil:
			const form = "YOLO's lines are class, x, y, width and height, all numbers"
			return file, fmt.Errorf("%s: %w; %s", lineName(n), err, form)
		case file.Format == "" && len(values) == 2:
			file.Format = Fixations
		case file.Format == "" && len(values) >= 5:
			file.Format = YOLO
		}
		if err == nil {
			err = record.addLine(file.Format, values, lineName(n))
		}
		if err != nil {
			return file, fmt.Errorf("%s: %w", lineName(n), err)
		}
	}
	file.Records = []Record{record}
	return file, nil
}

// splitValues cuts at white space, where a comma may be decimal, or else at commas.
func splitValues(line string) []string {
	line, _, _ = strings.Cut(line, "#")
	words := strings.Fields(strings.ReplaceAll(line, ";", " "))
	if len(words) == 1 {
		return strings.Split(words[0], ",")
	}
	for i := range words {
		words[i] = strings.TrimSuffix(words[i], ",")
	}
	return words
}

func (r *Record) addLine(format string, values []float64, place string) error {
	if format == Fixations {
		if len(values) != 2 {
			return fmt.Errorf("has %d numbers, but a fixation is x and y", len(values))
		}
		r.Points = append(r.Points, pairUp(values)...)
		return nil
	}
	mark, err := yoloMark(values)
	mark.Place = place
	r.Marks = append(r.Marks, mark)
	return err
}

// maxFraction allows a shape to overhang the picture, yet tells pixels from fractions.
const maxFraction = 1.5

// yoloMark reads a class, then a box or a polygon, then perhaps a confidence.
func yoloMark(values []float64) (Mark, error) {
	if len(values) < 5 {
		return Mark{}, fmt.Errorf("has %d numbers, but YOLO needs class, x, y, width and height", len(values))
	}
	class := values[0]
	if class < 0 || class != math.Floor(class) {
		return Mark{}, errors.New("does not begin with a class number, as YOLO's lines do")
	}
	v := values[1:]
	if hasVisibilities(v) {
		return Mark{}, ErrKeypoints
	}
	v = v[:len(v)&^1]
	for _, value := range v {
		if math.Abs(value) > maxFraction {
			return Mark{}, fmt.Errorf("%v looks like pixels, but YOLO's values are fractions of the picture, "+
				"from 0 to 1; divide by its width and height", value)
		}
	}
	mark := Mark{Number: strconv.Itoa(int(class)), Scored: true, Relative: true, IsBox: len(v) == 4}
	if mark.IsBox {
		mark.Outline = centredBox(v[0], v[1], v[2], v[3])
	} else {
		mark.Outline = region.Outline{pairUp(v)}
	}
	return mark, nil
}
