package lang

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// findings are a check's errors, and the budgets that keep it quick whatever the script.
type findings struct {
	errs     []*Error
	reported map[finding]bool
	faults   int   // repeats included
	halt     error // why the check has stopped short
	work     int
	spelled  int
}

type finding struct {
	Span
	message string
}

// result joins the errors, file by file and in the order of their lines.
func (f *findings) result() error {
	rank := map[*Source]int{}
	for i, e := range slices.Backward(f.errs) {
		rank[e.Span.Source] = i
	}
	slices.SortStableFunc(f.errs, func(a, b *Error) int {
		return cmp.Or(rank[a.Span.Source]-rank[b.Span.Source], a.Span.Start-b.Span.Start)
	})
	var all []error
	for _, e := range f.errs {
		all = append(all, e)
	}
	return errors.Join(append(all, f.halt)...)
}

// suggest is [Suggest] while the budget lasts.
func (f *findings) suggest(word string, names func() []string) string {
	if f.spelled > maxSpelled {
		return ""
	}
	candidates := names()
	f.spelled += len(candidates)
	return Suggest(word, candidates)
}

// fail records an error once, and returns the type that keeps it from causing others.
func (c *checker) fail(err error) Type {
	const cost, bytesPerNode = 20, 16
	e, placed := err.(*Error)
	if !placed {
		e = &Error{Err: err}
	}
	message := e.Err.Error()
	c.faults++
	c.work += cost + (len(message)+len(e.Hint))/bytesPerNode
	key := finding{e.Span, abridge(message, maxMessage)}
	switch {
	case c.halt != nil || c.reported[key]:
	case len(c.errs) == maxErrors:
		c.halt = fmt.Errorf("stopped after %d errors", maxErrors)
	default:
		// A message may quote a name or a string of many megabytes, and only its start is ever shown.
		if len(message) > maxMessage {
			e.Err = errors.New(key.message)
		}
		e.Hint = abridge(e.Hint, maxMessage)
		c.addCallSite(e)
		c.reported[key] = true
		c.errs = append(c.errs, e)
	}
	return AnyType
}

// addCallSite tells, of an error inside a defn, which call led there.
func (c *checker) addCallSite(e *Error) {
	call := c.outermost
	if call != nil && call.site != nil && call.site.Span != e.Span && call.site.Span.Source != nil {
		e.addHint(fmt.Sprintf("in %s, called at %s", call.defn.Name, call.site.Span))
	}
}

func (e *Error) addHint(line string) {
	e.Hint = strings.TrimSpace(e.Hint + "\n" + abridge(line, maxMessage))
}

// unknown reports a name that nothing defines, unless a failed import might have.
func (c *checker) unknown(e *Error) Type {
	if c.importFailed {
		c.faults++
		return AnyType
	}
	return c.fail(e)
}

// malformed reports a special form that is not written as its rule wants.
func (c *checker) malformed(form, at *Node, what string) Type {
	usage := "(recipe NAME :option VALUE…)"
	if special := FindSpecialForm(form.Head()); special != nil {
		usage = special.Usage
	}
	return c.fail(Errorf(at.Span, "%s %s", form.Head(), what).Hinted("write " + usage))
}
