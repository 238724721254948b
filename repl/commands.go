package repl

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"dorsal/internal/app/builtin"
	"dorsal/lang"
)

// A command is a form that the REPL reads itself. It gets its arguments unevaluated.
type command struct {
	lang.Signature
	run commandFunc
}

type commandFunc func(ctx context.Context, args []*lang.Node) error

func define(name string, run commandFunc, summary, example string, params ...lang.Param) command {
	s := lang.Signature{Name: name, Params: params, Result: lang.NothingType, Summary: summary, Example: example}
	return command{s, run}
}

func (r *repl) commandTable() []command {
	expr := lang.Arg("expr", lang.AnyType)
	return []command{
		define("help", r.help, "Explains a name or a topic, or searches for words. ?NAME does the same.",
			"(help blur)", lang.Arg("name", lang.AnyType).Or(nil).Repeated()),
		define("tour", r.beginTour, "Walks through the language. Enter runs each step, and Ctrl-C leaves.", "(tour)"),
		define("names", r.names, "Lists what this session has defined.", "(names)"),
		define("type", r.typeOf, "Gives the type of an expression without running it.", "(type (mean I_m))", expr),
		define("time", r.time, "Runs a form, and says how long it took and what it allocated.",
			"(time (attend ADS_T26))", expr),
		define("save-session", r.saveSession, "Writes the forms that succeeded as a script for dorsal run.",
			`(save-session "session.dorsal")`, lang.Arg("file", lang.StringType)),
		define("quit", quit, "Ends the session, as Ctrl-D does.", ""),
	}
}

// command returns nil if there is none of that name, or the user's own function has taken it.
func (r *repl) command(name string) *command {
	i := slices.IndexFunc(r.commands, func(c command) bool { return c.Name == name })
	if i < 0 || r.Scope.Function(name) != nil {
		return nil
	}
	return &r.commands[i]
}

func (r *repl) commandNames() (names []string) {
	for _, c := range r.commands {
		names = append(names, c.Name)
	}
	return names
}

func (c *command) call(ctx context.Context, form *lang.Node) error {
	if c.Name != "help" { // which may be asked about an option
		if _, err := c.Bind(form); err != nil {
			return err
		}
	}
	return c.run(ctx, form.Args())
}

func quit(context.Context, []*lang.Node) error { return builtin.Exit(0) }

func (r *repl) names(context.Context, []*lang.Node) error {
	var rows []row
	for _, d := range r.Scope.Definitions() {
		if d.Name != lastValue {
			rows = append(rows, row{r.styled(strong, d.Name), r.brief(d)})
		}
	}
	if rows == nil {
		r.say("Nothing is defined yet. (help def) and (help defn) say how.")
	} else {
		r.say(r.table("", rows))
	}
	return nil
}

func (r *repl) typeOf(_ context.Context, args []*lang.Node) error {
	if s := r.Scope.Function(args[0].Text); s != nil && r.isFunctionName(args[0]) {
		r.say("function " + r.heading(s))
		return nil
	}
	statements, err := r.check(args[0])
	if err != nil {
		return err
	}
	t := lang.NothingType
	if len(statements) == 1 {
		t = statements[0].Type
	}
	r.say(string(t))
	return nil
}

func (r *repl) time(ctx context.Context, args []*lang.Node) error {
	before := allocated()
	res, err := r.evaluate(ctx, args[0])
	if err != nil {
		return err
	}
	cost := fmt.Sprintf("%s, %.1f MB allocated", duration(res.took), float64(allocated()-before)/(1<<20))
	if err := r.show(ctx, res); err != nil {
		return err
	}
	r.say(cost)
	return nil
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}
