package workbench

import (
	"errors"
	"path/filepath"

	"dorsal/evolve/recipe"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/render/draw"
)

// This file gathers what the page shows. page/types.d.ts describes the same JSON to the page.

// A folderView is what never changes.
type folderView struct {
	Name       string      `json:"name"`
	Path       string      `json:"path"`
	Generated  bool        `json:"generated"`
	Notices    []string    `json:"notices"`
	Background string      `json:"background"` // its colour
	Photos     []photoView `json:"photos"`
}

type photoView struct {
	Name     string `json:"name"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	Channels int    `json:"channels"`
	Labelled bool   `json:"labelled"` // by another tool
}

func (w *Workbench) folderView() folderView {
	view := folderView{
		Name: filepath.Base(w.config.Folder), Path: w.config.Folder, Generated: w.config.Generated,
		Notices: []string{}, Background: draw.ClassHex(draw.Background),
	}
	view.Photos = lists.Map(w.folder.Photos, func(p dataset.Surveyed) photoView {
		return photoView{text.Line(p.Name), p.Mask.W, p.Mask.H, 3 + p.Header.Extra, p.Labelled}
	})
	if w.folder.Unread != nil {
		view.Notices = append(view.Notices, "The folder's own labels were not read: "+w.folder.Unread.Error())
	}
	if w.labels.notice != "" {
		view.Notices = append(view.Notices, w.labels.notice)
	}
	return view
}

// A stateView is all that does.
type stateView struct {
	Version int `json:"version"`
	labelsView
	Broken   map[int]string `json:"broken"`
	Learning learningView   `json:"learning"`
	finishView
}

func (w *Workbench) stateView(version int) stateView {
	return stateView{version, w.labels.view(), w.folder.brokenPhotos(), w.learning.view(), w.finishView()}
}

type labelsView struct {
	Classes []classView       `json:"classes"`
	Sheets  map[int]sheetView `json:"sheets"`
}

type classView struct {
	Name   string `json:"name"`
	Colour string `json:"colour"`
}

type sheetView struct {
	Revision   int  `json:"revision"`
	IsPainted  bool `json:"isPainted"`
	IsComplete bool `json:"isComplete"`
	CanUndo    bool `json:"canUndo"`
	CanRedo    bool `json:"canRedo"`
}

func (s *labelStore) view() labelsView {
	s.mu.Lock()
	defer s.mu.Unlock()
	view := labelsView{Sheets: map[int]sheetView{}}
	for i, name := range s.classes {
		view.Classes = append(view.Classes, classView{name, draw.ClassHex(i)})
	}
	for i, sh := range s.sheets {
		view.Sheets[i] = sheetView{
			Revision: sh.revision, IsPainted: sh.painting != nil, IsComplete: sh.isComplete,
			CanUndo: len(sh.undo) > 0, CanRedo: len(sh.redo) > 0,
		}
	}
	return view
}

// The phases of learning.
const (
	needsTarget     = "needs-target"
	needsBackground = "needs-background"
	failed          = "failed"
	fitting         = "fitting"
	searching       = "searching"
	paused          = "paused"
	finished        = "finished"
)

type learningView struct {
	Phase      string       `json:"phase"`
	Problem    string       `json:"problem"`
	Paused     bool         `json:"paused"`
	Generation int          `json:"generation"`
	Photos     int          `json:"photos"`
	Formula    *formulaView `json:"formula"`
	Score      scoreView    `json:"score"`
}

type formulaView struct {
	ID        int       `json:"id"`
	Script    string    `json:"script"`
	Sums      []sumView `json:"sums"`
	LeastArea float64   `json:"leastArea"`
}

func (l *learning) view() learningView {
	l.mu.Lock()
	defer l.mu.Unlock()
	view := learningView{Phase: l.phase(), Paused: l.paused, Generation: l.generation, Photos: l.fitted, Score: l.score}
	if view.Phase == failed {
		view.Problem = l.problem.Error()
	}
	if c := l.current; c != nil {
		view.Formula = &formulaView{c.id, c.script, c.sums, c.leastArea()}
	}
	return view
}

func (l *learning) phase() string {
	switch {
	case l.stale || l.fitting:
		return fitting
	case errors.Is(l.problem, errNoTarget):
		return needsTarget
	case errors.Is(l.problem, recipe.ErrNoGround):
		return needsBackground
	case l.problem != nil:
		return failed
	case l.paused:
		return paused
	case l.more:
		return searching
	}
	return finished
}

type finishView struct {
	FreeName string        `json:"freeName"` // for the program
	Saved    *savedProgram `json:"saved"`
	Run      *runView      `json:"run"`
	Commands []commandView `json:"commands"`
}

type commandView struct {
	Purpose string `json:"purpose"`
	Line    string `json:"line"`
}

func (w *Workbench) finishView() finishView {
	f := w.finish
	f.mu.Lock()
	defer f.mu.Unlock()
	view := finishView{FreeName: freeName("outliner", scriptPath), Saved: f.saved}
	add := func(purpose, line string) { view.Commands = append(view.Commands, commandView{purpose, line}) }
	add("go to the folder", "cd "+text.ShellWord(w.config.Folder))
	add("learn a program from the same labels", w.dataCommand("evolve", ".", "-o", scriptPath(view.FreeName)))
	if f.saved != nil {
		add("score the saved program on them", w.dataCommand("score", f.saved.File, "."))
		add("export it", w.command([]string{"export", f.saved.File, "-o", f.saved.program.Name + ".py"}))
	}
	if f.run != nil {
		view.Run = new(*f.run)
		add("measure every photo", f.run.Command)
	}
	return view
}
