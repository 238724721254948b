package repl

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"dorsal/eval"
	"dorsal/internal/text"
	"dorsal/lang"
	"dorsal/parser"
)

// lastValue is the name of the last value shown.
const lastValue = "_"

// enter runs an entry's forms in turn, and reports what stops them. Its only error is errQuit.
func (r *repl) enter(ctx context.Context, entry string) error {
	var forms []*lang.Node
	err := guarded(func() (err error) {
		forms, err = r.parse(entry)
		return err
	})
	for len(forms) > 0 && err == nil {
		if err = context.Cause(ctx); err == nil {
			err = guarded(func() error { return r.run(ctx, forms[0]) })
			forms = forms[1:]
		}
	}
	switch {
	case err == nil || errors.Is(err, errQuit):
		return err
	case ctx.Err() != nil:
		r.Note("interrupted")
	default:
		r.complain(err)
	}
	if len(forms) > 0 {
		r.Note("%s after it did not run", text.Count(len(forms), "form"))
	}
	return nil
}

// guarded keeps a fault in dorsal itself from costing the user the session.
func guarded(do func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v\nThis is a bug in dorsal. Your definitions are kept.\n%s", fault, strings.TrimSpace(string(debug.Stack())))
		}
	}()
	return do()
}

// parse returns an entry's forms, with brackets around the commands that were written without.
func (r *repl) parse(entry string) (forms []*lang.Node, err error) {
	if name, ok := strings.CutPrefix(strings.TrimSpace(entry), "?"); ok {
		entry = "(help " + name + "\n)"
	}
	file, err := parser.Parse("input", entry)
	if err != nil {
		return nil, err
	}
	for rest := file.Forms; len(rest) > 0; {
		n := r.bareCommand(rest)
		if n == 0 {
			forms, rest = append(forms, rest[0]), rest[1:]
			continue
		}
		call := lang.Group(rest[:n]...)
		call.Span = rest[0].Span
		forms, rest = append(forms, call), rest[n:]
	}
	// In f(x) and a + b no part is meant alone, and the checker knows what to advise.
	for i := 1; i < len(forms); i++ {
		if onOneLine(forms[i-1], forms[i]) && slices.ContainsFunc(forms[i-1:i+1], r.isFunctionName) {
			_, err = r.check(forms[i-1 : i+1]...)
			return nil, err
		}
	}
	return forms, nil
}

// bareCommand returns how many of the forms make up a command without its brackets, such as help G1.
func (r *repl) bareCommand(forms []*lang.Node) (n int) {
	if name := forms[0]; name.Kind != lang.SymbolNode || r.command(name.Text) == nil || r.Scope.Find(name.Text) != nil {
		return 0
	}
	for n = 1; n < len(forms) && onOneLine(forms[n-1], forms[n]); n++ {
	}
	return n
}

func onOneLine(a, b *lang.Node) bool {
	return !strings.Contains(a.Span.Source.Text[a.Span.End:b.Span.Start], "\n")
}

// isFunctionName reports whether a form is the name of something that has no value by itself.
func (r *repl) isFunctionName(form *lang.Node) bool {
	if form.Kind != lang.SymbolNode {
		return false
	}
	if d := r.Scope.Find(form.Text); d != nil {
		return d.Defn != nil && d.Defn.Arity() > 0
	}
	return r.Scope.Function(form.Text) != nil || lang.FindSpecialForm(form.Text) != nil
}

func (r *repl) run(ctx context.Context, form *lang.Node) error {
	if r.isFunctionName(form) {
		return r.help(ctx, []*lang.Node{form})
	}
	if c := r.command(form.Head()); c != nil {
		return c.call(ctx, form)
	}
	result, err := r.evaluate(ctx, form)
	if err != nil {
		return err
	}
	return r.show(ctx, result)
}

func (r *repl) check(forms ...*lang.Node) ([]lang.Statement, error) {
	statements, err := r.Check(&lang.File{Forms: forms})
	if e, ok := errors.AsType[*lang.Error](err); ok && e.Span.Source != nil {
		switch name := e.Span.Source.Text[e.Span.Start:e.Span.End]; {
		case r.Scope.Find(name) != nil:
		case name == lastValue:
			e.Hint = "_ is the last value, and there has been none yet"
		case r.command(name) != nil:
			e.Hint = name + " belongs to the REPL, and stands only at the top level: " + r.command(name).Usage()
		case e.Hint == "" && strings.HasPrefix(e.Err.Error(), "unknown"):
			e.Hint = r.unknownHint(name)
		}
	}
	return statements, err
}

func (r *repl) unknownHint(name string) string {
	if hint := lang.Suggest(name, r.commandNames()); hint != "" {
		return hint
	}
	if len(r.search(name)) > 0 {
		return fmt.Sprintf("(help %s) lists what comes close", name)
	}
	return ""
}

// A result is what one form did.
type result struct {
	value   eval.Value // nil if it computed none
	defined []*lang.Definition
	took    time.Duration
}

// evaluate checks and runs a form, records it, and makes its value the last.
func (r *repl) evaluate(ctx context.Context, form *lang.Node) (res result, err error) {
	statements, err := r.check(form)
	if err != nil {
		return res, err
	}
	usesLast, start := r.mentionsLast(form), time.Now()
	for _, s := range statements {
		if res.value, err = r.Execute(ctx, s); err != nil {
			return res, err
		}
		res.defined = append(res.defined, s.Binds...)
	}
	res.took = time.Since(start)
	if form.Head() == "import" {
		res.value = nil
	} else if len(res.defined) == 1 && res.defined[0].Program != nil {
		res.value = r.ValueOf(res.defined[0])
	}
	if res.value != nil {
		r.Define(lastValue, res.value)
	}
	r.record.add(form, res, usesLast, ctx.Err() != nil)
	return res, nil
}

func (r *repl) mentionsLast(form *lang.Node) bool {
	forms := []*lang.Node{form}
	for _, d := range r.Scope.Needs(form) {
		forms = append(forms, d.Form)
	}
	for n := range lang.Group(forms...).All() {
		if n.Kind == lang.SymbolNode && n.Text == lastValue {
			return true
		}
	}
	return false
}
