// Package docs_test runs the manual's examples, and writes its page of operators.
package docs_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dorsal/internal/app/builtin"
	"dorsal/lang"
	"dorsal/parser"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, s *builtin.Session, name, script string) error {
	file, err := parser.Parse(name, script)
	if err != nil {
		return err
	}
	return s.RunScript(t.Context(), file)
}

// TestTableExamples gives each example a new session, but one folder to all: a later one may read what an earlier wrote.
func TestTableExamples(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, e := range entries() {
		if e.example != "" {
			t.Run(e.name, func(t *testing.T) {
				must(t, run(t, builtin.NewSession(io.Discard, io.Discard), "example", e.example))
			})
		}
	}
}

func TestExampleScriptsPassTheChecker(t *testing.T) {
	paths, _ := filepath.Glob("../examples/*.dorsal")
	for _, path := range paths {
		file, err := parser.ParseFile(path)
		must(t, err)
		_, err = builtin.NewSession(io.Discard, io.Discard).Check(file)
		must(t, err)
	}
}

// TestPages runs the fenced blocks of each page in order, as one session in an empty folder.
// The words after the fence say how:
//
//	dorsal            run it
//	dorsal check      only check it: it needs the reader's own files, or takes long
//	dorsal error      it must fail
//	dorsal file NAME  write it to that file, for later blocks to import or load
//	output            what the block before it prints, or its error, exactly
//
// In a block that begins with "> ", only what follows a prompt is input.
func TestPages(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	readme, _ := filepath.Glob("../README.md")
	for _, page := range append(pages, readme...) {
		if page == operatorsPage {
			continue // its examples are the tables'
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			markdown, err := os.ReadFile(page)
			must(t, err)
			t.Chdir(t.TempDir())
			r := &reader{T: t, checked: builtin.NewSession(io.Discard, io.Discard)}
			r.running = builtin.NewSession(&r.printed, io.Discard)
			for _, b := range blocks(string(markdown)) {
				if err := r.follow(b); err != nil {
					t.Fatalf("the block at %s:%d: %v", page, b.line, err)
				}
			}
		})
	}
}

type block struct {
	line       int
	info, text string
}

func blocks(markdown string) (all []block) {
	for _, at := range regexp.MustCompile("(?ms)^ *```([^\n]*)\n(.*?)^ *```$").FindAllStringSubmatchIndex(markdown, -1) {
		all = append(all, block{1 + strings.Count(markdown[:at[0]], "\n"), strings.TrimSpace(markdown[at[2]:at[3]]), markdown[at[4]:at[5]]})
	}
	return all
}

// input returns the block's script: all of it, or what follows its prompts.
func (b block) input() string {
	if !strings.HasPrefix(b.text, "> ") {
		return b.text
	}
	var script string
	for line := range strings.Lines(b.text) {
		if typed, prompted := strings.CutPrefix(line, "> "); prompted || !isComplete(script) {
			script += typed
		}
	}
	return script
}

func isComplete(script string) bool {
	_, err := parser.Parse("", script)
	return err == nil
}

// A reader follows one page.
type reader struct {
	*testing.T
	running *builtin.Session
	checked *builtin.Session // it knows the names of the blocks that are not run, too
	printed strings.Builder
}

func (r *reader) follow(b block) error {
	switch name, isFile := strings.CutPrefix(b.info, "dorsal file "); {
	case isFile:
		must(r.T, os.MkdirAll(filepath.Dir(name), 0o777))
		must(r.T, os.WriteFile(name, []byte(b.text), 0o666))
		file, err := parser.ParseFile(name)
		if err == nil {
			_, err = builtin.NewSession(io.Discard, io.Discard).Check(file)
		}
		return err
	case b.info == "dorsal check":
		return r.check(b.input())
	case b.info == "dorsal":
		r.printed.Reset()
		if err := r.check(b.input()); err != nil {
			return err
		}
		return run(r.T, r.running, "input", b.input())
	case b.info == "dorsal error":
		r.printed.Reset()
		err := run(r.T, r.running, "input", b.input())
		if err == nil {
			return errors.New("it does not fail")
		}
		fmt.Fprintln(&r.printed, err)
	case b.info == "output" && b.text != r.printed.String():
		return fmt.Errorf("the output is\n%s", &r.printed)
	case strings.HasPrefix(b.info, "dorsal"):
		return fmt.Errorf("there is no such kind of block as %q", b.info)
	}
	return nil
}

func (r *reader) check(script string) error {
	var statements []lang.Statement
	file, err := parser.Parse("input", script)
	if err == nil {
		statements, err = r.checked.Check(file)
	}
	for _, s := range statements {
		for _, d := range s.Binds {
			r.checked.Scope.Define(d)
		}
	}
	return err
}
