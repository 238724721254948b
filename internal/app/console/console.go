// Package console words the results and events of actions, and shows them in a terminal or a pipe.
package console

import (
	"fmt"
	"image"
	"io"
	"time"

	"dorsal/internal/app/action"
	"dorsal/internal/base/text"
	"dorsal/internal/render/terminal"
	"dorsal/lang"
)

// maxReasons is how many unfinished runs are named in a terminal. The report's page names all.
const maxReasons = 10

// A Console writes results to Out, and notes and progress to Err.
type Console struct {
	Out, Err io.Writer
	Display  terminal.Display // what Out can show
	// Columns gives the width of Err where it is a terminal, which then shows progress. It may be nil.
	Columns func() int

	bar progressBar
}

// Note writes a line to Err. What it quotes from the data stays text.
func (c *Console) Note(format string, args ...any) {
	c.bar.erase(c.Err)
	fmt.Fprintln(c.Err, text.Line(fmt.Sprintf(format, args...)))
}

// Println writes text that is safe to print to Out.
func (c *Console) Println(safe string) error {
	_, err := fmt.Fprintln(c.Out, safe)
	return err
}

// A Drawer returns a picture, shrunk to the box unless it is better drawn at its own size.
type Drawer func(box image.Point) (image.Image, error)

// Draw shows a picture, if Out can. One that is large holds text, and so needs the whole window.
func (c *Console) Draw(draw Drawer, large bool) error {
	if !c.Display.Pictures() {
		return nil
	}
	display := c.Display
	if large {
		display = display.Large()
	}
	picture, err := draw(display.Box())
	if err != nil {
		return err
	}
	return display.Show(c.Out, picture)
}

// Observe tells of an action's event.
func (c *Console) Observe(event action.Event) {
	switch e := event.(type) {
	case action.Warning:
		c.Note("warning: %s", e.Text)
	case action.DataOpened:
		c.bar.start = time.Now()
		c.Note("%s", e.Set.Summary())
		for _, warning := range e.Set.Warnings {
			c.Note("warning: %s", warning)
		}
	case action.ScoringEveryPart:
		c.Note("scoring every part of its split, the training photos too; --split test, or (test DATA), scores one")
	case action.PaperImplied:
		c.Note("the recipe is paper, since the default one does not take %s", e.By)
	case action.Generation:
		c.progress(e.Done, fmt.Sprintf("generation %d, %s", e.Number, e.Merit), lang.Pretty(e.Program.Form()))
	case action.StudyGeneration:
		c.progress(e.Done, fmt.Sprintf("%s, generation %d, %s", e.Task, e.Status.Number, e.Status.Merit), "")
	case action.EvolutionEnded:
		c.bar.erase(c.Err)
	case action.StudyOpened:
		c.Note("%s holds %d of the %s already", e.Folder, e.Finished, text.Count(e.Runs, "run"))
	case action.RunResumed:
		c.Note("%s resumes at generation %d", e.Task, e.Generation)
	case action.RunFinished:
		c.noteFinished(e.Run)
	case action.StudyInterrupted:
		c.Note("the same command goes on from here")
	case action.RunsMissing:
		for _, reason := range e.Reasons[:min(len(e.Reasons), maxReasons)] {
			c.Note("%s", reason)
		}
		if more := len(e.Reasons) - maxReasons; more > 0 {
			c.Note("and %d more", more)
		}
	}
}
