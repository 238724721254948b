package repl

import (
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
	"dorsal/internal/base/fileio"
	"dorsal/internal/data/sample"
	"dorsal/lang"
	"dorsal/parser"
)

// A tester is a REPL without a terminal, in an empty folder.
type tester struct {
	*repl
	t   *testing.T
	out *strings.Builder
}

func newTester(t *testing.T) tester {
	t.Chdir(t.TempDir())
	out := new(strings.Builder)
	return tester{newREPL(builtin.NewSession(out, out)), t, out}
}

// addCrash adds a built-in that panics.
func (r tester) addCrash() {
	r.Add(eval.NewBuiltin(lang.Signature{Name: "crash"}, func(*eval.Params) eval.Run {
		return func(context.Context) (eval.Value, error) { panic("oops") }
	}))
}

func (r tester) answerTo(entry string) string { return r.answerWithin(r.t.Context(), entry) }

func (r tester) answerWithin(ctx context.Context, entry string) string {
	r.out.Reset()
	if err := r.enter(ctx, entry); err != nil {
		return err.Error()
	}
	return r.out.String()
}

// mustRun runs an entry, and fails the test where the REPL would complain.
func (r tester) mustRun(entry string) {
	r.t.Helper()
	if _, err := r.runEntry(r.t.Context(), entry); err != nil {
		r.t.Errorf("%s: %v", entry, err)
	}
}

func TestAnswers(t *testing.T) {
	r := newTester(t)
	r.addCrash()
	for _, step := range [][2]string{
		{"names", `^Nothing is defined`},
		{"_", `there has been none yet`},
		{"(× 2 3) ; six", `^6\n$`},
		{"(+ _ 1) (+ _ 1)", `^7\n8\n$`},
		{"(G1 (D_x I_m))", `^map 640 × 480, -[\d.]+ to [\d.]+  [\d.]+ m?s\n$`},
		{"(print 1) (width _)", `^1\n640\n$`},
		{"(def n 4)", `^n: 4\n$`},
		{"; Doubles.\n(defn twice (m) (* 2 m))", `^twice: function \(twice M\)\n$`},
		{"(ads mine (EVO_C I_m) (EFI CM_C))", `^mine: program of 2 nodes\n$`},
		{"_", `^\(ads mine\n`},
		{"(names)", `^mine +program.*\nn +4\ntwice +function.*\n$`},
		{"twice", `Doubles\.\n +\(defn twice \(m\) \(\* 2 m\)\)`},
		{`(type (use "missing.png"))`, `^nothing\n$`},
		{"type (twice (list 1))", `must be a map or a number`},
		{"type (def q 1)", `^nothing\n$`},
		{"q", `unknown name q`},
		{"(type (twice n))", `^number\n$`},
		{"(time (def m (twice n)))", `^m: 8\n[\d.]+ m?s, [\d.]+ MB allocated\n$`},
		{"(time)", `time needs 1 argument`},
		{"(G1 (time I_m))", `stands only at the top level`},
		{"(hlep)", `did you mean help\?`},
		{"G1(I_m)", `write \(G1 I_m\)`},
		{"I_r + I_g", `(?s)^input:.*write \(\+ I_r I_g\)`},
		{"(def a 1) (nth (list 1) 2) (def b 2)", `(?s)^a: 1\n.*no item 2.*1 form after it did not run\n$`},
		{"(crash)", `^internal error: oops`},
		{"a", `^1\n$`},
		{"(range 1 1000)", `199 200\)\nthe first 200 of 1000`},
		{"\"\x1b[2J\"", `^\\x1b\[2J\n$`},
		{"help blur", `(?s)^\(blur A \[SIGMA\]\) → map\n.*from 0.01 to 500; 4 unless given.*example: \(blur I_m 8\)`},
		{"?attend", `:focus +the region that one look takes in`},
		{"help false looks", `^false looks\n  How many wrong places`},
		{"(help filters)", `\n  gabor +How strongly A is striped`},
		{"(help stentiford)", `(?s)^\(stentiford .*\nstentiford: program`},
		{"(help EFI)", `terminals: CM_O`},
		{"(help g1)", `did you mean G1\?`},
		{"help gaussian derivative", `These mention it:\n  D_x`},
		{"(help :wavelength)", `\n  gabor `},
		{"(help xyzzy)", `lists every name`},
		{"quit", `^exit status 0$`},
		{"exit", `: exit status 0\n`},
		{"(if (> 2 1) (exit 3))", `: exit status 3\n`},
		{"(def tour 3) (defn type (x) x)\ntour\n(type 5)", `\n3\n5\n$`},
	} {
		if got := r.answerTo(step[0]); !regexp.MustCompile(step[1]).MatchString(got) {
			t.Errorf("%s answers\n%s\nwant %s", step[0], got, step[1])
		}
	}
}

func TestEveryNameHasHelp(t *testing.T) {
	r := newTester(t)
	overview := strings.Fields(r.answerTo("help"))
	for _, name := range slices.Concat(r.Scope.Functions(), r.Scope.Values(), r.commandNames()) {
		if articles := r.articles(name); len(articles) == 0 || articles[0].summary == "" {
			t.Errorf("%s has no summary", name)
		}
		got := r.answerTo("(help " + name + ")")
		if !strings.Contains(got, name) || strings.HasPrefix(got, "Nothing") || !slices.Contains(overview, name) {
			t.Errorf("%s is not in the overview, or its help is\n%s", name, got)
		}
	}
	for _, c := range r.commands {
		r.mustRun(c.Example)
	}
}

func TestTour(t *testing.T) {
	r := newTester(t)
	steps := 0
	r.mustRun("tour")
	for entry := r.nextStop(); entry != ""; entry = r.nextStop() {
		r.mustRun(entry)
		if path, ok := r.ValueOf(&lang.Definition{Name: lastValue}).(builtin.Path); ok {
			first := path.Fixations[0]
			can := sample.Scene(1).Mask.Map() // it stands in the same place in both kinds of scene
			if can.Pix[int(first.Y)*can.W+int(first.X)] == 0 {
				t.Errorf("%s does not look at the can first", entry)
			}
		}
		steps++
	}
	if steps != len(stops()) {
		t.Errorf("the tour made %d stops", steps)
	}
}

// replay runs a saved session as dorsal run would, and returns what it prints.
func replay(t *testing.T, path string) string {
	var out strings.Builder
	file, err := parser.ParseFile(path)
	if err == nil {
		err = builtin.NewSession(&out, &out).RunScript(t.Context(), file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestSavedSessionReplays(t *testing.T) {
	fileio.Guard(true)
	t.Cleanup(func() { fileio.Guard(false) })
	r := newTester(t)
	if err := os.WriteFile("lib.dorsal", []byte("(defn twice (x) (* 2 x))"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, entry := range []string{
		`(import "lib.dorsal")`,
		"(twice 1) ; two", "(nonsense)", "(nth (list 1) 5)", "help", "(twice _)", "(type _)",
		"(time (def a (+ _ 1)))", "(defn next () (+ _ 1))", "next", "next", `"text"`, "(str _ a)",
		"(ads p (EFI CM_Int))", "(name _)", `(save-session "out/s.dorsal")`,
	} {
		r.answerTo(entry)
	}
	const want = "2\n4\n6\n7\ntext\ntext5\np\n"
	if got := replay(t, "out/s.dorsal"); got != want {
		t.Errorf("the replay prints %q, want %q", got, want)
	}
	if script, _ := os.ReadFile("out/s.dorsal"); !strings.Contains(string(script), "; two") {
		t.Errorf("the comment is not in\n%s", script)
	}
	if got := r.answerTo(`(save-session "lib.dorsal")`); !strings.Contains(got, "would be lost") {
		t.Errorf("saving over an import answers %q", got)
	}
}

const endlessRun = "(evolve (scenes 2) :recipe paper :size 64 :generations 1000000)"

// TestReplayEndsInTheSameState runs each session, and puts one query to it and to its saved script.
func TestReplayEndsInTheSameState(t *testing.T) {
	const (
		fail     = "(nth (list 1) 2)"
		timedRun = "(evolve (scenes 2) :recipe paper :size 64 :time 0.05)"
		programs = "(str (latex (nth p 1)) (latex (nth p 2)))"
	)
	for name, c := range map[string]struct {
		entries []string // one that begins with ^ is interrupted once an evolution shows its progress
		query   string
	}{
		"use in a failed loop": {[]string{"(for (i (list 2 3)) (use (sample i)) " + fail + ")"}, "(mean I_g)"},
		"use in a failed def": {
			[]string{"(def a 1)", "(def a (let () (use (sample 2)) " + fail + "))"},
			"(+ a (mean I_g))",
		},
		"use before a panic": {[]string{"(let () (use (sample 2)) (crash))"}, "(mean I_g)"},
		"use before Ctrl-C":  {[]string{"^(let () (use (sample 2)) " + endlessRun + ")"}, "(mean I_g)"},
		"a failed line":      {[]string{"(def a 1) 5 " + fail + " (def a 2)"}, "(+ a _)"},
		"band in a failed form": {[]string{
			`(save I_r "one/a.npy") (save I_g "two/a.npy") (save (image) "a.png") (band "z" "one")`,
			`(model m :bands (z) z) (let () (band "z" "two") ` + fail + ")",
		}, `(mean (cells m "a.png"))`},
		"an import that was edited": {[]string{
			`(save "(def k 1)" "lib.dorsal") (import "lib.dorsal") (def a k)`,
			`(save "(def k 2)" "lib.dorsal" :force yes) (import "lib.dorsal")`,
		}, "(list a k)"},
		"a defn that no longer fits": {[]string{`(def x 1) (defn f () (sq x)) (def x "a")`}, "x"},
		"a defn of an earlier _":     {[]string{`1 (defn f () (sq _)) "a" (str _) 3`}, "2"},
		"an interrupted list": {
			[]string{"(def evolved 7)", "^(def p (list ADS_C14 " + endlessRun + "))"},
			"(str evolved (name (nth p 2)) " + programs + ")",
		},
		"an interrupted argument": {[]string{"^(latex " + endlessRun + ")"}, "_"},
		"timed runs": {
			[]string{"(defn run () " + timedRun + ")", "(for (i (list 1 2)) run)", "(def p _)"},
			programs,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTester(t)
			r.addCrash()
			for _, entry := range c.entries {
				ctx, interrupt := context.WithCancel(t.Context())
				r.Columns = nil
				entry, interrupted := strings.CutPrefix(entry, "^")
				if interrupted {
					r.Columns = func() int { interrupt(); return 80 }
				}
				r.answerWithin(ctx, entry)
				interrupt()
			}
			r.mustRun("(save (str " + c.query + `) "answer.txt") (save-session "s.dorsal")`)
			live, _ := os.ReadFile("answer.txt")
			script, _ := os.ReadFile("s.dorsal")
			if err := os.Remove("answer.txt"); err != nil {
				t.Fatal(err)
			}
			replay(t, "s.dorsal")
			if again, _ := os.ReadFile("answer.txt"); !slices.Equal(live, again) {
				t.Errorf("the session gave %s, and its script gives %s:\n%s", live, again, script)
			}
			evolves := regexp.MustCompile(`(?m)^[^;\n]*\(evolve `).Match(script)
			if evolves && !strings.Contains(string(script), "(defn run") {
				t.Errorf("the script evolves again:\n%s", script)
			}
		})
	}
}

func TestAnUnchangedImportAndTheCommandLinesBandsAreSaved(t *testing.T) {
	r := newTester(t)
	r.mustRun(`(save "(def k 1)" "lib.dorsal") (save I_r "depth/a.npy")`)
	yesterday := time.Now().AddDate(0, 0, -1)
	if err := errors.Join(os.Chtimes("lib.dorsal", yesterday, yesterday), r.Bands.Add("z", "depth")); err != nil {
		t.Fatal(err)
	}
	r.repl = newREPL(r.Session)
	r.mustRun(`(import "lib.dorsal") (save-session "out/s.dorsal")`)
	const want = "(band \"z\" \"depth\")\n(import \"../lib.dorsal\")\n"
	if script, _ := os.ReadFile("out/s.dorsal"); string(script) != want {
		t.Errorf("the script is\n%s", script)
	}
}

func TestInterruptedRunIsBoundAndSaved(t *testing.T) {
	r := newTester(t)
	ctx, interrupt := context.WithCancel(t.Context())
	r.Columns = func() int { interrupt(); return 80 } // asked for when the first generation's progress is shown
	got := r.answerWithin(ctx, "(def best "+endlessRun+") (def late 1)")
	if !strings.Contains(got, "best: program") || strings.Contains(got, "late") {
		t.Fatalf("the answer is\n%s", got)
	}
	want := r.answerTo("(sd (cells _))")
	r.mustRun(`(save-session "s.dorsal")`)
	if got := replay(t, "s.dorsal"); got != want {
		t.Errorf("the replay prints %q, want %q", got, want)
	}
}

func TestManualExamples(t *testing.T) {
	manual, err := os.ReadFile("../docs/repl.md")
	if err != nil {
		t.Fatal(err)
	}
	r := newTester(t)
	blocks := regexp.MustCompile("(?s)```\n(> .*?)```").FindAllStringSubmatch(string(manual), -1)
	for _, block := range blocks {
		r.mustRun(r.assistant.Clean(block[1]))
	}
	if len(blocks) == 0 {
		t.Error("the manual has no session")
	}
	for _, name := range r.commandNames() {
		if !strings.Contains(string(manual), "`("+name) {
			t.Errorf("the manual leaves out %s", name)
		}
	}
}
