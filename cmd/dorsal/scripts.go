package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/examples"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/lang"
	"dorsal/parser"
)

func (a *app) runCommand() *cobra.Command {
	return a.command("run SCRIPT [ARG…]", "Run a script", 1, -1, func(ctx context.Context, args []string) error {
		file, err := parser.ParseFile(args[0])
		if err != nil {
			return err
		}
		a.Args = args[1:]
		return a.RunScript(ctx, file)
	})
}

func (a *app) evalCommand() *cobra.Command {
	var output string
	cmd := a.command("eval EXPR [IMAGE]", "Evaluate an expression on an image, at its own size", 1, 2, func(ctx context.Context, args []string) error {
		return a.eval(ctx, args[0], args[1:], output)
	})
	cmd.Example = `  dorsal eval '(G1 (D_x I_m))' street.jpg -o edges.png`
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the value to `FILE`: .npy is exact, .png is for looking at")
	return cmd
}

func (a *app) eval(ctx context.Context, expr string, images []string, output string) error {
	file, err := parser.Parse("expression", expr)
	if err != nil {
		return err
	}
	statements, err := a.Check(file)
	if err != nil {
		return err
	}
	if len(statements) == 0 || output != "" && statements[len(statements)-1].Type == lang.NothingType {
		return errors.New("the expression gives no value")
	}
	if err := builtin.CheckOutput(statements[len(statements)-1].Type, output, images...); err != nil {
		return err
	}
	for _, path := range images {
		im, err := a.OpenImage(path)
		if err == nil {
			err = a.Use(im)
		}
		if err != nil {
			return err
		}
	}
	if output == "" {
		return a.RunScript(ctx, file)
	}
	var last eval.Value
	a.Lends = false // last may have to outlast later statements
	if err := a.Run(ctx, file, func(v eval.Value) error { last = v; return nil }); err != nil {
		return err
	}
	return builtin.Save(last, output)
}

// eachFile does something to each file, and goes on past those that fail.
func (a *app) eachFile(paths []string, do func(path string, file *lang.File) error) (failure error) {
	for _, path := range paths {
		file, err := parser.ParseFile(path)
		if err == nil {
			err = do(path, file)
		}
		if err != nil {
			a.complain(err)
			failure = errReported
		}
	}
	return failure
}

func (a *app) checkCommand() *cobra.Command {
	return a.command("check FILE…", "Report every error in scripts, and run nothing", 1, -1, func(_ context.Context, paths []string) error {
		return a.eachFile(paths, func(_ string, file *lang.File) error {
			_, err := a.Check(file)
			return err
		})
	})
}

func (a *app) fmtCommand() *cobra.Command {
	var write bool
	cmd := a.command("fmt [-w] FILE…", "Lay scripts out in the standard way", 1, -1, func(_ context.Context, paths []string) error {
		return a.eachFile(paths, func(path string, file *lang.File) error {
			formatted := lang.Format(file)
			if !write {
				_, err := fmt.Fprint(a.Out, formatted)
				return err
			}
			if old, err := fileio.ReadFile(path); err == nil && string(old) == formatted {
				return nil
			}
			return fileio.Write(path, fileio.String(formatted))
		})
	})
	cmd.Flags().BoolVarP(&write, "write", "w", false, "rewrite the files, and print nothing")
	return cmd
}

func (a *app) exportCommand() *cobra.Command {
	var flags options
	cmd := a.command("export PROGRAM", "Print a program as a script, as LaTeX or for Graphviz", 1, 1, func(ctx context.Context, refs []string) error {
		args, err := flags.args(ctx, a)
		if err != nil {
			return err
		}
		p, err := eval.LoadProgram(refs[0])
		if err != nil {
			return err
		}
		source, err := builtin.Export(p, args.Text("format"))
		if err == nil {
			_, err = fmt.Fprint(a.Out, text.Lines(source))
		}
		return err
	})
	flags = addOptions(cmd, []lang.Param{lang.Option("format", "what to print").OneOf("script", "latex", "dot").Or(lang.Str("script"))})
	cmd.ValidArgsFunction = completeProgram
	return cmd
}

// completeProgram offers the built-in programs for a first argument. The shell falls back on files.
func completeProgram(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return append(examples.In("published"), examples.In("models")...), cobra.ShellCompDirectiveDefault
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
