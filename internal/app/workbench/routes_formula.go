package workbench

import (
	"image"
	"net/http"
	"slices"

	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/internal/base/lists"
)

func (w *Workbench) postSearch(_ *http.Request, in struct{ Paused bool }) (nothing, error) {
	w.learning.pause(in.Paused)
	return nothing{}, nil
}

func (w *Workbench) postRefit(*http.Request, nothing) (nothing, error) {
	w.learning.relabel(noPhoto)
	return nothing{}, nil
}

// A scriptResult has the id of the new formula, or else what is wrong with its script.
type scriptResult struct {
	Formula int    `json:"formula"`
	Fault   *fault `json:"fault"`
}

func (w *Workbench) postScript(_ *http.Request, in struct{ Script string }) (scriptResult, error) {
	p, err := parseOutliner(in.Script)
	if err != nil {
		return scriptResult{Fault: faultOf(err)}, nil
	}
	c := newCandidate(p, nil)
	w.learning.edit(c)
	return scriptResult{Formula: c.id}, nil
}

func (w *Workbench) postTerms(r *http.Request, in struct{ Off []int }) (nothing, error) {
	return nothing{}, w.changeFormula(r, func(c *candidate) *candidate { return newCandidate(c.full, in.Off) })
}

func (w *Workbench) postLeastArea(r *http.Request, in struct{ Pixels float64 }) (nothing, error) {
	return nothing{}, w.changeFormula(r, func(c *candidate) *candidate { return c.withLeastArea(in.Pixels) })
}

// changeFormula makes a change to the formula that a request names, if its script is then still sound.
func (w *Workbench) changeFormula(r *http.Request, change func(*candidate) *candidate) error {
	q := query{Request: r}
	c := w.candidateOf(&q)
	if q.err != nil {
		return q.err
	}
	changed := change(c)
	if _, err := parseOutliner(changed.script); err != nil {
		return badRequest("%s", faultOf(err).Message)
	}
	w.learning.edit(changed)
	return nil
}

// getLeastSure answers with a photo that has no labels, if there is any. Of many, it tries a few, and others each time.
func (w *Workbench) getLeastSure(r *http.Request) (int, error) {
	const mostPhotos, mostPixels = 40, 60_000_000
	q := query{Request: r}
	c := w.candidateOf(&q)
	if q.err != nil {
		return 0, q.err
	}
	painted, others, photos := w.labels.byLabeller()
	if len(photos) == 0 {
		photos = slices.Concat(painted, others)
	}
	if len(photos) == 0 {
		return 0, badRequest("no photo can be read")
	}
	first := c.id % len(photos)
	size := w.folder.Photos[photos[first]].Mask.Size()
	photos = lists.Spread(slices.Concat(photos[first:], photos[:first]), min(max(mostPixels/(size.X*size.Y), 2), mostPhotos))
	k, err := action.LeastSure(r.Context(), w.env, c.program, lists.Map(photos, func(i int) stream.Photo {
		return w.folder.photo(i)
	}))
	return photos[k], err
}

// layerOf returns the formula, the photo and the part of it that a request names.
func (w *Workbench) layerOf(q *query) layerKey {
	key := layerKey{formula: w.candidateOf(q), photo: w.photoOf(q)}
	key.box = q.box(w.folder.Photos[key.photo].Mask.Size())
	return key
}

func (w *Workbench) getOutlines(r *http.Request) (image.Image, error) {
	q := query{Request: r}
	key := w.layerOf(&q)
	window := q.window(w.folder.Photos[key.photo].Mask.Size())
	edge := q.number("edge", 1, 8)
	if q.err != nil {
		return nil, q.err
	}
	outlines, err := w.layers.outlines(r.Context(), key.formula, key.photo)
	if err != nil {
		return nil, err
	}
	return outlineLayer(outlines, w.labels.classPlaces(), window, edge), nil
}

func (w *Workbench) getDoubt(r *http.Request) (image.Image, error) {
	q := query{Request: r}
	key := w.layerOf(&q)
	if q.err != nil {
		return nil, q.err
	}
	key.doubt = true
	samples, err := w.layers.sample(r.Context(), key)
	if err != nil {
		return nil, err
	}
	return tint(samples, 0, key.box, 1), nil
}

func (w *Workbench) getMap(r *http.Request) (image.Image, error) {
	q := query{Request: r}
	key := w.layerOf(&q)
	if q.err != nil {
		return nil, q.err
	}
	place := q.number("map", 0, len(key.formula.maps)-1)
	if q.err != nil {
		return nil, q.err
	}
	samples, err := w.layers.sample(r.Context(), key)
	if err != nil {
		return nil, err
	}
	return tint(samples, place, key.box, key.formula.reach(place)), nil
}

// pixelPoints are the values of a formula's maps at one pixel.
type pixelPoints struct {
	X      int       `json:"x"`
	Y      int       `json:"y"`
	Values []float64 `json:"values"`
}

func (w *Workbench) getPoints(r *http.Request) (pixelPoints, error) {
	q := query{Request: r}
	key := w.layerOf(&q)
	pixel := q.pixel(key.box)
	if q.err != nil {
		return pixelPoints{}, q.err
	}
	samples, err := w.layers.sample(r.Context(), key)
	if err != nil {
		return pixelPoints{}, err
	}
	pixel, values := samples.Near(pixel)
	return pixelPoints{pixel.X, pixel.Y, values}, nil
}
