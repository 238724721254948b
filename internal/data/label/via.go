package label

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dorsal/internal/data/region"
)

type viaPhoto struct {
	Filename string
	Regions  json.RawMessage
}

type viaRegion struct {
	Shape      viaShape        `json:"shape_attributes"`
	Attributes map[string]word `json:"region_attributes"`
}

type viaShape struct {
	Name                     string
	X, Y, Width, Height      number
	CX, CY, R, RX, RY, Theta number
	Xs                       []number `json:"all_points_x"`
	Ys                       []number `json:"all_points_y"`
}

// parseVIA reads the exports and the projects of VIA 1 and 2.
func parseVIA(contents string) (File, error) {
	file := File{Format: VIA, Many: true}
	if hasKey(contents, "_via_img_metadata") {
		project, err := decodeJSON[map[string]json.RawMessage](contents)
		if err != nil {
			return file, err
		}
		contents = string(project["_via_img_metadata"])
	}
	photos, err := decodeCollection[viaPhoto](contents)
	if err != nil {
		return file, err
	}
	for _, photo := range photos {
		regions, err := decodeCollection[viaRegion](cmp.Or(string(photo.Regions), "[]"))
		if err != nil {
			return file, fmt.Errorf("%s: %w", photo.Filename, err)
		}
		record := Record{Photo: photo.Filename}
		for i, r := range regions {
			mark, err := r.mark(fmt.Sprintf("region %d of %s", i+1, photo.Filename))
			if err != nil {
				return file, err
			}
			record.Marks = append(record.Marks, mark)
		}
		file.Records = append(file.Records, record)
	}
	return file, nil
}

// decodeCollection reads a list, or an object's values, since VIA's versions differ in that.
func decodeCollection[T any](raw string) ([]T, error) {
	if !strings.HasPrefix(strings.TrimSpace(raw), "{") {
		return decodeJSON[[]T](raw)
	}
	byKey, err := decodeJSON[map[string]T](raw)
	var values []T
	numeric := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	for _, key := range slices.SortedFunc(maps.Keys(byKey), numeric) {
		values = append(values, byKey[key])
	}
	return values, err
}

// parseVIACells reads the two JSON cells of a row of VIA's CSV. A photo with no regions has empty ones.
func parseVIACells(shape, attributes, place string) ([]Mark, error) {
	const form = `{"shape_attributes": %s, "region_attributes": %s}`
	r, err := decodeJSON[viaRegion](fmt.Sprintf(form, cmp.Or(shape, "{}"), cmp.Or(attributes, "{}")))
	if err != nil {
		return nil, fmt.Errorf("%s: the region's attributes are not as VIA writes them", place)
	}
	if r.Shape.Name == "" {
		return nil, nil
	}
	mark, err := r.mark(place)
	return []Mark{mark}, err
}

func (r viaRegion) mark(place string) (Mark, error) {
	outline, err := r.Shape.outline()
	if err != nil {
		return Mark{}, fmt.Errorf("%s: %w", place, err)
	}
	return Mark{Class: r.class(), Place: place, Outline: outline}, nil
}

// class returns the attribute that is named like a class, or else the only one.
func (r viaRegion) class() string {
	keys := slices.Sorted(maps.Keys(r.Attributes))
	for _, name := range []string{"class", "label", "category", "type", "object", "name"} {
		if i := slices.IndexFunc(keys, func(key string) bool { return strings.EqualFold(key, name) }); i >= 0 {
			keys = keys[i : i+1]
			break
		}
	}
	if len(keys) != 1 {
		return ""
	}
	value := string(r.Attributes[keys[0]])
	if boxes, err := decodeJSON[map[string]bool](value); err == nil {
		maps.DeleteFunc(boxes, func(_ string, ticked bool) bool { return !ticked })
		return strings.Join(slices.Sorted(maps.Keys(boxes)), "+")
	}
	return value
}

func (s viaShape) outline() (region.Outline, error) {
	centre := region.Point{X: float64(s.CX), Y: float64(s.CY)}
	switch s.Name {
	case "rect":
		return region.Box(float64(s.X), float64(s.Y), float64(s.X+s.Width), float64(s.Y+s.Height)), nil
	case "circle":
		return region.Ellipse(centre, float64(s.R), float64(s.R), 0), nil
	case "ellipse":
		return region.Ellipse(centre, float64(s.RX), float64(s.RY), float64(s.Theta)), nil
	case "point":
		return region.Stroke(centre), nil
	case "polygon", "polyline":
		return s.path()
	}
	return nil, errShape(s.Name)
}

func (s viaShape) path() (region.Outline, error) {
	if len(s.Xs) != len(s.Ys) || len(s.Xs) == 0 {
		return nil, errors.New("all_points_x and all_points_y do not make pairs")
	}
	points := make([]region.Point, len(s.Xs))
	for i := range points {
		points[i] = region.Point{X: float64(s.Xs[i]), Y: float64(s.Ys[i])}
	}
	if s.Name == "polyline" && points[0] != points[len(points)-1] {
		return region.Stroke(points...), nil
	}
	return region.Outline{points}, nil
}
