package label

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"dorsal/internal/data/region"
)

// A table is a CSV file of boxes or of fixations, one to a row.
type table struct {
	columns
	rows []row
}

type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) pick(columns ...int) []string {
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = r.cell(column)
	}
	return cells
}

func parseTable(contents string) (File, error) {
	reader, names := findHeader(unixLines(contents))
	if reader == nil {
		return File{}, errors.New("no header line says what the columns are; " +
			"name them filename, xmin, ymin, xmax, ymax and class, or filename, x and y for fixations")
	}
	c, err := names.columns()
	file := File{Format: CSV, Many: c.photo >= 0}
	switch c.geometry {
	case point:
		file.Format = Fixations
	case viaCells:
		file.Format = VIA
	case plainSize:
		file.Warning = "x and y are taken as a box's top left corner; " +
			"name them left and top to confirm it, or cx and cy if they are its centre"
	}
	t := table{columns: c}
	if err == nil {
		t.rows, err = t.readRows(reader, names)
	}
	if err == nil && file.Many && t.rows == nil {
		return File{}, errors.New("has a header but no rows")
	}
	if err == nil {
		err = t.checkSeparators()
	}
	if err == nil {
		file.Records, err = t.records()
	}
	return file, err
}

// findHeader returns a reader that has just passed the header, which may follow a title.
func findHeader(contents string) (*csv.Reader, header) {
	const maxTitleRows = 20
	for _, separator := range ",;\t|" {
		reader := csv.NewReader(strings.NewReader(contents))
		reader.Comma = separator
		reader.FieldsPerRecord = -1
		reader.TrimLeadingSpace = separator != '\t'
		for range maxTitleRows {
			cells, _ := reader.Read() // a title need not be valid CSV
			names := newHeader(cells)
			if g, _ := names.geometry(); g != 0 {
				return reader, names
			}
		}
	}
	return nil, nil
}

// readRows leaves out empty rows, comments and repeats of the header.
func (t table) readRows(reader *csv.Reader, names header) (rows []row, err error) {
	for {
		cells, err := reader.Read()
		if e, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("%s: not valid CSV: %w", lineName(e.StartLine), e.Err)
		} else if err == io.EOF {
			return rows, nil
		}
		line, _ := reader.FieldPos(0)
		used := 0
		for i := range cells {
			cells[i] = strings.Trim(strings.TrimSpace(cells[i]), "\x1a")
			if cells[i] != "" {
				used = i + 1
			}
		}
		isClassFirst := t.class == 0 && used > slices.Max(t.values) // a class may be named "# 1"
		switch {
		case used == 0, strings.HasPrefix(cells[0], "# ") && !isClassFirst, slices.Equal(newHeader(cells), names):
		case used > len(names):
			return nil, fmt.Errorf("%s: has %d cells, but the header has %d; put quotes around a value that holds %q",
				lineName(line), used, len(names), reader.Comma)
		default:
			rows = append(rows, row{line, cells})
		}
	}
}

// checkSeparators refuses a number such as 1,234 unless the table shows that its commas are
// decimal, and one such as 1.234 if it does.
func (t table) checkSeparators() error {
	grouped := regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`)
	doubtful := map[bool]error{} // by whether the mark is a comma
	decimal := false
	for _, r := range t.rows {
		for _, cell := range r.pick(t.values...) {
			comma := strings.Contains(cell, ",")
			if !grouped.MatchString(cell) {
				decimal = decimal || comma
			} else if doubtful[comma] == nil {
				doubtful[comma] = fmt.Errorf("%s: %s could be a fraction or thousands; "+
					"write numbers with a decimal point and no separator of thousands", lineName(r.line), cell)
			}
		}
	}
	return doubtful[!decimal]
}

func (t table) records() ([]Record, error) {
	var records []Record
	recordOf := map[string]int{}
	if t.photo < 0 {
		records = []Record{{}}
		recordOf[""] = 0
	}
	relative := t.inFractions()
	if relative && (t.geometry == plainSize || t.geometry == point) {
		return nil, errors.New("x and y are fractions, and could be measured from or to more than one point; " +
			"give pixels, or name a box's columns left and top, or cx and cy")
	}
	if t.sizesAreOfBoxes() {
		t.width = -1
		t.height = -1
	}
	for _, r := range t.rows {
		name := r.cell(t.photo)
		if _, seen := recordOf[name]; !seen {
			if name == "" {
				return nil, fmt.Errorf("%s: names no photo", lineName(r.line))
			}
			recordOf[name] = len(records)
			records = append(records, Record{Photo: name})
		}
		if err := t.addRow(&records[recordOf[name]], r, relative); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// inFractions reports whether there are boxes, and all are too small to be in pixels.
func (t table) inFractions() bool {
	largest := 0.0
	for _, r := range t.rows {
		if v, err := parseNumbers(r.pick(t.values...)...); err == nil {
			largest = max(largest, slices.Max(v))
		}
	}
	return 0 < largest && largest <= maxFraction
}

// sizesAreOfBoxes reports whether the width and height columns only repeat what the corners say.
func (t table) sizesAreOfBoxes() bool {
	return t.geometry == corners && !slices.ContainsFunc(t.rows, func(r row) bool {
		v, err := parseNumbers(append(r.pick(t.values...), r.pick(t.width, t.height)...)...)
		return err == nil && max(math.Abs(math.Abs(v[2]-v[0])-v[4]), math.Abs(math.Abs(v[3]-v[1])-v[5])) > 1
	})
}

func (t table) addRow(record *Record, r row, relative bool) error {
	place := lineName(r.line)
	cells := r.pick(t.values...)
	record.Size = cmp.Or(sizeOf(word(r.cell(t.width)), word(r.cell(t.height))), record.Size)
	if t.geometry == viaCells {
		marks, err := parseVIACells(cells[0], cells[1], place)
		record.Marks = append(record.Marks, marks...)
		return err
	}
	if !slices.ContainsFunc(cells, hasValue) { // a photo with no target
		return nil
	}
	v, err := parseNumbers(cells...)
	if err != nil {
		return fmt.Errorf("%s: %w", place, err)
	}
	if t.geometry == point {
		record.Points = append(record.Points, pairUp(v)...)
		return nil
	}
	if angle, _ := parseNumber(r.cell(t.rotation)); angle != 0 {
		return fmt.Errorf("%s: has an angle, and a table does not say how its boxes turn; "+
			"export the labels as COCO, or rename the column if the boxes are upright", place)
	}
	record.Marks = append(record.Marks, Mark{
		Class:    r.cell(t.class),
		Number:   r.cell(t.number),
		Place:    place,
		Scored:   r.cell(t.score) != "",
		Outline:  t.box(v),
		Relative: relative,
	})
	return nil
}

func hasValue(cell string) bool {
	return !slices.Contains([]string{"", "na", "n/a", "nan", "null", "none"}, strings.ToLower(cell))
}

func (t table) box(v []float64) region.Outline {
	switch t.geometry {
	case corners:
		return region.Box(v[0], v[1], v[2], v[3])
	case centreSize:
		return centredBox(v[0], v[1], v[2], v[3])
	}
	return region.Box(v[0], v[1], v[0]+v[2], v[1]+v[3])
}
