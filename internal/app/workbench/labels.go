package workbench

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/data/dataset"
)

const (
	maxUndo = 200
	// maxOthers bounds the photos with another tool's labels that are learnt from, so that a stroke stays quick.
	maxOthers = 30
)

// A labelStore holds each photo's painting. A change is on disk before it is made here.
type labelStore struct {
	folder      *photoFolder
	confinement *fileio.Confinement
	changes     *changes

	mu      sync.Mutex
	sheets  map[int]*sheet // of the photos that have been painted on
	classes []string
	notice  string // what could not be read
}

// A sheet is one photo's painting, and its history. A nil painting stands for the labels that the photo came with.
type sheet struct {
	painting   *dataset.Painting
	undo, redo []*dataset.Painting
	file       fileio.Version
	revision   int
	isComplete bool // no pixel is unpainted
}

// openLabels reads every painting. The first class is that of a folder which has none.
func openLabels(folder *photoFolder, confinement *fileio.Confinement, changes *changes, firstClass string) *labelStore {
	s := &labelStore{folder: folder, confinement: confinement, changes: changes, sheets: map[int]*sheet{}}
	s.readClasses()
	for i, photo := range folder.Photos {
		s.admitClasses(photo.Objects)
		if photo.Err == nil && fileio.Exists(dataset.PaintingPath(photo.Path)) {
			if _, err := s.sheet(i); err != nil {
				folder.markBroken(i, err)
			}
		}
	}
	if len(s.classes) == 0 {
		s.classes = []string{firstClass}
	}
	return s
}

// sheet returns a photo's, read again if another program has changed its file.
func (s *labelStore) sheet(i int) (*sheet, error) {
	photo := s.folder.Photos[i]
	if photo.Err != nil {
		return nil, photo.Err
	}
	if s.sheets[i] == nil {
		s.sheets[i] = &sheet{}
	}
	sh := s.sheets[i]
	path := dataset.PaintingPath(photo.Path)
	version := fileio.VersionOf(path)
	if version.Equal(sh.file) {
		return sh, nil
	}
	var found *dataset.Painting
	if fileio.Exists(path) {
		painting, err := dataset.ReadPainting(photo.Item)
		if err != nil {
			return nil, err
		}
		found = &painting
	}
	sh.undo = nil
	sh.redo = nil
	s.set(sh, found, version)
	return sh, nil
}

func (s *labelStore) set(sh *sheet, p *dataset.Painting, file fileio.Version) {
	sh.painting = p
	sh.file = file
	sh.revision++
	sh.isComplete = p != nil && len(p.Unpainted().Runs) == 0
	if p != nil {
		s.admitClasses(p.Objects)
	}
	s.changes.note()
}

// save writes a painting, or removes the file if it is nil, and only then makes it the photo's.
func (s *labelStore) save(i int, p *dataset.Painting) (err error) {
	photo := s.folder.Photos[i].Path
	path := dataset.PaintingPath(photo)
	if p == nil {
		err = s.confinement.Remove(path)
	} else {
		err = s.write(path, func(w io.Writer) error { return p.Write(w, photo) })
	}
	if err == nil {
		s.set(s.sheets[i], p, fileio.VersionOf(path))
	}
	return err
}

func (s *labelStore) write(path string, content fileio.Content) error {
	folder := filepath.Dir(path)
	if err := fileio.MakeFolder(folder); err != nil {
		return err
	}
	if fileio.IsLink(folder) || fileio.IsLink(path) { // it might lead to a photo, or to another tool's labels
		return fmt.Errorf("cannot write %s: it is reached by a link", path)
	}
	return s.confinement.Replace(path, content)
}

func (s *labelStore) paintingLocked(i int) dataset.Painting {
	photo := s.folder.Photos[i]
	switch sh := s.sheets[i]; {
	case sh != nil && sh.painting != nil:
		return *sh.painting
	case photo.Labelled:
		return named(photo.Item)
	}
	return dataset.BlankPainting(photo.Mask.Size())
}

// painting returns a photo's labels, whoever made them.
func (s *labelStore) painting(i int) dataset.Painting {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.paintingLocked(i)
}

// edit changes a photo's labels, as one step of undo. The class must be known, or be the background.
func (s *labelStore) edit(i int, class string, change func(dataset.Painting) dataset.Painting) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if class != background && !slices.Contains(s.classes, class) {
		return noSuchClass(class)
	}
	sh, err := s.sheet(i)
	if err != nil {
		return err
	}
	before := sh.painting
	after := new(change(s.paintingLocked(i)))
	if after.IsBlank() && !s.folder.Photos[i].Labelled {
		after = nil
	}
	if before == nil && after == nil {
		return nil
	}
	if err := s.save(i, after); err != nil {
		return err
	}
	sh.undo = append(sh.undo[max(len(sh.undo)-maxUndo+1, 0):], before)
	sh.redo = nil
	return nil
}

// step undoes the last edit of a photo, or redoes the last that was undone. With none, it does nothing.
func (s *labelStore) step(i int, forwards bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	sh, err := s.sheet(i)
	if err != nil {
		return err
	}
	from, to := &sh.undo, &sh.redo
	if forwards {
		from, to = to, from
	}
	last := len(*from) - 1
	if last < 0 {
		return nil
	}
	before := sh.painting
	if err := s.save(i, (*from)[last]); err != nil {
		return err
	}
	*from = (*from)[:last]
	*to = append(*to, before)
	return nil
}

// byLabeller parts the sound photos by who labelled them, if anyone.
func (s *labelStore) byLabeller() (painted, others, unlabelled []int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	broken := s.folder.brokenPhotos()
	for i, photo := range s.folder.Photos {
		switch sh := s.sheets[i]; {
		case broken[i] != "":
		case sh != nil && sh.painting != nil:
			painted = append(painted, i)
		case photo.Labelled:
			others = append(others, i)
		default:
			unlabelled = append(unlabelled, i)
		}
	}
	return painted, others, unlabelled
}

// errNoTarget says that there is nothing to learn yet.
var errNoTarget = errors.New("no target is labelled")

// trainingSet returns the labels to learn from, and the places of their photos.
// Photos that the folder sets aside for testing are among them only once they are painted on.
func (s *labelStore) trainingSet() (*dataset.Set, []int, error) {
	painted, others, _ := s.byLabeller()
	training := slices.DeleteFunc(slices.Clone(others), func(i int) bool {
		return s.folder.Photos[i].Split == dataset.Test || s.folder.Photos[i].Split == dataset.Val
	})
	if len(training) == 0 {
		training = others
	}
	set := dataset.New("the labels", dataset.Workbench, nil)
	var places []int
	for _, i := range slices.Sorted(slices.Values(append(painted, lists.Spread(training, maxOthers)...))) {
		if p := s.painting(i); !p.IsBlank() {
			set.Items = append(set.Items, p.On(s.folder.Photos[i].Item))
			places = append(places, i)
		}
	}
	if set.WithTarget() == 0 {
		return nil, nil, errNoTarget
	}
	return set, places, nil
}
