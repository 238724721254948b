package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/examples"
	"dorsal/lang"
	"dorsal/parser"
)

// options are a built-in's keyword options as flags, so that both ways in take the same.
type options []*option

// An option is the value of one such flag.
type option struct {
	lang.Param
	given []*lang.Node
}

func addOptions(cmd *cobra.Command, params ...[]lang.Param) (all options) {
	cmd.Flags().SortFlags = false
	for _, p := range slices.Concat(params...) {
		o, help, short := &option{Param: p}, p.Help, ""
		if len(p.Name) == 1 {
			short = p.Name
		}
		if len(p.Words) > 0 {
			help += ": " + p.Wanted()
		}
		cmd.Flags().VarP(o, p.Name, short, help)
		if len(p.Words) > 0 {
			cobra.CheckErr(cmd.RegisterFlagCompletionFunc(p.Name, cobra.FixedCompletions(p.Words, cobra.ShellCompDirectiveDefault)))
		}
		all = append(all, o)
	}
	return all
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
	return o.takes(lang.RecipeType) || o.takes(lang.SetsType) || o.takes(lang.ProgramType)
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
	if !slices.ContainsFunc(o.Types, func(t lang.Type) bool { _, isList := t.Element(); return isList }) {
		o.given = nil
	}
	o.given = append(o.given, literal)
	return nil
}

// args returns the flags as a built-in's arguments, loading the programs, sets and recipes that they name.
func (all options) args(ctx context.Context, a *app) (eval.Args, error) {
	args := eval.Args{}
	for _, o := range all {
		given := o.given
		if given == nil && o.Default != nil {
			given = []*lang.Node{o.Default}
		}
		for _, literal := range given {
			v, err := eval.Literal(literal), error(nil)
			if o.isNamed() && !slices.Contains(o.Words, literal.Text) {
				v, err = a.named(ctx, o, literal.Text)
			}
			if err != nil {
				return nil, err
			}
			args[o.Name] = append(args[o.Name], v)
		}
	}
	return args, nil
}

// named returns what a built-in name, a file or FILE:NAME stands for. A bare file stands for its last sets or recipe.
func (a *app) named(ctx context.Context, o *option, ref string) (eval.Value, error) {
	path, name := eval.SplitRef(ref)
	if a.inputs = append(a.inputs, path); o.takes(lang.ProgramType) {
		programs, err := eval.Programs(ref)
		return programList(programs), err
	}
	want := o.Types[0]
	if d := eval.NewScope().FindSets(ref); d != nil && want == lang.SetsType {
		return eval.Sets{Sets: d.Sets}, nil
	}
	if !strings.ContainsAny(ref, `./\:`) && !exists(path) {
		builtIn := o.Words
		if want == lang.SetsType {
			builtIn = append([]string{"paper", "extended"}, examples.In("sets")...)
		}
		return nil, usageError{fmt.Errorf("--%s is %s, or FILE:NAME; not %q", o.Name, strings.Join(builtIn, ", "), ref)}
	}
	defined, err := a.Import(ctx, path)
	if err != nil {
		return nil, err
	}
	for _, d := range slices.Backward(defined) {
		if d.Type == want && (name == "" || d.Name == name) {
			return a.ValueOf(d), nil
		}
	}
	return nil, fmt.Errorf("%s holds no %s", path, strings.TrimSpace(string(want)+" "+name))
}

func programList(programs []*lang.Program) (list eval.List) {
	for _, p := range programs {
		list = append(list, eval.Program{Program: p})
	}
	return list
}

// A byteSize is a flag such as 500MB.
type byteSize int64

func (b *byteSize) String() string { return fmt.Sprintf("%gGB", float64(*b)/(1<<30)) }
func (b *byteSize) Type() string   { return "SIZE" }

func (b *byteSize) Set(written string) error {
	parts := regexp.MustCompile(`^(\d+\.?\d*) ?([MGT])I?B?$`).FindStringSubmatch(strings.ToUpper(written))
	if parts == nil {
		return errors.New("write a size with its unit, such as 500MB or 8GB")
	}
	count, _ := strconv.ParseFloat(parts[1], 64)
	bytes := count * float64(int64(1)<<(20+10*strings.Index("MGT", parts[2])))
	if bytes < 32<<20 || bytes > 1<<50 {
		return errors.New("it must be from 32MB to 1024TB")
	}
	*b = byteSize(bytes)
	return nil
}
