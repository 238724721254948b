package workbench

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net/http"
	"strconv"

	"dorsal/internal/render/draw"
	"dorsal/ops/imagefile"
)

// maxSide bounds the pictures that the page may ask for, in pixels.
const maxSide = 4096

// A statusError has an HTTP status of its own. Any other error says that a sound request could not be met.
type statusError struct {
	status int
	error
}

func badRequest(format string, args ...any) error {
	return statusError{http.StatusBadRequest, fmt.Errorf(format, args...)}
}

func gone(what string) error {
	return statusError{http.StatusGone, fmt.Errorf("that %s is no longer kept", what)}
}

// A handler's error becomes the response, as plain text for the user to read.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := h(w, r)
	if err == nil {
		return
	}
	status := http.StatusUnprocessableEntity
	if e, ok := errors.AsType[statusError](err); ok {
		status = e.status
	}
	http.Error(w, err.Error(), status)
}

// nothing is the JSON of a request or a response that has no content.
type nothing struct{}

// answers returns a handler whose response is JSON.
func answers[Out any](do func(*http.Request) (Out, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		out, err := do(r)
		if err != nil {
			return err
		}
		encoded, err := json.Marshal(out)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(encoded) // it fails only when the page has stopped listening
		return nil
	}
}

// takes is [answers] where the request's body is JSON too.
func takes[In, Out any](do func(*http.Request, In) (Out, error)) handler {
	return answers(func(r *http.Request) (out Out, err error) {
		var in In
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&in)
		if _, isLarge := errors.AsType[*http.MaxBytesError](err); isLarge {
			return out, statusError{http.StatusRequestEntityTooLarge, errors.New("the request is over 4 MB")}
		}
		if err != nil {
			return out, badRequest("the request is not understood: %v", err)
		}
		return do(r, in)
	})
}

// draws returns a handler whose response is a PNG.
func draws(do func(*http.Request) (image.Image, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		picture, err := do(r)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "image/png")
		_ = imagefile.EncodePNG(w, picture) // it fails only when the page has stopped listening
		return nil
	}
}

// A query reads whole numbers from a request's path and its query string, and keeps the first error.
type query struct {
	*http.Request
	err error
}

// number returns one from lo to hi, or else lo.
func (q *query) number(name string, lo, hi int) int {
	written := q.PathValue(name)
	if written == "" {
		written = q.URL.Query().Get(name)
	}
	n, err := strconv.Atoi(written)
	if err != nil || n < lo || n > hi {
		q.fail(badRequest("%s must be a number from %d to %d", name, lo, hi))
		return lo
	}
	return n
}

func (q *query) fail(err error) {
	if q.err == nil {
		q.err = err
	}
}

// box returns a part of a picture of some size, which is not empty.
func (q *query) box(size image.Point) (box image.Rectangle) {
	box.Min = image.Pt(q.number("x0", 0, size.X-1), q.number("y0", 0, size.Y-1))
	box.Max = image.Pt(q.number("x1", box.Min.X+1, size.X), q.number("y1", box.Min.Y+1, size.Y))
	return box
}

func (q *query) window(size image.Point) draw.Window {
	return draw.Window{Box: q.box(size), Size: image.Pt(q.number("width", 1, maxSide), q.number("height", 1, maxSide))}
}

func (q *query) pixel(box image.Rectangle) image.Point {
	return image.Pt(q.number("x", box.Min.X, box.Max.X-1), q.number("y", box.Min.Y, box.Max.Y-1))
}
