package repl

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dorsal/eval"
	"dorsal/eval/stream"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/lang"
	"dorsal/parser"
)

// A record is the forms that succeeded, from which a script can compute the same values again.
type record struct {
	began  time.Time
	setup  []*lang.Node // what the command line did before the first form
	steps  []*step
	latest *step               // that gave the last value
	called map[*lang.Node]bool // the forms of the defns that some step has needed
}

// A step is one form of the session.
type step struct {
	form    *lang.Node
	defined []*lang.Definition
	needed  bool // a later form uses its value as _

	// Running the form again might give another result, so these stand in its place.
	replaced     bool
	declarations []*lang.Node
	value        *lang.Node // an expression of what they declare; nil if the form gave no value
}

func newRecord(bands stream.Bands) record {
	rec := record{began: time.Now(), called: map[*lang.Node]bool{}}
	for _, name := range bands.Names() {
		rec.setup = append(rec.setup, lang.Call("band", lang.Str(name), lang.Str(bands.Folder(name))))
	}
	return rec
}

// add appends a step. uses are the definitions that its form needed.
func (rec *record) add(s *step, uses lang.Uses, gaveValue bool) {
	if mentions(s.form, uses, lang.Sym(lastValue)) {
		rec.needLatest()
	}
	for _, d := range uses {
		if s.form.Head() != "defn" {
			rec.called[d.Form] = true
		}
	}
	rec.steps = append(rec.steps, s)
	if gaveValue {
		rec.latest = s
	}
}

func (rec *record) needLatest() {
	if rec.latest != nil {
		rec.latest.needed = true
	}
}

// mentions reports whether an atom stands in a form, or in one of the definitions that it uses.
func mentions(form *lang.Node, uses lang.Uses, atom *lang.Node) bool {
	for n := range form.All() {
		if n.Equal(atom) {
			return true
		}
	}
	return slices.ContainsFunc(uses, func(d *lang.Definition) bool { return mentions(d.Form, nil, atom) })
}

// forms returns the step for a script, where _ is a name like any other.
func (s *step) forms() []*lang.Node {
	form := s.form
	if s.replaced {
		form = s.value
	}
	if form == nil {
		return s.declarations
	}
	last := lang.Sym(lastValue)
	switch {
	case !s.needed:
		return slices.Concat(s.declarations, []*lang.Node{form})
	case len(s.defined) > 0:
		return slices.Concat(s.declarations, []*lang.Node{form, lang.Call("def", last, lang.Sym(s.defined[0].Name))})
	}
	named := lang.Call("def", last, form.Commented(lang.Comments{})).Commented(form.Notes())
	return slices.Concat(s.declarations, []*lang.Node{named, last})
}

// script returns the session as a file that is to be saved in a folder.
func (r *repl) script(folder string) string {
	file := lang.File{Forms: slices.Clone(r.record.setup)}
	for _, s := range r.record.steps {
		if r.isIdleDefn(s) && mentions(s.form, r.Scope.Needs(s.form), lang.Sym(lastValue)) {
			r.record.needLatest() // the script's check will see the defn beside the final _
		}
	}
	for _, s := range r.record.steps {
		forms := s.forms()
		switch {
		case s.form.Head() == "import" && (s.replaced || r.record.importHasChanged(s)):
			file.Tail = append(file.Tail, commentOut("What this defined at the time:", s.form)...)
			forms = lists.Map(s.defined, func(d *lang.Definition) *lang.Node { return d.Form })
		case s.form.Head() == "import":
			path := seenFrom(folder, s.form.Items[1].Text)
			forms = []*lang.Node{lang.Call("import", lang.Str(path)).Commented(s.form.Notes())}
		case s.replaced:
			file.Tail = append(file.Tail, commentOut("This might not give the same result again:", s.form)...)
		case r.isIdleDefn(s) && !r.passesCheck(s.form):
			file.Tail = append(file.Tail, commentOut("This was never called, and no longer fits:", s.form)...)
			forms = nil
		}
		appendForms(&file, forms)
	}
	return lang.Format(&file)
}

// isIdleDefn reports whether a step defined a function that nothing has called. A script's
// check tries such a function against the script's last definitions, and not those of its time.
func (r *repl) isIdleDefn(s *step) bool { return s.form.Head() == "defn" && !r.record.called[s.form] }

func (r *repl) passesCheck(form *lang.Node) bool {
	_, err := r.check(form)
	return err == nil
}

// appendForms adds forms to a file, after the comments that end it.
func appendForms(file *lang.File, forms []*lang.Node) {
	for _, form := range forms {
		if len(file.Tail) > 0 {
			notes := form.Notes()
			notes.Above = slices.Concat(file.Tail, []string{""}, form.Preface())
			form = form.Commented(notes)
			file.Tail = nil
		}
		file.Forms = append(file.Forms, form)
	}
}

func commentOut(heading string, form *lang.Node) []string {
	lines := []string{"", "; " + heading}
	for line := range strings.SplitSeq(lang.Pretty(form), "\n") {
		lines = append(lines, "; "+line)
	}
	return lines
}

// importHasChanged reports whether any file that an import took names from has been written during the session.
func (rec *record) importHasChanged(s *step) bool {
	const clockStep = 2 * time.Second // the coarsest that a file system keeps times to
	seen := map[*lang.Source]bool{}
	for _, d := range s.defined {
		source := d.Form.Span.Source
		if seen[source] {
			continue
		}
		seen[source] = true
		info, err := fileio.Stat(source.Path)
		if err != nil || info.ModTime().After(rec.began.Add(-clockStep)) {
			return true
		}
		if now, err := parser.ParseFile(source.Path); err != nil || now.Source.Text != source.Text {
			return true // an older file has taken its place
		}
	}
	return false
}

// seenFrom rewrites a path for a script in a folder, since a script finds its imports beside itself.
func seenFrom(folder, written string) string {
	path := eval.LocalPath(written)
	if filepath.IsAbs(path) {
		return written
	}
	from, err1 := filepath.Abs(folder)
	to, err2 := filepath.Abs(path)
	relative, err3 := filepath.Rel(from, to)
	if errors.Join(err1, err2, err3) != nil {
		return cmp.Or(to, written)
	}
	return filepath.ToSlash(relative)
}

func (r *repl) saveSession(_ context.Context, args []*lang.Node) error {
	file := args[0]
	switch {
	case file.Kind != lang.StringNode:
		return lang.Errorf(file.Span, "save-session takes the name of a file, in quotes")
	case len(r.record.steps) == 0:
		return errors.New("there is nothing to save yet")
	}
	path := eval.LocalPath(file.Text)
	script := eval.String(r.script(filepath.Dir(path)))
	return lang.At(file, r.Save(script, path))
}
