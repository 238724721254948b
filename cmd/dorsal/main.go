// Dorsal learns short, readable formulas that find, count and outline things in photos.
// Run "dorsal help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"dorsal/internal/app/builtin"
	"dorsal/internal/base/text"
	"dorsal/internal/render/terminal"
)

// The exit statuses.
const (
	failed      = 1
	badUsage    = 2
	rejected    = 3 // by --fail-on
	interrupted = 130
)

var (
	errInterrupted = errors.New("interrupted")
	// errReported ends a command whose faults have been printed one by one.
	errReported = errors.New("reported")
)

// A usageError is a fault in how a command was called.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	a := &app{Session: builtin.NewSession(os.Stdout, os.Stderr)}
	a.Display = terminal.Detect(os.Stdin, os.Stdout)
	if isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" {
		a.Columns = stderrColumns
	}
	root := a.rootCommand()
	root.SetArgs(flagsFirst(root, args))
	command, err := root.ExecuteContextC(context.Background())
	_, isUsage := errors.AsType[usageError](err)
	status, isExit := errors.AsType[builtin.Exit](err)
	switch {
	case err == nil:
		return 0
	case isExit:
		return int(status)
	case errors.Is(err, errInterrupted):
		a.Note("dorsal: interrupted")
		return interrupted
	case isUsage || !a.started:
		fmt.Fprintf(a.Err, "dorsal: %s\nusage: %s\nSee \"%s --help\".\n",
			text.Lines(err.Error()), command.UseLine(), command.CommandPath())
		return badUsage
	}
	a.complain(err)
	return failed
}

// An app is one run of the program.
type app struct {
	*builtin.Session
	started bool // the command line has been understood
	force   bool // an output may replace an input
}

func (a *app) complain(err error) {
	if !errors.Is(err, errReported) {
		fmt.Fprintln(a.Err, text.Lines(err.Error()))
	}
}

// interruptible returns a context that the first Ctrl-C or SIGTERM ends. A second one kills the program.
func interruptible(parent context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		signal.Stop(signals)
		cancel(errInterrupted)
	}()
	return ctx
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func stderrColumns() int {
	if columns, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && columns > 0 {
		return columns
	}
	return 80
}
