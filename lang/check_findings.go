package lang

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// MaxExpansion bounds the nodes that a defn stands for.
	MaxExpansion = 100_000
	// maxWork bounds those of a whole script, and maxErrors what is reported of it.
	maxWork   = 20_000_000
	maxErrors = 200
	// maxNames bounds the lists that are searched from end to end.
	maxNames = 1000
	// maxSpelled bounds the names that are compared with misspelt ones.
	maxSpelled = 200_000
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

// spend counts work as so many nodes, and reports whether the check goes on.
func (c *checker) spend(at *Node, work int) bool {
	if c.work += work; c.work > maxWork && c.halt == nil {
		if c.outermost != nil {
			at = c.outermost.place()
		}
		c.halt = Errorf(at.Span, "by here the script expands to more than the limit of %d nodes", maxWork)
	}
	return c.halt == nil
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
	const cost = 20
	e, placed := err.(*Error)
	if !placed {
		e = &Error{Err: err}
	}
	c.faults, c.work = c.faults+1, c.work+cost
	switch key := (finding{e.Span, e.Err.Error()}); {
	case c.halt != nil || c.reported[key]:
	case len(c.errs) == maxErrors:
		c.halt = fmt.Errorf("stopped after %d errors", maxErrors)
	default:
		if call := c.outermost; call != nil && call.site != nil && call.site.Span != e.Span && call.site.Span.Source != nil {
			e.addHint(fmt.Sprintf("in %s, called at %s", call.defn.Name, call.site.Span))
		}
		c.reported[key], c.errs = true, append(c.errs, e)
	}
	return AnyType
}

func (e *Error) addHint(line string) { e.Hint = strings.TrimSpace(e.Hint + "\n" + line) }

// unknown reports a name that nothing defines, unless a failed import might have.
func (c *checker) unknown(e *Error) Type {
	if c.blind {
		c.faults++
		return AnyType
	}
	return c.fail(e)
}

// misshapen reports a special form that is not written as its rule wants.
func (c *checker) misshapen(form, at *Node, what string) Type {
	usage := "(recipe NAME :option VALUE…)"
	if special := FindSpecialForm(form.Head()); special != nil {
		usage = special.Usage
	}
	return c.fail(Errorf(at.Span, "%s %s", form.Head(), what).Hinted("write " + usage))
}

// tooMany reports a count that is over [maxNames].
func (c *checker) tooMany(at *Node, count int, what string) bool {
	if count > maxNames {
		c.fail(Errorf(at.Span, "there are more than the limit of %d %s", maxNames, what))
	}
	return count > maxNames
}
