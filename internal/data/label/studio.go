package label

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"net/url"
	"slices"
	"strings"

	"dorsal/internal/base/lists"
	"dorsal/internal/data/region"
	"dorsal/ops"
	"dorsal/ops/imagefile"
)

// A studioTask is one photo of Label Studio's JSON export.
type studioTask struct {
	Data        map[string]word
	Annotations []studioAnnotation
	Completions []studioAnnotation // their name before version 1
}

type studioAnnotation struct {
	Result      []studioResult
	Cancelled   bool `json:"was_cancelled"`
	GroundTruth bool `json:"ground_truth"`
}

// A studioResult is a region, or something said of the region that has its id.
type studioResult struct {
	ID     word
	Type   string
	Width  word `json:"original_width"`
	Height word `json:"original_height"`
	Value  json.RawMessage
}

// A studioShape has its places and lengths in hundredths of the picture's sides.
type studioShape struct {
	X, Y, Width, Height, RadiusX, RadiusY *number
	Rotation                              number
	Points                                [][]number
	RLE                                   []byte
}

func parseLabelStudio(contents string) (File, error) {
	file := File{Format: LabelStudio, Many: true}
	if strings.HasPrefix(strings.TrimSpace(contents), "{") {
		contents = "[" + contents + "]"
	}
	tasks, err := decodeJSON[[]studioTask](contents)
	if err != nil {
		return file, err
	}
	for i, task := range tasks {
		done := slices.Concat(task.Annotations, task.Completions)
		done = slices.DeleteFunc(done, func(a studioAnnotation) bool { return a.Cancelled })
		if len(done) == 0 { // no one has labelled it, so it is not known to be empty
			continue
		}
		chosen := slices.IndexFunc(done, func(a studioAnnotation) bool { return a.GroundTruth })
		if chosen < 0 && len(done) > 1 {
			file.Warning = "has several annotations of one photo and none marked as ground truth, so the last is used"
		}
		if chosen < 0 {
			chosen = len(done) - 1
		}
		record := Record{Photo: task.photo()}
		if record.Photo == "" {
			return file, fmt.Errorf("task %d: its data names no image", i+1)
		}
		if err := record.addRegions(done[chosen].Result); err != nil {
			return file, err
		}
		file.Records = append(file.Records, record)
	}
	return file, nil
}

// photo returns the path in the task's address of an image, whose key is of the user's choosing.
func (t studioTask) photo() string {
	for _, key := range append([]string{"image"}, slices.Sorted(maps.Keys(t.Data))...) {
		name := string(t.Data[key])
		if address, err := url.Parse(name); err == nil && strings.Contains(name, "/") && address.Fragment == "" {
			name = cmp.Or(address.Query().Get("d"), address.Path) // local files are served as ?d=PATH
		}
		if imagefile.IsImageName(name) {
			return name
		}
	}
	return ""
}

func (r *Record) addRegions(results []studioResult) error {
	classes := map[word]string{}
	for _, result := range results {
		classes[result.ID] = cmp.Or(classes[result.ID], result.class())
	}
	drawn := map[word]bool{}
	for i, result := range results {
		if drawn[result.ID] || !result.isRegion() {
			continue
		}
		mark := Mark{Class: result.class(), Place: fmt.Sprintf("result %d of %s", i+1, r.Photo)}
		if result.ID != "" {
			drawn[result.ID] = true
			mark.Class = classes[result.ID]
		}
		r.Size = sizeOf(result.Width, result.Height)
		if err := result.shape(&mark, r.Size); err != nil {
			return fmt.Errorf("%s: %w", mark.Place, err)
		}
		r.Marks = append(r.Marks, mark)
	}
	return nil
}

// isRegion is false for what is said of a whole photo or of another region.
func (r studioResult) isRegion() bool {
	return !slices.Contains(strings.Fields("choices textarea rating number taxonomy datetime relation"), r.Type)
}

// class returns the names that a result of a type such as rectanglelabels lists under its type.
func (r studioResult) class() string {
	value, _ := decodeJSON[map[string]json.RawMessage](string(r.Value))
	if !strings.HasSuffix(r.Type, "labels") {
		return ""
	}
	names, _ := decodeJSON[[]string](string(value[r.Type]))
	return strings.Join(lists.Map(names, strings.TrimSpace), "+")
}

func (r studioResult) shape(mark *Mark, size image.Point) error {
	s, err := decodeJSON[studioShape](string(r.Value))
	if err != nil {
		return err
	}
	if s.RLE != nil {
		mark.Pixels = func(size image.Point) (ops.Mask, error) { return brushRuns(s.RLE, size) }
		return nil
	}
	if size == (image.Point{}) {
		return errors.New("has no original_width and original_height")
	}
	inPixels := func(x, y number) region.Point {
		return region.Point{X: float64(x) * float64(size.X) / 100, Y: float64(y) * float64(size.Y) / 100}
	}
	angle := region.Radians(float64(s.Rotation))
	switch {
	case len(s.Points) > 0:
		points, err := pointPairs(s.Points)
		for i, p := range points {
			points[i] = inPixels(number(p.X), number(p.Y))
		}
		mark.Outline = region.Outline{points}
		return err
	case s.X == nil || s.Y == nil:
		return fmt.Errorf("a %q with no x and y, points or rle cannot be read", r.Type)
	case s.RadiusX != nil && s.RadiusY != nil:
		radii := inPixels(*s.RadiusX, *s.RadiusY)
		mark.Outline = region.Ellipse(inPixels(*s.X, *s.Y), radii.X, radii.Y, angle)
	case s.Width != nil && s.Height != nil: // it turns about its first corner, not its centre
		corner := inPixels(*s.X, *s.Y)
		opposite := inPixels(*s.X+*s.Width, *s.Y+*s.Height)
		mark.Outline = region.Box(corner.X, corner.Y, opposite.X, opposite.Y).Rotate(corner, angle)
	case strings.HasPrefix(r.Type, "keypoint"):
		mark.Outline = region.Stroke(inPixels(*s.X, *s.Y))
	default:
		return fmt.Errorf("a %q lacks its size", r.Type)
	}
	return nil
}
