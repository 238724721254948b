package workbench

import (
	"context"
	"image"
	"math"
	"net/http"
	"slices"

	"dorsal/eval/detect"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/region"
	"dorsal/ops"
)

func (w *Workbench) getThumbnail(out http.ResponseWriter, r *http.Request) error {
	q := query{Request: r}
	i := w.photoOf(&q)
	if q.err != nil {
		return q.err
	}
	jpeg, err := w.folder.thumbnail(r.Context(), i)
	if err != nil {
		return err
	}
	out.Header().Set("Content-Type", "image/jpeg")
	_, _ = out.Write(jpeg) // it fails only when the page has stopped listening
	return nil
}

func (w *Workbench) getPixels(r *http.Request) (image.Image, error) {
	q := query{Request: r}
	i := w.photoOf(&q)
	window := q.window(w.folder.Photos[i].Mask.Size())
	channel := q.number("channel", 0, 3+w.folder.Photos[i].Header.Extra)
	if q.err != nil {
		return nil, q.err
	}
	photo, err := w.folder.open(r.Context(), i)
	if err != nil {
		return nil, err
	}
	return photoLayer(photo, channel, window), nil
}

func (w *Workbench) getLabels(r *http.Request) (image.Image, error) {
	q := query{Request: r}
	i := w.photoOf(&q)
	window := q.window(w.folder.Photos[i].Mask.Size())
	if q.err != nil {
		return nil, q.err
	}
	return paintLayer(w.labels.painting(i), w.labels.classPlaces(), window), nil
}

// An edit is one use of a tool.
type edit struct {
	Tool    string       `json:"tool"`
	Class   string       `json:"class"` // "" for the background
	Points  [][2]float64 `json:"points"`
	Radius  float64      `json:"radius"`
	Formula int          `json:"formula"` // whose outlines are accepted
}

// postEdit answers with the revision of the photo's labels, once they are saved.
func (w *Workbench) postEdit(r *http.Request, e edit) (revision int, err error) {
	q := query{Request: r}
	i := w.photoOf(&q)
	if q.err != nil {
		return 0, q.err
	}
	if e.Tool == "undo" || e.Tool == "redo" {
		err = w.labels.step(i, e.Tool == "redo")
	} else {
		err = w.apply(r.Context(), i, e)
	}
	if err != nil {
		return 0, err
	}
	w.learning.relabel(i)
	return w.labels.view().Sheets[i].Revision, nil
}

func (w *Workbench) apply(ctx context.Context, i int, e edit) error {
	size := w.folder.Photos[i].Mask.Size()
	var outlines []detect.Outline
	var pixels ops.Mask
	var err error
	switch e.Tool {
	case "accept", "accept-all":
		outlines, err = w.proposed(ctx, i, e)
	case "complete", "clear":
	default:
		pixels, err = e.pixels(size)
	}
	if err != nil {
		return err
	}
	return w.labels.edit(i, e.Class, func(p dataset.Painting) dataset.Painting {
		switch e.Tool {
		case "accept":
			return accepted(p, outlines)
		case "accept-all":
			return completed(accepted(p, outlines))
		case "complete":
			return completed(p)
		case "clear":
			return dataset.BlankPainting(size)
		case "eraser":
			return erased(p, pixels)
		case "brush":
			return brushed(p, e.Class, pixels)
		}
		return marked(p, e.Class, pixels)
	})
}

// pixels returns those that a tool which draws has covered.
func (e edit) pixels(size image.Point) (ops.Mask, error) {
	const maxPoints, maxRadius, maxRuns = 5000, 2000, 1 << 24
	points := lists.Map(e.Points, func(p [2]float64) region.Point { return region.Point{X: p[0], Y: p[1]} })
	rows := 0.0 // that the pieces of a stroke cover, which is what it costs to fill
	for i, p := range points {
		rows += 4*e.Radius + math.Abs(p.Y-points[max(i-1, 0)].Y)
		if max(math.Abs(p.X), math.Abs(p.Y)) > ops.MaxPixels {
			return ops.Mask{}, badRequest("a point lies far outside the photo")
		}
	}
	switch isStroke := e.Tool == "brush" || e.Tool == "eraser"; {
	case len(points) > maxPoints || rows > maxRuns:
		return ops.Mask{}, badRequest("the stroke is too long; paint it in several parts")
	case isStroke && len(points) > 0 && e.Radius >= 0.5 && e.Radius <= maxRadius:
		return region.Brush(e.Radius, points...).Fill(size), nil
	case e.Tool == "box" && len(points) == 2:
		return region.Box(points[0].X, points[0].Y, points[1].X, points[1].Y).Fill(size), nil
	case e.Tool == "click" && len(points) == 1:
		return region.Stroke(points...).Fill(size), nil
	}
	return ops.Mask{}, badRequest("no tool %q takes these points and this radius", e.Tool)
}

// proposed returns the outlines that an edit accepts: all of them, or the one under its point.
func (w *Workbench) proposed(ctx context.Context, i int, e edit) ([]detect.Outline, error) {
	c := w.candidate(e.Formula)
	if c == nil {
		return nil, badRequest("there are no outlines to accept yet")
	}
	outlines, err := w.layers.outlines(ctx, c, i)
	if err != nil || e.Tool == "accept-all" {
		return outlines, err
	}
	if len(e.Points) != 1 {
		return nil, badRequest("accept takes one point")
	}
	pixel := image.Pt(int(e.Points[0][0]), int(e.Points[0][1]))
	k := slices.IndexFunc(outlines, func(o detect.Outline) bool { return o.Mask.Contains(pixel) })
	if k < 0 {
		return nil, badRequest("there is no outline there; click inside one")
	}
	return outlines[k : k+1], nil
}

// A classChange adds a class if From is empty, removes one if To is, and otherwise renames one.
type classChange struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (w *Workbench) postClass(_ *http.Request, change classChange) (nothing, error) {
	switch {
	case change.From == "":
		return nothing{}, w.labels.addClass(change.To)
	case change.To == "":
		return nothing{}, w.labels.removeClass(change.From)
	}
	before := w.labels.view().Classes
	err := w.labels.renameClass(change.From, change.To)
	if !slices.Equal(before, w.labels.view().Classes) { // as they may have, even after an error
		w.learning.relabel(noPhoto)
	}
	return nothing{}, err
}
