package repl

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"dorsal/eval"
	"dorsal/internal/base/text"
	"dorsal/lang"
	"dorsal/parser"
)

// lastValue is the name of the last value shown.
const lastValue = "_"

// enter runs an entry, and reports what stops it. Its only error is a [builtin.Exit].
func (r *repl) enter(ctx context.Context, entry string) error {
	left, err := r.runEntry(ctx, entry)
	switch {
	case err == nil || isExit(err):
		return err
	case ctx.Err() != nil:
		r.Note("interrupted")
	default:
		r.printError(err)
	}
	if len(left) > 0 {
		r.Note("%s after it did not run", text.Count(len(left), "form"))
	}
	return nil
}

// runEntry runs forms until one fails, and returns those that are left.
// A fault in dorsal itself is an error like any other, and does not cost the user the session.
func (r *repl) runEntry(ctx context.Context, entry string) (left []*lang.Node, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v\nThis is a bug in dorsal. Your definitions are kept.\n%s",
				fault, strings.TrimSpace(string(debug.Stack())))
		}
	}()
	if query, ok := strings.CutPrefix(strings.TrimSpace(entry), "?"); ok {
		entry = "help " + query
	}
	file, err := parser.Parse("input", entry)
	if err != nil {
		return nil, err
	}
	for left = file.Forms; len(left) > 0 && err == nil; {
		line := firstLine(left)
		err = context.Cause(ctx)
		switch {
		case err != nil:
		case r.isCommandName(line[0]): // its brackets may be left out
			left = left[len(line):]
			err = r.run(ctx, &lang.Node{Kind: lang.ListNode, Items: line, Span: line[0].Span})
		case len(line) > 1 && (r.isFunctionName(line[0]) || line[0].Kind != lang.ListNode && r.isFunctionName(line[1])):
			// In f(x) and a + b no part is meant alone, and the checker knows what to advise.
			left = left[len(line):]
			_, err = r.check(line...)
		default:
			left = left[1:]
			err = r.run(ctx, line[0])
		}
	}
	return left, err
}

// firstLine returns the first form and those that follow it on its line, up to more than any command takes.
func firstLine(forms []*lang.Node) []*lang.Node {
	const most = 20
	n := 1
	for n < min(len(forms), most) && onOneLine(forms[n-1], forms[n]) {
		n++
	}
	return forms[:n]
}

func (r *repl) isCommandName(form *lang.Node) bool {
	isCommand := r.command(form.Text) != nil || form.Text == "exit"
	return form.Kind == lang.SymbolNode && isCommand && r.Scope.Find(form.Text) == nil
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
// The session is always in the state that its record would bring a new one to.
func (r *repl) evaluate(ctx context.Context, form *lang.Node) (result, error) {
	statements, err := r.check(form)
	if err != nil {
		return result{}, err
	}
	before, err := r.setting()
	if err != nil {
		return result{}, err
	}
	uses := r.Scope.Needs(form)
	finished := false
	defer func() {
		if !finished { // by an error, Ctrl-C or a panic
			r.rollBack(before)
		}
	}()
	res, err := r.execute(ctx, form, statements)
	s := &step{form: form, defined: res.defined}
	if err != nil {
		if len(res.defined) > 0 { // an import has bound some of its names
			s.replaced = true
			r.record.add(s, nil, false)
		}
		return res, err
	}
	interrupted := ctx.Err() != nil
	unrepeatable := form.Head() != "defn" && isUnrepeatable(form, uses, interrupted)
	if unrepeatable && interrupted {
		r.rollBack(before) // only its value is kept
	}
	if unrepeatable && (r.hasChanged(before) || !s.replace(res.value, r.Scope)) {
		r.Note("warning: a saved session will run this again, and may get another program; def the evolve by itself")
	}
	if res.value != nil {
		r.Define(lastValue, res.value)
	}
	r.record.add(s, uses, res.value != nil)
	finished = true
	return res, nil
}

// execute runs the statements of one form.
func (r *repl) execute(ctx context.Context, form *lang.Node, statements []lang.Statement) (res result, err error) {
	start := time.Now()
	for _, s := range statements {
		res.value, err = r.Execute(ctx, s)
		if err != nil {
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
	return res, nil
}
