package workbench

import (
	"image"
	"math"
	"net/http"
)

type entry struct {
	Text    string `json:"text"`
	Photo   int    `json:"photo"`
	Formula int    `json:"formula"` // 0 for none
}

func (w *Workbench) postEntry(r *http.Request, e entry) (answer, error) {
	if e.Photo < 0 || e.Photo >= len(w.folder.Photos) {
		return answer{}, badRequest("there is no photo %d", e.Photo)
	}
	return w.prompt.enter(r.Context(), e.Text, w.folder.Photos[e.Photo].Path, w.candidate(e.Formula))
}

func (w *Workbench) postAssist(r *http.Request, in struct{ Before, After string }) (assistance, error) {
	return w.prompt.assist(r.Context(), in.Before, in.After)
}

func (w *Workbench) figureOf(q *query) (*figure, error) {
	e := w.prompt.findFigure(q.number("figure", 1, math.MaxInt))
	if e == nil {
		q.fail(gone("picture"))
	}
	return e, q.err
}

func (w *Workbench) getFigure(r *http.Request) (image.Image, error) {
	q := query{Request: r}
	e, err := w.figureOf(&q)
	if err != nil {
		return nil, err
	}
	window := q.window(image.Pt(e.Width, e.Height))
	if q.err != nil {
		return nil, q.err
	}
	picture, err := w.prompt.picture(r.Context(), e)
	if err != nil {
		return nil, err
	}
	return pictureLayer(picture, window), nil
}

func (w *Workbench) getValue(r *http.Request) (float32, error) {
	q := query{Request: r}
	e, err := w.figureOf(&q)
	if err != nil {
		return 0, err
	}
	pixel := q.pixel(image.Rectangle{Max: e.values.Size()})
	if q.err != nil {
		return 0, q.err
	}
	return e.values.At(pixel.X, pixel.Y), nil
}
