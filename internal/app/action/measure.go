package action

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"dorsal/internal/base/text"
	"dorsal/internal/data/label"
	"dorsal/internal/data/region"
	"dorsal/internal/render/draw"
	"dorsal/ops"
)

// A Length is so many of a unit, such as 0.02 mm.
type Length struct {
	Value float64
	Unit  string
}

var lengthPattern = regexp.MustCompile(`^\s*(\d*\.?\d+(?:[eE][+-]?\d+)?)\s*(\pL+)\s*$`)

// ParseLength reads one such as "0.02mm".
func ParseLength(written string) (Length, error) {
	if parts := lengthPattern.FindStringSubmatch(written); parts != nil {
		if value, _ := strconv.ParseFloat(parts[1], 64); value >= 1e-12 && value <= 1e12 {
			return Length{value, parts[2]}, nil
		}
	}
	const form = "a number above 0 and its unit, like 0.02mm or 0.65um"
	return Length{}, fmt.Errorf("a pixel's size is %s, not %q", form, written)
}

// AreaColumn returns the name of the column of areas in the length's unit.
func (l Length) AreaColumn() string { return "area_" + l.Unit + "2" }

// Measurements are a table with a row for each object of a photo.
type Measurements struct {
	*Objects
	PixelSize Length // zero for none
	Columns   []string
	Rows      [][]float64
}

// A Total sums up the objects of one class.
type Total struct {
	Class    string
	Colour   string // in the overlay
	Count    int
	Area     int
	Share    float64 // of the photo's pixels
	RealArea float64 // in the unit of the pixels' size
}

// Totals returns one for each class that was looked for.
func (o *Objects) Totals(pixel Length) []Total {
	totals := make([]Total, len(o.Classes))
	for _, object := range o.Objects {
		t := &totals[o.ClassIndex(object)]
		t.Count++
		t.Area += object.Mask.Area()
	}
	for i := range totals {
		t := &totals[i]
		t.Class = o.Classes[i].Name
		t.Colour = draw.ClassColour(i)
		t.Share = float64(t.Area) / float64(o.Size.X*o.Size.Y)
		t.RealArea = float64(t.Area) * pixel.Value * pixel.Value
	}
	return totals
}

// Measure returns the objects' measurements. The means are of the values that the photo's file stores.
func (o *Objects) Measure(pixel Length) (*Measurements, error) {
	im, err := o.Photo.Load()
	if err != nil {
		return nil, err
	}
	channels := im.AllPlanes()
	stored := im.Range()
	m := &Measurements{Objects: o, PixelSize: pixel, Columns: measurementNames(pixel, len(channels))}
	for i, object := range o.Objects {
		s := object.Mask.Shape()
		row := []float64{float64(i + 1), s.X, s.Y, float64(s.Area), s.Perimeter, s.Major, s.Minor}
		if side := pixel.Value; side != 0 {
			row = append(row, s.X*side, s.Y*side, float64(s.Area)*side*side)
			row = append(row, s.Perimeter*side, s.Major*side, s.Minor*side)
		}
		for _, plane := range channels {
			row = append(row, stored.Lo+stored.Span()*ops.MeanOver(object.Mask, plane)/math.MaxUint16)
		}
		m.Rows = append(m.Rows, append(row, object.Confidence))
	}
	return m, nil
}

func measurementNames(pixel Length, channels int) []string {
	names := []string{"object", "x", "y", "area", "perimeter", "major_axis", "minor_axis"}
	if u := pixel.Unit; u != "" {
		names = append(names, "x_"+u, "y_"+u, pixel.AreaColumn(), "perimeter_"+u, "major_axis_"+u, "minor_axis_"+u)
	}
	names = append(names, "mean_r", "mean_g", "mean_b")
	for channel := 4; channel <= channels; channel++ {
		names = append(names, fmt.Sprint("mean_", channel))
	}
	return append(names, label.ConfidenceColumn)
}

// boxColumns are those of an object's box, which [Measurements.Column] gives beside the others.
var boxColumns = []string{"xmin", "ymin", "xmax", "ymax"}

// Column returns one measurement of each object.
func (m *Measurements) Column(name string) ([]float64, error) {
	names := slices.Concat(m.Columns, boxColumns)
	k := slices.Index(names, name)
	if k < 0 {
		return nil, fmt.Errorf("the table has no column %q; it has %s", name, text.List(names, "and"))
	}
	column := make([]float64, len(m.Rows))
	for i, row := range m.Rows {
		if k < len(row) {
			column[i] = row[k]
		} else {
			column[i] = float64(corners(m.Objects.Objects[i].Box)[k-len(row)])
		}
	}
	return column, nil
}

func corners(box image.Rectangle) [4]int { return [4]int{box.Min.X, box.Min.Y, box.Max.X, box.Max.Y} }

// MarshalJSON gives the line that outline --json prints.
func (m *Measurements) MarshalJSON() ([]byte, error) {
	objects := []record{}
	for i, object := range m.Objects.Objects {
		r := record{field("class", object.Class), field("box", corners(object.Box))}
		for k, v := range m.Rows[i] {
			r = append(r, field(m.Columns[k], json.Number(text.Number(v))))
		}
		objects = append(objects, r)
	}
	header := totalsHeader(m.PixelSize)
	var totals []record
	for _, row := range m.totalRows() {
		r := record{field("class", row[1])}
		for k := 2; k < len(row); k++ {
			r = append(r, field(header[k], json.Number(row[k])))
		}
		totals = append(totals, r)
	}
	return json.Marshal(struct {
		origin
		Objects []record `json:"objects"`
		Totals  []record `json:"totals"`
	}{originOf(m.Photo), objects, totals})
}

// A record is a JSON object whose keys are known only when it is written, and keep their order.
type record [][]byte

func field[T string | json.Number | [4]int](key string, value T) []byte {
	encoded, _ := json.Marshal(map[string]T{key: value}) // the numbers are finite
	return encoded[1 : len(encoded)-1]
}

func (r record) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, "{%s}", bytes.Join(r, []byte(","))), nil
}

// WriteCSV writes a row for each object, as outline --format csv does.
func (m *Measurements) WriteCSV(w io.Writer) error {
	labels := label.Predictions{Classes: classNames(m.Classes), Photos: []label.Predicted{m.predicted(CSV)}}
	return labels.WriteCSV(w)
}

func totalsHeader(pixel Length) []string {
	header := []string{"filename", "class", "count", "area", "share"}
	if pixel.Unit != "" {
		header = append(header, pixel.AreaColumn())
	}
	return header
}

func (m *Measurements) totalRows() (rows [][]string) {
	name := text.PathCell(filepath.ToSlash(m.Photo.Name))
	for _, t := range m.Totals(m.PixelSize) {
		row := []string{name, t.Class, strconv.Itoa(t.Count), strconv.Itoa(t.Area), text.Number(t.Share)}
		if m.PixelSize.Unit != "" {
			row = append(row, text.Number(t.RealArea))
		}
		rows = append(rows, row)
	}
	return rows
}

func (m *Measurements) predicted(format string) label.Predicted {
	photo := label.Predicted{Path: m.Photo.Name, Size: m.Size, Columns: m.Columns}
	for i, object := range m.Objects.Objects {
		var polygon []image.Point
		if format != CSV {
			polygon = region.Trace(object.Mask)
		}
		photo.Boxes = append(photo.Boxes, label.ScoredBox{
			Rectangle: object.Box,
			Score:     object.Confidence,
			Class:     object.Class,
			Polygon:   polygon,
			Area:      object.Mask.Area(),
			Values:    m.Rows[i],
		})
	}
	return photo
}

func (m *Measurements) warnOfRange() string { return m.RangeWarning }

func (m *Measurements) isEmpty() bool { return len(m.Rows) == 0 }
