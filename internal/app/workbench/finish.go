package workbench

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"dorsal/internal/app/action"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
)

const (
	scriptExtension  = ".dorsal"
	measurementsFile = "measurements.csv"
	totalsFile       = "totals.csv"
)

// finish holds the program that was saved last, and its run over the folder.
type finish struct {
	changes *changes

	mu      sync.Mutex
	saved   *savedProgram // nil for none
	run     *runView      // nil for none
	results []photoResult // of the run so far
	stop    context.CancelFunc
}

type savedProgram struct {
	File    string `json:"file"`
	Formula int    `json:"formula"`

	candidate *candidate
	program   *lang.Program // as the file holds it
}

type runView struct {
	Folder   string   `json:"folder"` // of its files
	Command  string   `json:"command"`
	Classes  []string `json:"classes"`
	Done     int      `json:"done"`
	Photos   int      `json:"photos"`
	Running  bool     `json:"running"`
	Problem  string   `json:"problem"`
	Warnings []string `json:"warnings"`
}

type photoResult struct {
	Photo   int       `json:"photo"`
	Counts  []int     `json:"counts"` // by class
	Shares  []float64 `json:"shares"`
	Problem string    `json:"problem"`
}

var (
	errNotSaved = errors.New("save the program first")
	errRunning  = errors.New("the folder is being run; stop that first")
	programName = regexp.MustCompile(`^\pL[\pL\pN_-]*$`)
)

func (f *finish) update(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
	f.changes.note()
}

// freeName returns a stem, numbered if need be, whose path is not taken.
func freeName(stem string, path func(name string) string) string {
	name := stem
	for n := 2; fileio.Exists(path(name)); n++ {
		name = fmt.Sprint(stem, "-", n)
	}
	return name
}

func scriptPath(name string) string { return name + scriptExtension }

// save writes a candidate under a name, as a script in the folder.
func (f *finish) save(c *candidate, name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.run != nil && f.run.Running {
		return errRunning
	}
	p := *c.program.Effective()
	p.Name = name
	if len(p.Header) == 0 {
		p.Header = []string{"; Made in dorsal's workbench."}
	}
	const longest = 64
	if !programName.MatchString(name) || utf8.RuneCountInString(name) > longest {
		return fmt.Errorf("a name begins with a letter, and has at most %d letters, digits, - and _", longest)
	}
	written, err := parseOutliner(p.Script())
	if err != nil {
		return fmt.Errorf("%q cannot be the name of this program: %s", name, faultOf(err).Message)
	}
	if err := action.SaveProgram(scriptPath(name), written); err != nil {
		return err
	}
	f.saved = &savedProgram{scriptPath(name), c.id, c, written}
	f.run = nil
	f.results = nil
	f.changes.note()
	return nil
}

func (f *finish) savedProgram() (*savedProgram, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.saved == nil {
		return nil, errNotSaved
	}
	return f.saved, nil
}

// runOptions are the user's choices for a run over the folder.
type runOptions struct {
	PixelSize string `json:"pixelSize"`
	Masks     bool   `json:"masks"`
}

// request returns that of a run whose files go to a folder.
func (o runOptions) request(folder string) (r action.OutlineRequest, err error) {
	r.Labels = action.LabelOutput{Format: action.CSV, Path: filepath.Join(folder, measurementsFile)}
	r.Totals = filepath.Join(folder, totalsFile)
	if o.Masks {
		const separator = string(filepath.Separator) // it names a folder even for one photo
		r.ClassMasks = filepath.Join(folder, "classes") + separator
		r.ObjectMasks = filepath.Join(folder, "objects") + separator
	}
	if o.PixelSize != "" {
		r.PixelSize, err = action.ParseLength(o.PixelSize)
	}
	return r, err
}

// startRun begins to take the saved program through every photo. Each run has a new folder for its files.
func (w *Workbench) startRun(options runOptions) error {
	f := w.finish
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.saved == nil:
		return errNotSaved
	case f.run != nil && f.run.Running:
		return errRunning
	}
	within := func(name string) string { return filepath.Join(dataset.ResultsFolder, name) }
	folder := within(freeName(f.saved.program.Name, within))
	r, err := options.request(folder)
	if err != nil {
		return err
	}
	r.Program = f.saved.program
	r.Inputs = lists.Map(w.folder.Photos, func(p dataset.Surveyed) string { return p.Path })
	if err := fileio.MakeFolder(folder); err != nil {
		return err
	}
	f.run = &runView{
		Folder: folder, Command: w.outlineCommand(f.saved.File, r, options), Photos: len(r.Inputs), Running: true,
		Classes: lists.Map(r.Program.Classes(), func(c lang.Class) string { return c.Name }), Warnings: []string{},
	}
	f.results = nil
	ctx, stop := context.WithCancel(w.ctx)
	f.stop = stop
	f.changes.note()
	w.workers.Go(func() {
		defer stop()
		f.outline(ctx, w.env, r)
	})
	return nil
}

func (f *finish) outline(ctx context.Context, env action.Env, r action.OutlineRequest) {
	env = warningsTo(env, func(warning string) {
		f.update(func() { f.run.Warnings = append(slices.Clip(f.run.Warnings), warning) })
	})
	_, err := action.Outline(ctx, env, r, func(m *action.Measurements, failure error) error {
		f.update(func() {
			f.results = append(f.results, resultOf(f.run.Done, m, failure))
			f.run.Done++
		})
		return nil
	})
	f.update(func() {
		f.run.Running = false
		switch {
		case err != nil && ctx.Err() != nil:
			f.run.Problem = "The run was stopped, so it wrote no tables."
		case err != nil:
			f.run.Problem = err.Error()
		}
	})
}

func resultOf(photo int, m *action.Measurements, failure error) photoResult {
	if failure != nil {
		return photoResult{Photo: photo, Problem: failure.Error()}
	}
	totals := m.Totals(action.Length{})
	return photoResult{
		Photo:  photo,
		Counts: lists.Map(totals, func(t action.Total) int { return t.Count }),
		Shares: lists.Map(totals, func(t action.Total) float64 { return t.Share }),
	}
}

func (f *finish) stopRun() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.stop != nil {
		f.stop()
	}
}

// resultsFrom returns those of the run after so many.
func (f *finish) resultsFrom(first int) []photoResult {
	f.mu.Lock()
	defer f.mu.Unlock()
	return append([]photoResult{}, f.results[min(max(first, 0), len(f.results)):]...)
}

// table returns the path of one of the run's two tables.
func (f *finish) table(name string) (string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.run == nil || f.run.Running || name != measurementsFile && name != totalsFile {
		return "", errors.New("no run has written that table")
	}
	return filepath.Join(f.run.Folder, name), nil
}
