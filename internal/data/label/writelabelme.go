package label

import (
	"encoding/json"
	"image"
	"io"

	"dorsal/internal/base/lists"
	"dorsal/internal/data/region"
	"dorsal/ops"
)

// The labels to which LabelMe gives a meaning of their own.
const (
	LabelMeIgnore     = "__ignore__"
	LabelMeBackground = "_background_"
)

// A Drawing is labels of one photo that are to be written, to the pixel.
type Drawing struct {
	Photo   string // its path from the label's folder
	Size    image.Point
	Objects []Drawn
	// Background is nil if that is all which no object covers. Otherwise the remaining pixels are ignored.
	Background *ops.Mask
}

// A Drawn is one object.
type Drawn struct {
	Class string
	Mask  ops.Mask
}

type writtenShape struct {
	Label  string   `json:"label"`
	Points [][2]int `json:"points"`
	Group  *int     `json:"group_id"`
	Type   string   `json:"shape_type"`
	Flags  struct{} `json:"flags"`
}

// WriteLabelMe writes the drawing as LabelMe's JSON, with a polygon for each connected part.
func (d Drawing) WriteLabelMe(w io.Writer) error {
	shapes := []writtenShape{}
	if d.Background != nil {
		whole := writtenShape{Label: LabelMeIgnore, Type: "rectangle", Points: [][2]int{{0, 0}, {d.Size.X, d.Size.Y}}}
		shapes = append(shapes, whole)
		shapes = append(shapes, polygonsOf(*d.Background, LabelMeBackground, nil)...)
	}
	for i, o := range d.Objects {
		shapes = append(shapes, polygonsOf(o.Mask, o.Class, new(i+1))...)
	}
	return json.NewEncoder(w).Encode(struct {
		Version string         `json:"version"`
		Flags   struct{}       `json:"flags"`
		Shapes  []writtenShape `json:"shapes"`
		Path    string         `json:"imagePath"`
		Data    *string        `json:"imageData"`
		Height  int            `json:"imageHeight"`
		Width   int            `json:"imageWidth"`
	}{Version: "5.0.0", Shapes: shapes, Path: d.Photo, Height: d.Size.Y, Width: d.Size.X})
}

func polygonsOf(mask ops.Mask, label string, group *int) []writtenShape {
	return lists.Map(mask.Parts(), func(part ops.Mask) writtenShape {
		points := lists.Map(region.Trace(part), func(p image.Point) [2]int { return [2]int{p.X, p.Y} })
		return writtenShape{Label: label, Points: points, Group: group, Type: "polygon"}
	})
}
