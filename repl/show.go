package repl

import (
	"context"
	"fmt"
	"strings"
	"time"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/text"
	"dorsal/lang"
	"dorsal/repl/internal/editor"
)

const (
	strong editor.Style = "1"
	faint  editor.Style = "2"
	red    editor.Style = "31"
)

const (
	// Of a longer list, only so many items are shown.
	maxItems, maxPictures = 200, 8
	// slow is the time from which any value is shown with its time.
	slow = time.Second
)

func (r *repl) say(lines ...string) { fmt.Fprintln(r.Out, strings.Join(lines, "\n")) }

// styled returns text safe to print, in a style if the terminal has colour.
func (r *repl) styled(style editor.Style, s string) string {
	if !r.Display.Colour() {
		style = ""
	}
	return style.Apply(text.Lines(s))
}

// code is styled for source text.
func (r *repl) code(source string) string {
	if !r.Display.Colour() {
		return text.Lines(source)
	}
	return editor.Styled(source, r.assistant.Paint(source, -1))
}

// printError writes an error, with its first line and its carets in colour.
func (r *repl) printError(err error) {
	onTerminal := r.Columns != nil
	lines := strings.Split(text.Lines(err.Error()), "\n")
	for i, line := range lines {
		isCarets := strings.Trim(line, " ^") == ""
		if onTerminal && (i == 0 || strings.HasPrefix(line, "input:") || isCarets) {
			lines[i] = r.styled(red, line)
		}
	}
	fmt.Fprintln(r.Err, strings.Join(lines, "\n"))
}

// show answers a form: with its value, or briefly with the names that it bound.
func (r *repl) show(ctx context.Context, res result) error {
	var took string
	if _, isMap := res.value.(eval.Map); isMap || res.took >= slow {
		took = r.styled(faint, "  "+duration(res.took))
	}
	if len(res.defined) == 0 {
		return r.showValue(ctx, res.value, took)
	}
	if err := r.ShowPicture(res.value); err != nil {
		return err
	}
	for _, d := range res.defined {
		r.say(r.styled(strong, d.Name) + ": " + r.brief(d) + took)
	}
	return nil
}

func (r *repl) showValue(ctx context.Context, v eval.Value, took string) error {
	switch v := v.(type) {
	case nil:
	case eval.Program:
		r.say(r.code(strings.TrimSpace(v.Script())) + took)
	case builtin.Recipe:
		r.say(r.code(builtin.Describe(v)))
	case eval.List:
		return r.showList(ctx, v, took)
	default:
		if err := r.ShowPicture(v); err != nil {
			return err
		}
		r.say(builtin.Describe(v) + took)
	}
	return nil
}

func (r *repl) showList(ctx context.Context, list eval.List, took string) error {
	shown := list[:min(len(list), maxItems)]
	switch element, _ := list.Type().Element(); {
	case r.ShowsPictures() && hasPicture(element):
		shown = list[:min(len(list), maxPictures)]
		for _, item := range shown {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := r.Show(item); err != nil {
				return err
			}
		}
	default:
		r.say(builtin.Describe(shown) + took)
	}
	if len(shown) < len(list) {
		note := fmt.Sprintf("the first %d of %d; (for (item _) (print item)) shows all", len(shown), len(list))
		r.say(r.styled(faint, note))
	}
	return nil
}

func hasPicture(t lang.Type) bool {
	return t == lang.MapType || t == lang.ImageType || t == lang.PathType || t == lang.PictureType ||
		t == lang.ObjectsType
}

// brief says on one line what a name stands for.
func (r *repl) brief(d *lang.Definition) string {
	if d.Defn != nil {
		return "function " + r.code(d.Defn.Usage())
	}
	switch v := r.ValueOf(d).(type) {
	case eval.Program:
		return "program of " + text.Count(v.Effective().Nodes(), "node")
	case eval.Sets:
		return "sets for " + text.Line(text.List(v.Trees(), "and"))
	case eval.List:
		return fmt.Sprintf("%s, with %s", strings.TrimPrefix(v.Type().Phrase(), "a "), text.Count(len(v), "item"))
	case eval.String:
		return r.code(abridged(eval.AsLiteral(v).String()))
	case builtin.Table:
		return "table of scores for " + text.Count(len(v.Rows), "program")
	default:
		return abridged(builtin.Describe(v))
	}
}

// abridged returns the beginning of a text's first line.
func abridged(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	if short := fmt.Sprintf("%.100s", line); short != line {
		return short + "…"
	}
	return line
}

// duration gives a time to about three digits.
func duration(d time.Duration) string {
	switch {
	case d < 100*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}
