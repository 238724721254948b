package workbench

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/internal/data/dataset"
	"dorsal/internal/data/label"
)

// classesFile lists the classes, one to a line. It keeps their colours, and those that have no label yet.
var classesFile = filepath.Join(dataset.PaintedFolder, "classes.txt")

func noSuchClass(name string) error { return fmt.Errorf("there is no class %q any more", name) }

func (s *labelStore) readClasses() {
	const maxSize = 1 << 16
	if !fileio.Exists(classesFile) {
		return
	}
	contents, err := text.ReadFile(classesFile, maxSize)
	if err == nil {
		err = text.CheckUTF8(contents)
	}
	if err != nil {
		s.notice = fmt.Sprintf("The order of the classes in %s was not read: %v", classesFile, err)
		return
	}
	for _, name := range label.Lines(contents) {
		if s.checkClassName(name, background) == nil {
			s.classes = append(s.classes, name)
		}
	}
}

// admitClasses adds those of some objects that are not listed.
func (s *labelStore) admitClasses(objects []dataset.Object) {
	for _, o := range objects {
		if !slices.Contains(s.classes, o.ClassName()) {
			s.classes = append(s.classes, o.ClassName())
		}
	}
}

// classPlaces returns a function that gives the place of a class, and so its colour.
func (s *labelStore) classPlaces() func(name string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	classes := slices.Clone(s.classes)
	return func(name string) int {
		if !slices.Contains(classes, name) { // one that only an edited script has
			classes = append(classes, name)
		}
		return slices.Index(classes, name)
	}
}

// checkClassName refuses a name that would not be read back as a class of its own. One class may have it now.
func (s *labelStore) checkClassName(name, holder string) error {
	const longest = 40
	isAlike := func(other string) bool { return other != holder && dataset.AreOneClass(name, other) }
	switch {
	case name == "" || name != strings.TrimSpace(name) || name != text.Line(name):
		return errors.New("a class needs a name of plain characters")
	case utf8.RuneCountInString(name) > longest:
		return fmt.Errorf("the name of a class has at most %d characters", longest)
	case slices.ContainsFunc([]string{"background", label.LabelMeBackground, label.LabelMeIgnore}, isAlike):
		return fmt.Errorf("%q has a meaning of its own, and cannot name a class", name)
	case slices.ContainsFunc(s.classes, isAlike):
		return fmt.Errorf("there is a class %q already", name)
	}
	return nil
}

func (s *labelStore) saveClasses(classes []string) error {
	if err := s.write(classesFile, fileio.String(strings.Join(classes, "\n")+"\n")); err != nil {
		return err
	}
	s.classes = classes
	s.changes.note()
	return nil
}

func (s *labelStore) addClass(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.checkClassName(name, background); err != nil {
		return err
	}
	return s.saveClasses(append(slices.Clone(s.classes), name))
}

// checkOurs refuses a class that is unknown, or that another tool's labels have.
func (s *labelStore) checkOurs(name string) error {
	if !slices.Contains(s.classes, name) {
		return noSuchClass(name)
	}
	if slices.ContainsFunc(s.folder.Photos, func(p dataset.Surveyed) bool { return hasClass(p.Objects, name) }) {
		return fmt.Errorf("%q is a class of another tool's labels, which the workbench never changes", name)
	}
	return nil
}

// removeClass takes one that has no label off the list.
func (s *labelStore) removeClass(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.checkOurs(name); err != nil {
		return err
	}
	if len(s.classes) == 1 {
		return errors.New("there must be at least one class")
	}
	for i, sh := range s.sheets {
		if sh.painting != nil && hasClass(sh.painting.Objects, name) {
			return fmt.Errorf("%s has labels of the class %q; erase them first", s.folder.Photos[i].Name, name)
		}
	}
	return s.saveClasses(slices.DeleteFunc(slices.Clone(s.classes), func(class string) bool { return class == name }))
}

// renameClass rewrites every painting that has the class. If that fails midway, each has one name or the other.
func (s *labelStore) renameClass(from, to string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := errors.Join(s.checkOurs(from), s.checkClassName(to, from)); err != nil {
		return err
	}
	classes := slices.Clone(s.classes)
	classes[slices.Index(classes, from)] = to
	if err := s.saveClasses(classes); err != nil {
		return err
	}
	var failures []error
	for i, sh := range s.sheets {
		if err := s.renameIn(i, from, to); err != nil {
			failures = append(failures, err)
		}
		if sh.painting != nil {
			s.admitClasses(sh.painting.Objects)
		}
	}
	return errors.Join(failures...)
}

func (s *labelStore) renameIn(i int, from, to string) error {
	sh, err := s.sheet(i)
	if err != nil {
		return err
	}
	for _, p := range slices.Concat(sh.undo, sh.redo) {
		if p != nil {
			*p = renamed(*p, from, to)
		}
	}
	if sh.painting == nil || !hasClass(sh.painting.Objects, from) {
		return nil
	}
	return s.save(i, new(renamed(*sh.painting, from, to)))
}
