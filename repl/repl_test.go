package repl

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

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
	r.Add(eval.NewBuiltin(lang.Signature{Name: "crash"}, func(*eval.Params) eval.Run {
		return func(context.Context) (eval.Value, error) { panic("oops") }
	}))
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
		{"?attend", `:focus +the shape of the focus of attention; proto or disk`},
		{"(help filters)", `\n  gabor +The energy`},
		{"(help stentiford)", `(?s)^\(stentiford .*\nstentiford: program`},
		{"(help EFI)", `terminals: CM_O`},
		{"(help g1)", `did you mean G1\?`},
		{"help gaussian derivative", `These mention it:\n  D_x`},
		{"(help :wavelength)", `\n  gabor `},
		{"(help xyzzy)", `lists every name`},
		{"quit", `^quit$`},
		{"(exit)", `^quit$`},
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
		if got := r.answerTo("(help " + name + ")"); !strings.Contains(got, name) || strings.HasPrefix(got, "Nothing") || !slices.Contains(overview, name) {
			t.Errorf("%s is not in the overview, or its help is\n%s", name, got)
		}
	}
	for _, c := range r.commands {
		r.mustRun(c.Example)
	}
}

func TestTour(t *testing.T) {
	r, steps := newTester(t), 0
	r.mustRun("tour")
	for entry := r.nextStop(); entry != ""; entry = r.nextStop() {
		r.mustRun(entry)
		if path, ok := r.ValueOf(&lang.Definition{Name: lastValue}).(builtin.Path); ok {
			first, can := path.Fixations[0], sample.Scene(1).Mask.Map()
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
	for _, entry := range []string{
		`(save "(defn twice (x) (* 2 x))" "lib.dorsal")`, `(import "lib.dorsal")`,
		"(twice 1) ; two", "(nonsense)", "(nth (list 1) 5)", "help", "(twice _)", "(type _)",
		"(time (def a (+ _ 1)))", "(defn next () (+ _ 1))", "next", "next", `"text"`, "(str _ a)",
		"(ads p (EFI CM_Int))", "(name _)", `(save-session "out/s.dorsal")`,
	} {
		r.answerTo(entry)
	}
	if got, want := replay(t, "out/s.dorsal"), "2\n4\n6\n7\ntext\ntext5\np\n"; got != want {
		t.Errorf("the replay prints %q, want %q", got, want)
	}
	if script, _ := os.ReadFile("out/s.dorsal"); !strings.Contains(string(script), "; two") {
		t.Errorf("the comment is not in\n%s", script)
	}
	if got := r.answerTo(`(save-session "lib.dorsal")`); !strings.Contains(got, "would be lost") {
		t.Errorf("saving over an import answers %q", got)
	}
}

func TestInterruptedRunIsBoundAndSaved(t *testing.T) {
	r := newTester(t)
	ctx, interrupt := context.WithCancel(t.Context())
	r.Columns = func() int { interrupt(); return 80 } // asked for when the first generation's progress is shown
	got := r.answerWithin(ctx, "(def best (evolve (scenes 2) :recipe paper :size 64 :generations 1000000)) (def late 1)")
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
	r, blocks := newTester(t), regexp.MustCompile("(?s)```\n(> .*?)```").FindAllStringSubmatch(string(manual), -1)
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
