package eval_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/fileio"
	"dorsal/parser"
)

// lastOf runs a script, and returns the last value that it shows.
func lastOf(t *testing.T, in *eval.Interpreter, script string) (last eval.Value) {
	t.Helper()
	file, err := parser.Parse("test", script)
	if err == nil {
		err = in.Run(t.Context(), file, func(v eval.Value) error { last = v; return nil })
	}
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return last
}

// guardInputs turns the guard on, as the command does.
func guardInputs(t *testing.T) {
	fileio.Guard(true)
	t.Cleanup(func() { fileio.Guard(false) })
}

// failure runs a script, and returns its error as text.
func failure(t *testing.T, in *eval.Interpreter, script string) string {
	t.Helper()
	file, err := parser.Parse("test", script)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(in.Run(t.Context(), file, func(eval.Value) error { return nil }))
}

func TestAMapOutlivesLaterStatements(t *testing.T) {
	in := onRamp(t)
	first := lastOf(t, in, "(sq I_r)").(eval.Map).Value()
	want := slices.Clone(first.Pix)
	lastOf(t, in, "(neg I_r) (+ I_r 1)")
	if !slices.Equal(first.Pix, want) {
		t.Error("a later statement changed the map")
	}
}

func onRamp(t *testing.T) *eval.Interpreter {
	s := builtin.NewSession(io.Discard, io.Discard)
	if err := s.Use(ramp()); err != nil {
		t.Fatal(err)
	}
	return s.Interpreter
}

func TestNamesOutliveAnInterruptedStatement(t *testing.T) {
	in := onRamp(t)
	want := lastOf(t, in, "(def a (sq I_r)) (mean a)")
	statements, err := check(in, "(stentiford (resize a 2000) :t 100000)")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := in.Execute(ctx, statements[0]); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if got := lastOf(t, in, "(neg a) (sq a) (mean a)"); got != want {
		t.Errorf("the mean of a was %v, and is %v", want, got)
	}
}
