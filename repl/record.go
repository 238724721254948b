package repl

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"dorsal/eval"
	"dorsal/lang"
)

// A record is the forms that succeeded, from which a script can do the same again.
type record struct {
	steps  []*step
	latest *step // that gave the last value
}

type step struct {
	form    *lang.Node
	name    string        // that the form bound its value to, if any
	program *lang.Program // of an interrupted run, which running the form again would not give
	needed  bool          // a later form uses its value as _
}

func (rec *record) add(form *lang.Node, res result, usesLast, interrupted bool) {
	if usesLast && rec.latest != nil {
		rec.latest.needed = true
	}
	s := &step{form: form}
	if rec.steps = append(rec.steps, s); res.value == nil {
		return
	}
	if rec.latest = s; len(res.defined) > 0 {
		s.name = res.defined[0].Name
	}
	if p, ok := res.value.(eval.Program); ok && interrupted {
		s.program = p.Program
	}
}

// script returns the session as a file that is to be saved in a folder.
func (rec *record) script(folder string) string {
	var file lang.File
	for _, s := range rec.steps {
		file.Forms = append(file.Forms, s.forms(folder)...)
	}
	return lang.Format(&file)
}

// forms returns the step for a script, where _ is a name like any other.
func (s *step) forms(folder string) []*lang.Node {
	form, last := s.form, lang.Sym(lastValue)
	switch {
	case form.Head() == "import":
		return []*lang.Node{lang.Call("import", lang.Str(seenFrom(folder, form.Items[1].Text))).Commented(form.Notes())}
	case s.program != nil:
		return s.writtenOut()
	case !s.needed:
		return []*lang.Node{form}
	case s.name != "":
		return []*lang.Node{form, lang.Call("def", last, lang.Sym(s.name))}
	}
	return []*lang.Node{lang.Call("def", last, form.Commented(lang.Comments{})).Commented(form.Notes()), last}
}

// writtenOut returns the declaration of an interrupted run's program, in place of the run.
func (s *step) writtenOut() []*lang.Node {
	p := *s.program
	if p.Name = s.name; s.name == "" {
		p.Name = lastValue
	}
	note := lang.Comments{Above: slices.Concat([]string{"", "; The best so far, when this was interrupted:"}, commentOut(s.form))}
	declared := step{form: p.Form().Commented(note), name: p.Name, needed: s.needed && s.name != ""}
	return declared.forms("")
}

func commentOut(form *lang.Node) (lines []string) {
	for line := range strings.SplitSeq(lang.Pretty(form), "\n") {
		lines = append(lines, "; "+line)
	}
	return lines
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

func (r *repl) saveSession(ctx context.Context, args []*lang.Node) error {
	file := args[0]
	switch {
	case file.Kind != lang.StringNode:
		return lang.Errorf(file.Span, "save-session takes the name of a file, in quotes")
	case len(r.record.steps) == 0:
		return errors.New("there is nothing to save yet")
	}
	path := eval.LocalPath(file.Text)
	script := eval.String(r.record.script(filepath.Dir(path)))
	return lang.At(file, r.Save(script, path))
}
