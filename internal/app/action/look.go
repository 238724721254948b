package action

import (
	"context"
	"encoding/json"
	"fmt"
	"image"

	"dorsal/eval/stream"
	"dorsal/internal/render/draw"
	"dorsal/lang"
	"dorsal/ops"
	"dorsal/ops/focus"
)

// A LookRequest asks what a program makes of one photo.
type LookRequest struct {
	Program *stream.Stream
	Photo   stream.Photo
}

// A Look is what a program, or a map, makes of one photo.
type Look struct {
	*stream.Attention
	Photo stream.Photo // holding Image
	Image *ops.Image
	Blank string // why nothing is salient, if a reason is known
	// RangeWarning says why the photo's values may not be what the program expects; "" if they seem to be.
	RangeWarning string
}

// LookAt runs a program on a photo.
func LookAt(ctx context.Context, r LookRequest) (*Look, error) {
	photo, err := r.Photo.Read(ctx, lang.OwnSize)
	if err != nil {
		return nil, err
	}
	look := &Look{Photo: photo}
	look.Image, err = photo.Load()
	if err != nil {
		return nil, err
	}
	look.Attention, err = r.Program.Attend(ctx, photo)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", photo.Name, err)
	}
	look.RangeWarning = stream.RangeWarning(r.Program.Program, look.Image)
	if look.Saliency.IsConstant() && !r.Program.Program.IsOutliner() { // whose map is flat where it finds nothing
		look.Blank, err = stream.WhyBlank(ctx, r.Program.Program, photo)
	}
	return look, err
}

// ScanOptions say which places of a look are wanted.
type ScanOptions struct {
	Count int // the most fixations
	Focus focus.Kind

	All       bool     // every detection, in place of the scan path
	Threshold *float64 // stands in for the program's own; nil for none
}

// A ScanPath is the fixations on one photo, or its detections.
type ScanPath struct {
	Photo      stream.Photo
	Blank      string // as in a [Look]
	Fixations  []stream.Fixation
	Detections bool // they are in no order of looking

	rangeWarning string
}

// Scan follows the look from place to place.
func (l *Look) Scan(o ScanOptions) (path *ScanPath, err error) {
	path = &ScanPath{Photo: l.Photo, Blank: l.Blank, Detections: o.All, rangeWarning: l.RangeWarning}
	if o.All {
		path.Fixations, err = l.Targets(o.Threshold)
	} else {
		path.Fixations = l.Fixations(o.Count, o.Focus)
	}
	return path, err
}

// Overlay draws the path over its photo, shrunk to a box.
func (p *ScanPath) Overlay(box image.Point) (image.Image, error) {
	im, err := p.Photo.Load()
	if err != nil {
		return nil, err
	}
	marks := make([]draw.Fixation, len(p.Fixations))
	for i, f := range p.Fixations {
		marks[i] = draw.Fixation{X: f.X, Y: f.Y, Region: f.Region, Apart: p.Detections}
	}
	return draw.OverlayIn(im, marks, box), nil
}

// MarshalJSON gives the line that attend --json prints.
func (p *ScanPath) MarshalJSON() ([]byte, error) {
	type fixation struct {
		Class      string   `json:"class,omitempty"`
		X          float64  `json:"x"`
		Y          float64  `json:"y"`
		Saliency   float32  `json:"saliency"`
		Confidence *float64 `json:"confidence,omitempty"`
		Box        [4]int   `json:"box"`
	}
	fixations := []fixation{}
	for _, f := range p.Fixations {
		fixations = append(fixations, fixation{f.Class, f.X, f.Y, f.Saliency, f.Confidence, corners(f.Box)})
	}
	return json.Marshal(struct {
		origin
		Fixations []fixation `json:"fixations"`
		Blank     string     `json:"blank,omitempty"`
	}{originOf(p.Photo), fixations, p.Blank})
}

// An origin is the keys of JSON that say which photo or frame a result is of.
type origin struct {
	Image string   `json:"image"`
	Frame *int     `json:"frame,omitempty"`
	Time  *float64 `json:"time,omitempty"`
}

func originOf(photo stream.Photo) origin {
	if m := photo.Moment; m != nil {
		return origin{m.Path, &m.Frame, &m.Time}
	}
	return origin{Image: photo.Name}
}
