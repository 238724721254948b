// Package workbench serves the page on which a user paints labels, and watches an outliner appear.
// It keeps what the page shows, and leaves all work on photos to the actions.
package workbench

import (
	"context"
	"fmt"
	"os"
	"sync"

	"dorsal/eval/stream"
	"dorsal/internal/app/action"
	"dorsal/internal/base/fileio"
	"dorsal/internal/data/dataset"
)

// A Config says what a workbench is to open.
type Config struct {
	Folder    string
	Generated bool // the photos are dorsal's own, so the page says what to paint in them
	// Labels and Layout choose among the labels of other tools, as in [dataset.Options].
	Labels, Layout string
	stream.Resources
}

// A Workbench is one open folder. Every tab of every browser shows the same one.
type Workbench struct {
	config      Config
	env         action.Env
	confinement *fileio.Confinement
	changes     *changes

	folder   *photoFolder
	labels   *labelStore
	learning *learning
	layers   *layers
	prompt   *prompt
	finish   *finish

	ctx     context.Context // of the work that outlasts a request
	stop    context.CancelFunc
	workers sync.WaitGroup
}

// Open makes the folder the current one, and confines the process to it until [Workbench.Close].
// It begins to learn from any labels that are there.
func Open(ctx context.Context, config Config) (*Workbench, error) {
	w := &Workbench{config: config, changes: newChanges()}
	if err := w.enter(); err != nil {
		return nil, err
	}
	if err := w.load(ctx); err != nil {
		w.confinement.End()
		return nil, fmt.Errorf("%s: %w", config.Folder, err)
	}
	w.ctx, w.stop = context.WithCancel(ctx)
	w.workers.Go(func() { w.learning.run(w.ctx) })
	return w, nil
}

func (w *Workbench) enter() (err error) {
	c := &w.config
	c.Folder = fileio.Absolute(c.Folder)
	w.env.Memory = c.Memory
	for _, name := range c.Bands.Names() { // their paths start from the folder that is being left
		folder := fileio.Absolute(c.Bands.Folder(name))
		if fileio.CommonFolder(c.Folder, folder) != c.Folder {
			return fmt.Errorf("--band %s: the workbench reads no file outside %s", name, c.Folder)
		}
		if err := w.env.Bands.Add(name, folder); err != nil {
			return err
		}
	}
	if err := os.Chdir(c.Folder); err != nil {
		return fileio.Error(c.Folder, err)
	}
	w.confinement, err = fileio.Confine(".")
	return err
}

func (w *Workbench) load(ctx context.Context) error {
	survey, err := dataset.SurveyFolder(ctx, ".", w.data().Options)
	if err != nil {
		return err
	}
	w.folder = newPhotoFolder(survey, w.env, w.changes)
	firstClass := "object"
	if w.config.Generated {
		firstClass = "white cell"
	}
	w.labels = openLabels(w.folder, w.confinement, w.changes, firstClass)
	w.layers = newLayers(w.folder, w.env)
	w.learning = newLearning(w.labels, w.layers, w.env, w.changes)
	w.prompt = newPrompt(w.env)
	w.finish = &finish{changes: w.changes}
	return nil
}

// data names the folder's labels as a command would.
func (w *Workbench) data() action.Data {
	return action.Data{Path: ".", Options: dataset.Options{Labels: w.config.Labels, Layout: w.config.Layout}}
}

// Close stops all work. Every label is on disk already.
func (w *Workbench) Close() {
	w.stop()
	w.workers.Wait()
	w.confinement.End()
}
