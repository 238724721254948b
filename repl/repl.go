// Package repl is the session at the terminal.
package repl

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"

	"dorsal/internal/app/builtin"
	"dorsal/repl/internal/assist"
	"dorsal/repl/internal/editor"
)

// isExit reports whether an error asks for the end of the session.
func isExit(err error) bool { return errors.As(err, new(builtin.Exit)) }

// A repl is a session with what only the terminal adds to it.
type repl struct {
	*builtin.Session
	assistant *assist.Assistant
	commands  []command
	record    record
	tour      []stop // those still to come
}

func newREPL(session *builtin.Session) *repl {
	session.Interactive = true
	r := &repl{Session: session, assistant: &assist.Assistant{Interpreter: session.Interpreter}}
	r.record = newRecord(session.Bands)
	r.commands = r.commandTable()
	for i := range r.commands {
		r.assistant.Commands = append(r.assistant.Commands, &r.commands[i].Signature)
	}
	for _, t := range r.topics() {
		r.assistant.Topics = append(r.assistant.Topics, t.name)
	}
	return r
}

// Run reads, evaluates and shows, until the user quits or the context ends.
func Run(ctx context.Context, session *builtin.Session, version string) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second one kills
	defer stop()
	// Caught for the whole session, so that a Ctrl-C between two steps does not end it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	defer signal.Reset(os.Interrupt)

	r := newREPL(session)
	e := r.openEditor()
	defer e.Close()
	r.say(r.styled(strong, "dorsal "+version) + r.styled(faint, "  Type help, tour or quit. Tab completes."))

	// The sample is painted while the first entry is typed. If that fails, its first use says why.
	var painting sync.WaitGroup
	painting.Go(func() { _, _ = r.Image() })
	for {
		entry, err := r.read(ctx, e)
		painting.Wait()
		if err == nil {
			err = r.answer(ctx, e, entry)
		}
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, builtin.Exit(0)):
			return nil
		case err != nil || ctx.Err() != nil:
			return cmp.Or(context.Cause(ctx), err)
		}
	}
}

func (r *repl) openEditor() *editor.Editor {
	screen := os.Stdout
	if !term.IsTerminal(int(screen.Fd())) {
		screen = os.Stderr // the results are piped, and the prompts are no part of them
	}
	history := new(editor.History)
	if path := historyPath(); path != "" {
		var err error
		history, err = editor.OpenHistory(path)
		r.warnOfHistory(err)
	}
	return editor.Open(screen, editor.Options{Language: r.assistant, History: history, Colour: r.Display.Colour()})
}

// historyPath returns "" if no history is to be kept.
func historyPath() string {
	if path, ok := os.LookupEnv("DORSAL_HISTORY"); ok {
		return path
	}
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "dorsal", "history")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".local", "state", "dorsal", "history")
	}
	return ""
}

func (r *repl) warnOfHistory(err error) {
	if err != nil {
		r.Note("warning: the history will not outlast this session: %v", err)
	}
}

// read returns the next entry, which is empty if the user abandoned it.
func (r *repl) read(ctx context.Context, e *editor.Editor) (string, error) {
	reading, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	entry, err := e.Read(reading, r.nextStop())
	if errors.Is(err, editor.ErrAbandoned) || err != nil && reading.Err() != nil {
		entry = ""
		err = nil
	}
	if entry == "" {
		r.tour = nil
	}
	return entry, err
}

// answer evaluates an entry, which Ctrl-C interrupts. Its only error is a [builtin.Exit].
func (r *repl) answer(ctx context.Context, e *editor.Editor, entry string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	r.warnOfHistory(e.History.Add(entry))
	done := make(chan struct{})
	defer close(done)
	go r.acknowledgeInterrupt(ctx, done)
	err := r.enter(ctx, entry)
	if ctx.Err() != nil {
		e.DropTypeAhead()
	}
	return err
}

// acknowledgeInterrupt tells the user that Ctrl-C was heard,
// when a step such as decoding a huge file cannot stop at once.
func (r *repl) acknowledgeInterrupt(ctx context.Context, done <-chan struct{}) {
	<-ctx.Done()
	select {
	case <-done:
	case <-time.After(time.Second):
		r.Note("stopping, once the step under way is done")
	}
}
