package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"dorsal/internal/app/builtin"
	"dorsal/internal/base/kernel"
	"dorsal/internal/base/memory"
	"dorsal/internal/base/text"
	"dorsal/parser"
	"dorsal/repl"
)

func (a *app) rootCommand() *cobra.Command {
	var workers int
	size := byteSize(a.Memory.Size())
	var bands []string
	root := &cobra.Command{
		Use:   "dorsal",
		Short: "A language over images that evolves visual-attention programs",
		Long: `dorsal is a language over images that evolves visual-attention programs.
With no command it starts the REPL, or runs piped input as a script.

PROGRAM is a built-in name such as ADS_C14, a file (its last program), or FILE:NAME.
DATA is a folder of labelled photos, or the built-in "sample" or "popout".`,
		Example:       "  dorsal demo\n  dorsal evolve photos/train --test photos/test -o signs.dorsal\n  dorsal attend signs.dorsal street.jpg -o found.png",
		Version:       fmt.Sprintf("%s (%s, %s/%s)", builtin.Version(), kernel.Path(), runtime.GOOS, runtime.GOARCH),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			if workers < 0 || workers > 4096 {
				return fmt.Errorf("--workers must be from 1 to 4096, not %d", workers)
			}
			runtime.GOMAXPROCS(workers) // 0 leaves it as it is
			a.Memory = memory.NewBudget(int64(size))
			debug.SetMemoryLimit(a.Memory.HeapSize())
			return a.addBands(bands)
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.started = true
			return a.start(cmd.Context())
		},
	}
	root.PersistentFlags().IntVar(&workers, "workers", 0, "use `N` cores (default: all)")
	root.PersistentFlags().Var(&size, "memory", "keep to about this `SIZE`, such as 500MB or 8GB")
	root.PersistentFlags().StringArrayVar(&bands, "band", nil, "supply an extra band as `NAME=FOLDER`, which holds a map for each photo")
	cobra.EnableCommandSorting = false
	root.AddCommand(
		a.demoCommand(), a.evalCommand(), a.runCommand(), a.attendCommand(), a.explainCommand(),
		a.inspectCommand(), a.evolveCommand(),
	)
	root.AddCommand(a.scoreCommands()...)
	root.AddCommand(a.studyCommands()...)
	root.AddCommand(a.checkCommand(), a.fmtCommand(), a.exportCommand())
	return root
}

func (a *app) addBands(bands []string) error {
	for _, band := range bands {
		name, folder, ok := strings.Cut(band, "=")
		if !ok {
			return fmt.Errorf("--band is written NAME=FOLDER, not %q", band)
		}
		if err := a.Bands.Add(name, folder); err != nil {
			a.started = true
			return err
		}
	}
	return nil
}

// start runs the REPL, or piped input as a script.
func (a *app) start(ctx context.Context) error {
	if isTerminal(os.Stdin) {
		return repl.Run(ctx, a.Session, builtin.Version())
	}
	script, err := text.Read("stdin", os.Stdin, parser.MaxBytes)
	if err != nil {
		return err
	}
	file, err := parser.Parse("stdin", script)
	if err != nil {
		return err
	}
	return a.RunScript(interruptible(ctx), file)
}

// command returns a command that takes from least to most arguments; most < 0 sets no bound.
func (a *app) command(use, short string, least, most int, do func(ctx context.Context, args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < least {
				return fmt.Errorf("%s needs %s, and has %d", cmd.Name(), text.Count(least, "argument"), len(args))
			}
			if most >= 0 && len(args) > most {
				return fmt.Errorf("%s does not expect the argument %q", cmd.Name(), args[most])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			a.started = true
			return do(interruptible(cmd.Context()), args)
		},
	}
}

// printJSON writes a result as one line.
func printJSON[T any](a *app, result T) error {
	encoder := json.NewEncoder(a.Out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
