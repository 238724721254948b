package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"dorsal/internal/app/action"
	"dorsal/internal/base/fileio"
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
		Short: "Learn readable formulas that find, count and outline things in photos",
		Long: `dorsal learns short, readable formulas that find, count and outline things in photos.
With no command it starts its interactive prompt (the REPL), or runs piped input as a script.

PROGRAM is a built-in name such as ADS_C14, a file (its last program), or FILE:NAME.
DATA is a folder of labelled photos, or the generated "sample", "smears" or "popout".`,
		Example: `  dorsal demo
  dorsal evolve photos/train --test photos/test -o signs.dorsal
  dorsal attend signs.dorsal street.jpg -o found.png`,
		Version:       fmt.Sprintf("%s (%s, %s/%s)", action.Version(), kernel.Path(), runtime.GOOS, runtime.GOARCH),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			if workers < 0 || workers > 4096 {
				return fmt.Errorf("--workers must be from 1 to 4096, not %d", workers)
			}
			runtime.GOMAXPROCS(workers) // 0 leaves it as it is
			a.Memory = memory.NewBudget(int64(size))
			a.Memory.GovernHeap()
			fileio.Guard(!a.force)
			return a.addBands(bands)
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.started = true
			return a.start(cmd.Context())
		},
	}
	flags := root.PersistentFlags()
	flags.IntVar(&workers, "workers", 0, "use `N` cores (default: all)")
	flags.Var(&size, "memory", "keep to about this `SIZE`, such as 500MB or 8GB")
	flags.StringArrayVar(&bands, "band", nil,
		"supply an extra band as `NAME=FOLDER`, which holds a map for each photo")
	flags.BoolVar(&a.force, "force", false, "let an output replace a file that is read, or labels of the photos")
	cobra.EnableCommandSorting = false
	root.SetHelpCommand(helpCommand())
	root.AddCommand(
		a.demoCommand(), a.workbenchCommand(),
		a.evalCommand(), a.runCommand(), a.attendCommand(), a.outlineCommand(),
		a.explainCommand(), a.inspectCommand(), a.evolveCommand(), a.fitCommand(),
		a.scoreCommand(), a.compareCommand(), a.ablateCommand(),
		a.experimentCommand(), a.reportCommand(), a.workerCommand(),
		a.checkCommand(), a.fmtCommand(), a.simplifyCommand(), a.exportCommand(),
	)
	suggestForTasks(root)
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
		return repl.Run(ctx, a.Session, action.Version())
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
