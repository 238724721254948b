package workbench

import (
	"fmt"
	"math"
	"net/http"
	"time"

	"dorsal/internal/app/action"
	"dorsal/internal/base/fileio"
	"dorsal/lang"
)

func (w *Workbench) postSave(r *http.Request, in struct{ Name string }) (nothing, error) {
	q := query{Request: r}
	c := w.candidateOf(&q)
	if q.err != nil {
		return nothing{}, q.err
	}
	return nothing{}, w.finish.save(c, in.Name)
}

// getScore answers with what dorsal score --json prints for the saved program on the folder.
func (w *Workbench) getScore(r *http.Request) (*action.Table, error) {
	saved, err := w.finish.savedProgram()
	if err != nil {
		return nil, err
	}
	request := action.ScoreRequest{Data: w.data()}
	request.Programs = []*lang.Program{saved.program}
	return action.Score(r.Context(), w.env, request)
}

// An export is a file to download.
type export struct {
	Name     string   `json:"name"`
	Content  []byte   `json:"content"`
	Warnings []string `json:"warnings"`
}

// getExport gives an ONNX model the shape of the photo that the request names.
func (w *Workbench) getExport(r *http.Request) (export, error) {
	extensions := map[string]string{
		action.Script: scriptExtension, action.Python: ".py", action.ONNX: ".onnx", action.LaTeX: ".tex",
	}
	q := query{Request: r}
	photo := w.folder.Photos[w.photoOf(&q)]
	format := r.PathValue("format")
	if extensions[format] == "" {
		q.fail(badRequest("there is no format %q", format))
	}
	if q.err != nil {
		return export{}, q.err
	}
	saved, err := w.finish.savedProgram()
	if err != nil {
		return export{}, err
	}
	file := export{Name: saved.program.Name + extensions[format], Warnings: []string{}}
	request := action.ExportRequest{Program: saved.program, Format: format, Photos: []string{photo.Path}}
	if format == action.ONNX {
		request.Shape = photo.Mask.Size()
		file.Name = fmt.Sprintf("%s-%dx%d.onnx", saved.program.Name, photo.Mask.W, photo.Mask.H)
	}
	env := warningsTo(w.env, func(warning string) { file.Warnings = append(file.Warnings, warning) })
	content, err := action.Export(r.Context(), env, request)
	file.Content = []byte(content)
	return file, err
}

func warningsTo(env action.Env, warn func(string)) action.Env {
	env.Observe = func(e action.Event) {
		if warning, ok := e.(action.Warning); ok {
			warn(warning.Text)
		}
	}
	return env
}

func (w *Workbench) postRun(_ *http.Request, options runOptions) (nothing, error) {
	return nothing{}, w.startRun(options)
}

func (w *Workbench) getResults(r *http.Request) ([]photoResult, error) {
	q := query{Request: r}
	return w.finish.resultsFrom(q.number("from", 0, math.MaxInt)), q.err
}

func (w *Workbench) getTable(out http.ResponseWriter, r *http.Request) error {
	path, err := w.finish.table(r.PathValue("table"))
	if err != nil {
		return err
	}
	file, err := fileio.Open(path)
	if err != nil {
		return fileio.Error(path, err)
	}
	defer file.Close()
	out.Header().Set("Content-Type", "text/csv; charset=utf-8")
	out.Header().Set("Content-Disposition", "attachment; filename="+r.PathValue("table"))
	http.ServeContent(out, r, "", time.Time{}, file)
	return nil
}
