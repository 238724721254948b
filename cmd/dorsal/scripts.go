package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"dorsal/eval"
	"dorsal/eval/detect"
	"dorsal/internal/app/action"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/fileio"
	"dorsal/internal/base/text"
	"dorsal/lang"
	"dorsal/parser"
)

func (a *app) runCommand() *cobra.Command {
	c := command{use: "run SCRIPT [ARG…]", least: 1, most: unlimited, short: "Run a script"}
	return a.command(c, func(ctx context.Context, args []string) error {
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
	c := command{
		use: "eval EXPR [IMAGE]", least: 1, most: 2,
		short:    "Evaluate an expression on an image, at its own size",
		examples: []string{`dorsal eval '(G1 (D_x I_m))' street.jpg -o edges.png`},
	}
	var stored lang.Range
	builtin.DeclareRange(&c.params, &stored)
	cmd := a.command(c, func(ctx context.Context, args []string) error {
		if len(args) == 1 && !stored.IsZero() {
			return usageErrorf("--range is for IMAGE; within an expression, write :range")
		}
		return a.eval(ctx, args[0], args[1:], stored, output)
	})
	cmd.Flags().StringVarP(&output, "output", "o", "",
		"save the value to `FILE`: .npy is exact, .png is for looking at")
	return cmd
}

func (a *app) eval(ctx context.Context, expr string, images []string, stored lang.Range, output string) error {
	file, err := parser.Parse("expression", expr)
	if err != nil {
		return err
	}
	statements, err := a.Check(file)
	if err != nil {
		return err
	}
	if len(statements) == 0 || output != "" && !givesValue(statements[len(statements)-1]) {
		return errors.New("the expression gives no value")
	}
	fileio.Protect(images...)
	if err := action.CheckOutput(statements[len(statements)-1].Type, output); err != nil {
		return err
	}
	for _, path := range images {
		photo, err := action.OpenPhoto(a.Env(), path)
		if err != nil {
			return err
		}
		if err := a.UseImage(photo.WithRange(stored)); err != nil {
			return err
		}
	}
	if output == "" {
		return a.RunScript(ctx, file)
	}
	var last eval.Value
	err = a.Run(ctx, file, func(v eval.Value) error {
		last = v
		return nil
	})
	if err != nil {
		return err
	}
	return a.Save(last, output)
}

func givesValue(s lang.Statement) bool { return s.Type != lang.NothingType && len(s.Binds) == 0 }

// eachFile does something to each file, and goes on past those that fail.
func (a *app) eachFile(paths []string, do func(path string, file *lang.File) error) (failure error) {
	for _, path := range paths {
		fileio.Guard(!a.force) // one script's inputs are nothing to the next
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
	c := command{use: "check FILE…", least: 1, most: unlimited, short: "Report every error in scripts, and run nothing"}
	return a.command(c, func(_ context.Context, paths []string) error {
		return a.eachFile(paths, func(path string, file *lang.File) error {
			statements, err := a.Check(file)
			for _, s := range statements {
				for _, d := range s.Binds {
					if d.Program != nil && d.Program.Rejected != nil {
						a.Note("warning: %s: %v", path, detect.Check(d.Program))
					}
				}
			}
			return err
		})
	})
}

func (a *app) fmtCommand() *cobra.Command {
	var write bool
	c := command{use: "fmt [-w] FILE…", least: 1, most: unlimited, short: "Lay scripts out in the standard way"}
	cmd := a.command(c, func(_ context.Context, paths []string) error {
		return a.eachFile(paths, func(path string, file *lang.File) error {
			formatted := lang.Format(file)
			if write {
				return rewrite(path, formatted)
			}
			if isTerminal(os.Stdout) {
				formatted = text.Lines(formatted)
			}
			_, err := fmt.Fprint(a.Out, formatted)
			return err
		})
	})
	cmd.Flags().BoolVarP(&write, "write", "w", false, "rewrite the files, and print nothing")
	return cmd
}

// rewrite leaves a file that would not change as it is, with its time.
func rewrite(path, content string) error {
	old, err := fileio.ReadFile(path)
	if err == nil && string(old) == content {
		return nil
	}
	return fileio.Replace(path, fileio.String(content))
}
