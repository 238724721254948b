package workbench

import (
	"context"
	"embed"
	"io/fs"
	"math"
	"net/http"
	"time"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var embedded embed.FS

// Handler returns that of the page and of all that it asks for. It must stand behind a [Guard].
func (w *Workbench) Handler() http.Handler {
	page, _ := fs.Sub(embedded, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.Handle("GET /folder", answers(func(*http.Request) (folderView, error) { return w.folderView(), nil }))
	mux.Handle("GET /state", answers(w.awaitState))

	mux.Handle("GET /photos/{photo}/thumbnail", handler(w.getThumbnail))
	mux.Handle("GET /photos/{photo}/pixels", draws(w.getPixels))
	mux.Handle("GET /photos/{photo}/labels", draws(w.getLabels))
	mux.Handle("POST /photos/{photo}/labels", takes(w.postEdit))
	mux.Handle("POST /classes", takes(w.postClass))

	mux.Handle("POST /search", takes(w.postSearch))
	mux.Handle("POST /refit", takes(w.postRefit))
	mux.Handle("POST /formulas", takes(w.postScript))
	mux.Handle("POST /formulas/{formula}/terms", takes(w.postTerms))
	mux.Handle("POST /formulas/{formula}/least-area", takes(w.postLeastArea))
	mux.Handle("GET /formulas/{formula}/least-sure", answers(w.getLeastSure))
	mux.Handle("GET /formulas/{formula}/photos/{photo}/outlines", draws(w.getOutlines))
	mux.Handle("GET /formulas/{formula}/photos/{photo}/doubt", draws(w.getDoubt))
	mux.Handle("GET /formulas/{formula}/photos/{photo}/maps/{map}", draws(w.getMap))
	mux.Handle("GET /formulas/{formula}/photos/{photo}/points", answers(w.getPoints))

	mux.Handle("POST /prompt/enter", takes(w.postEntry))
	mux.Handle("POST /prompt/assist", takes(w.postAssist))
	mux.Handle("POST /prompt/stop", takes(does(w.prompt.stop)))
	mux.Handle("GET /figures/{figure}/pixels", draws(w.getFigure))
	mux.Handle("GET /figures/{figure}/value", answers(w.getValue))

	mux.Handle("POST /formulas/{formula}/save", takes(w.postSave))
	mux.Handle("GET /saved/score", answers(w.getScore))
	mux.Handle("GET /saved/exports/{format}", answers(w.getExport))
	mux.Handle("POST /run", takes(w.postRun))
	mux.Handle("POST /run/stop", takes(does(w.finish.stopRun)))
	mux.Handle("GET /run/results", answers(w.getResults))
	mux.Handle("GET /run/tables/{table}", handler(w.getTable))
	return mux
}

func does(do func()) func(*http.Request, nothing) (nothing, error) {
	return func(*http.Request, nothing) (nothing, error) {
		do()
		return nothing{}, nil
	}
}

// awaitState answers once the state is not the version that the tab has seen, or after a while in any case.
func (w *Workbench) awaitState(r *http.Request) (stateView, error) {
	q := query{Request: r}
	seen := q.number("seen", 0, math.MaxInt)
	if q.err != nil {
		return stateView{}, q.err
	}
	ctx, cancel := context.WithTimeout(r.Context(), 25*time.Second)
	defer cancel()
	return w.stateView(w.changes.await(ctx, seen)), nil
}

// photoOf returns the place of the photo that a request names.
func (w *Workbench) photoOf(q *query) int { return q.number("photo", 0, len(w.folder.Photos)-1) }

// candidateOf returns the formula that a request names, or nil.
func (w *Workbench) candidateOf(q *query) *candidate {
	c := w.candidate(q.number("formula", 1, math.MaxInt))
	if c == nil {
		q.fail(gone("formula"))
	}
	return c
}

// candidate returns a recent one or the saved one by its id, or else nil.
func (w *Workbench) candidate(id int) *candidate {
	if saved, err := w.finish.savedProgram(); err == nil && saved.Formula == id {
		return saved.candidate
	}
	return w.learning.candidate(id)
}
