package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/docker/go-units"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/examples"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
	"dorsal/internal/base/memory"
	"dorsal/lang"
	"dorsal/parser"
)

// An option is a parameter of a built-in as a flag, so that both ways in take the same.
type option struct {
	lang.Param
	set   func(eval.Value)
	given []*lang.Node
}

func addOptions(cmd *cobra.Command, params eval.Params) (options []*option) {
	cmd.Flags().SortFlags = false
	for _, p := range params {
		o := &option{Param: p.Param, set: p.Set}
		options = append(options, o)
		short := ""
		if len(p.Name) == 1 {
			short = p.Name
		}
		if len(p.Words) == 0 {
			cmd.Flags().VarP(o, p.Name, short, p.Help)
			continue
		}
		cmd.Flags().VarP(o, p.Name, short, p.Help+": "+p.Wanted())
		words := cobra.FixedCompletions(p.Words, cobra.ShellCompDirectiveDefault)
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(p.Name, words))
	}
	return options
}

func (o *option) String() string {
	if o.Default == nil {
		return ""
	}
	return o.Default.Text
}

func (o *option) Type() string {
	switch {
	case o.Bounds != nil:
		return "N"
	case len(o.Types) == 0:
		return "WORD"
	}
	return strings.ToUpper(strings.Replace(string(o.Types[0]), "string", "text", 1))
}

func (o *option) takes(t lang.Type) bool { return slices.Contains(o.Types, t) }

// isNamed reports whether the flag's text names something that a script defines.
func (o *option) isNamed() bool {
	return o.takes(lang.RecipeType) || o.takes(lang.SetsType) || o.takes(lang.ProgramType) || o.Callback != nil
}

func (o *option) Set(written string) error {
	literal := lang.Str(written)
	if written == "" {
		return errors.New("it is empty")
	}
	if kind, _, v := parser.Classify(written); kind == lang.NumberNode && o.Bounds != nil {
		literal = lang.Num(v)
	}
	if err := o.Admit(literal); err != nil && o.Vet != nil {
		return err
	} else if err != nil && !o.isNamed() {
		return fmt.Errorf("it must be %s", o.Wanted())
	}
	if !slices.ContainsFunc(o.Types, isList) {
		o.given = nil
	}
	o.given = append(o.given, literal)
	return nil
}

func isList(t lang.Type) bool {
	_, ok := t.Element()
	return ok
}

// store passes what was given, or else the default, to the parameter. It loads what that names.
func (o *option) store(ctx context.Context, a *app) error {
	given := o.given
	if given == nil && o.Default != nil {
		given = []*lang.Node{o.Default}
	}
	for _, literal := range given {
		if !o.isNamed() || slices.Contains(o.Words, literal.Text) {
			o.set(eval.Literal(literal))
			continue
		}
		v, err := a.named(ctx, o, literal.Text)
		if err != nil {
			return err
		}
		o.set(v)
	}
	return nil
}

// named returns what a built-in name, a file or FILE:NAME stands for.
// A bare file stands for its last sets, recipe or defn.
func (a *app) named(ctx context.Context, o *option, ref string) (eval.Value, error) {
	path, name := eval.SplitRef(ref)
	if o.takes(lang.ProgramType) {
		programs, err := eval.Programs(ref)
		list := lists.Map(programs, func(p *lang.Program) eval.Value { return eval.Program{Program: p} })
		return eval.List(list), err
	}
	want := o.Types[0]
	if d := eval.NewScope().FindSets(ref); d != nil && want == lang.SetsType {
		return eval.Sets{Sets: d.Sets}, nil
	}
	if !strings.ContainsAny(ref, `./\:`) && !fileio.Exists(path) {
		builtIn := o.Words
		if want == lang.SetsType {
			builtIn = append([]string{"paper", "extended"}, examples.In("sets")...)
		}
		return nil, usageErrorf("--%s is %s, or FILE:NAME; not %q", o.Name, strings.Join(builtIn, ", "), ref)
	}
	defined, err := a.Import(ctx, path)
	if err != nil {
		return nil, err
	}
	for _, d := range slices.Backward(defined) {
		switch {
		case name != "" && d.Name != name:
		case d.Defn != nil && o.Callback != nil:
			return eval.FunctionOf(d.Name, a.Scope), o.Callback.Check(d, a.Scope)
		case d.Type == want:
			return a.ValueOf(d), nil
		}
	}
	return nil, fmt.Errorf("%s holds no %s", path, strings.TrimSpace(string(want)+" "+name))
}

// A byteSize is a flag such as 500MB.
type byteSize int64

func (b *byteSize) String() string { return memory.Format(int64(*b)) }
func (b *byteSize) Type() string   { return "SIZE" }

func (b *byteSize) Set(written string) error {
	bytes, err := units.RAMInBytes(written)
	if err != nil || strings.TrimRight(written, "0123456789") != written {
		return errors.New("write a size with its unit, such as 500MB or 8GB")
	}
	if bytes < 32<<20 || bytes > 1<<50 {
		return errors.New("it must be from 32MB to 1024TB")
	}
	*b = byteSize(bytes)
	return nil
}
