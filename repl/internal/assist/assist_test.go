package assist

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dorsal/eval"
	"dorsal/internal/app/builtin"
	"dorsal/lang"
	"dorsal/parser"
	"dorsal/repl/internal/editor"
)

// caret marks the cursor in the tables.
const caret = "‸"

func assistant(t *testing.T) *Assistant {
	s := builtin.NewSession(io.Discard, io.Discard)
	file, err := parser.Parse("", `(def level-of 2) (def data (scenes 2)) (def held (resize I_m 8))
		(defn edges (m :gain 1) (* gain (D_x m)))`)
	if err == nil {
		err = s.Run(t.Context(), file, func(eval.Value) error { return nil })
	}
	if err != nil {
		t.Fatal(err)
	}
	commands := []*lang.Signature{{Name: "time", Params: []lang.Param{lang.Arg("expr", lang.AnyType)}}, {Name: "help"}}
	return &Assistant{s.Interpreter, commands, []string{"filters"}}
}

func offered(a *Assistant, marked string) []string {
	before, after, _ := strings.Cut(marked, caret)
	_, choices := a.Complete(before+after, len(before))
	return choices
}

func TestCompletionOffersExactly(t *testing.T) {
	a := assistant(t)
	for entry, want := range map[string]string{
		"(sqr":                          "sqrt",
		"(G1 (d_x":                      "D_x D_xx D_xy",
		"(G1 I_r‸)":                     "I_r I_rg",
		"(edg":                          "edges",
		"(time (defn":                   "defn",
		"(G1 (defn":                     "",
		"(help filt":                    "filters",
		"(G1 I_m) ; sq":                 "",
		"(def I_":                       "",
		"(G1 I_m ":                      "",
		"(attend ADS_C1":                "ADS_C11 ADS_C13 ADS_C14",
		"(G1 ADS":                       "",
		"(score ADS_T0 da":              "data",
		"(score ADS_T0 (scen":           "scenes",
		"(G1 (scen":                     "",
		"(blur I_m l":                   "level-of",
		"(defn f (width2 :w3 1) (G1 w":  "w3 width2",
		"(let ((aa 1) (ab a‸) (ac 2)))": "aa",
		"(for (item data) (print ite":   "item",
		"(def zebra I_m)\n(G1 ze":       "zebra",

		"(attend ADS_T0 :":           ":focus :n :range",
		"(attend ADS_T0 :n 2 :":      ":focus :range",
		"(attend ADS_T0 :focus ":     "disk proto",
		"(edges I_m :":               ":gain",
		"(evolve data :recipe ":      "paper terms",
		"(evolve data :sets tr":      "traffic triangle",
		"(recipe r :from paper :sel": ":selection",
		"(model m :size o":           "own",
		"(model m (G1 h":             "",
		"(model m (attenti":          "",

		"(ads a (":                                 "EFI EVO_C EVO_O",
		"(ads a (EVO_C I_m) (":                     "EFI EVO_O",
		"(ads a (EVO_C (":                          "* + - / complement exp log2 sq sqrt |+| |-|",
		"(ads a (EVO_C ":                           "I_b I_c I_g I_h I_k I_m I_r I_s I_v I_y",
		"(ads a (EVO_O (D_xx (":                    "",
		"(ads a (EFI ":                             "CM_C CM_Int CM_O",
		"(ads a (EFI (G1 ‸)) (EVO_C I_m))":         "CM_C CM_Int",
		"(ads a :sets traffic\n (EVO_O (s":         "sq sqrt",
		"(ads a :sets traffic\n (EVO_C (|":         "",
		"(ads a :sets extended (EVO_C (st":         "standardise stentiford stretch",
		"(ads a :sets extended (EVO_Z I_m) (EFI V": "VM_Int VM_Z",
		"(ads a :bands (depth) (EVO_C d":           "depth",
		"(EVO_C (G":                                "",
		"(sets s (EVO_C :add (edges) :remove (exp)))\n(ads a :sets s\n(EVO_C (e": "edges",

		"(ads a :sets extended (EF":                                "EFI EFI_",
		"(ads a :sets extended (EFI_a :c":                          ":class :cores",
		"(ads a :sets extended (EFI_a :holes ":                     "fill keep",
		"(ads a :sets extended (EFI_a I_r) (EFI_b :cores ":         "EFI_a",
		"(ads a :sets extended (EVO_a I_r) (EFI_b (G1 E‸)) (EFI_c": "EVO_a",
		"(ads a :sets extended (EFI_a (sm":                         "smooth",

		"(sets s :from pa":           "paper",
		"(sets s (":                  "EFI EVO EVO_C EVO_O",
		"(sets s (EVO_S :":           ":add :like :remove",
		"(sets s (EVO_S :like ":      "EVO_C EVO_O",
		"(sets s (EVO_C :add (min G": "G1 G2",
		"(sets s (EVO_C :remove (e":  "exp",
	} {
		if got := strings.Join(offered(a, entry), " "); got != want {
			t.Errorf("%q offers %q, want %q", entry, got, want)
		}
	}
}

// plainCall returns a call with a number for each setting that is required, and a band for each other argument.
func plainCall(f *lang.Signature) string {
	call := "(" + f.Name
	for i, p := range f.Params {
		switch {
		case p.Optional:
		case p.Bounds != nil:
			call += fmt.Sprint(" ", i+1)
		default:
			call += " I_m"
		}
	}
	return call + ")"
}

func TestTreesOfferWhatTheCheckerAllows(t *testing.T) {
	a := assistant(t)
	for _, sets := range []string{"paper", "traffic", "red-can", "extended"} {
		opening := "(ads a :sets " + sets + " (EFI CM_O) (EVO_O "
		names := slices.Concat(offered(a, opening), offered(a, opening+"("))
		for _, name := range slices.Concat(a.Interpreter.Scope.Functions(), a.Interpreter.Scope.Values()) {
			tree := name
			if f := a.Interpreter.Scope.Function(name); f != nil {
				tree = plainCall(f)
			}
			file, err := parser.Parse("", opening+tree+"))")
			if err == nil {
				_, err = a.Interpreter.Check(file)
			}
			if slices.Contains(names, name) != (err == nil) {
				t.Errorf("under %s, %s is offered: %t; the checker says: %v", sets, name, err != nil, err)
			}
		}
	}
}

func TestPaths(t *testing.T) {
	a := assistant(t)
	t.Chdir(t.TempDir())
	if err := os.Mkdir("my photos", 0o777); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"my photos/a (1).png", "map.npy", ".hidden"} {
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for entry, want := range map[string][]string{
		`(use "`:           {`map.npy"`, "my photos/"},
		`(use "ma‸")`:      {"map.npy"},
		`(use "my photos/`: {`a (1).png"`},
		`(use "my photos\`: {`a (1).png"`},
		`(use ".`:          {`.hidden"`},
		`(use "none/`:      nil,
	} {
		if got := offered(a, entry); !slices.Equal(got, want) {
			t.Errorf("%s offers %q, want %q", entry, got, want)
		}
	}
}

func TestClean(t *testing.T) {
	for pasted, want := range map[string]string{
		"> (G1 I_m)":                           "(G1 I_m)",
		"\ufeff>\u00a0I_m":                     "I_m",
		"    > (G1\n        I_m)":              "(G1\n  I_m)",
		"> (G1\n> I_m)":                        "(G1\nI_m)",
		"> (+ 1\n... 2\n… 3)":                  "(+ 1\n2\n3)",
		"> I_m\nmap 6 × 4\n> (list)\n(list)\n": "I_m\n(list)\n",
		"> (f\n)\nerror: \"(\n> 1":             "(f\n)\n1",
		"> (def a 1)\n(def b 2)":               "(def a 1)\n(def b 2)",
		"> (\n> I_m 0.5)":                      "(\n> I_m 0.5)",
		"(sets s (EFI :add (min\n> <)))":       "(sets s (EFI :add (min\n> <)))",
		"> (print \"a\n> b\n... c\")":          "(print \"a\n> b\n... c\")",
		">":                                    ">",
	} {
		if got := new(Assistant).Clean(pasted); got != want {
			t.Errorf("%q became %q, want %q", pasted, got, want)
		}
	}
}

func TestFinished(t *testing.T) {
	for entry, want := range map[string]bool{
		"": true, "(a)": true, "(a": false, `(a ")"`: false, `"a`: false, "(a ; )": false, "a) (": true, "(a [": true,
		strings.Repeat("(", parser.MaxDepth+1): true,
	} {
		if got := new(Assistant).Finished(entry); got != want {
			t.Errorf("%.20q is finished: %t", entry, got)
		}
	}
}

func TestIndent(t *testing.T) {
	for before, want := range map[string]int{
		"(a)": 0, "(defn f (m)": 2, "(ads a\n  (EFI (+ CM_O": 10, "(sqrt": 2,
		"(let ((a 1)": 6, `(print "a`: 0, "(漢 a ; b": 4,
	} {
		if got := new(Assistant).Indent(before); got != want {
			t.Errorf("after %q it indents by %d, want %d", before, got, want)
		}
	}
}

func TestJoin(t *testing.T) {
	for entry, want := range map[string]string{
		"(a\n  (b  c)\n\td)":        "(a (b  c) d)",
		"; why\n(a ; b)\n  c\n  d)": "; why\n(a ; b)\nc d)",
		"(print\n  \"a\n  b\")":     "(print \"a\n  b\")",
		"help blur\n(a\n b)":        "help blur\n(a b)",
	} {
		if got := new(Assistant).Join(entry); got != want {
			t.Errorf("%q became %q, want %q", entry, got, want)
		}
	}
}

func TestPaint(t *testing.T) {
	const entry = `(def a (G1 I_m :n 1 ")"))) ; x`
	var got []editor.Style
	for _, span := range assistant(t).Paint(entry, strings.Index(entry, "(G1")) {
		got = append(got, span.Style)
	}
	want := []editor.Style{
		"", specialStyle, "", matchStyle, functionStyle, terminalStyle, keywordStyle,
		numberStyle, stringStyle, matchStyle, "", faultStyle, commentStyle,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHintIsOfTheInnermostCall(t *testing.T) {
	const entry = "(G1 (blur (G2 I_m) "
	if got := assistant(t).Hint(entry, len(entry)); !strings.HasPrefix(got, "(blur A [SIGMA])") {
		t.Errorf("got %q", got)
	}
}

func TestAnyEntryCanBeAssisted(t *testing.T) {
	a := assistant(t)
	words := strings.Split(`(|(|(|)|)| |"|;|`+"\n"+`|>|:|:sets |:add |:bands |(ads |(sets |(let |(for |`+
		`(defn |(def |(model |(EFI |(EVO_C |(time |(recipe |G1 |I_m |a |1 |paper `, "|")
	rapid.Check(t, func(r *rapid.T) {
		entry := strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(r, "words"), "")
		for cursor := range len(entry) + 1 {
			a.Hint(entry, cursor)
			if start, _ := a.Complete(entry, cursor); start > cursor || a.Indent(entry[:cursor]) > cursor+1 {
				r.Fatalf("the word starts at %d, or the indent is too deep, at %d", start, cursor)
			}
		}
		if len(a.Clean(entry)) > len(entry) {
			r.Fatal("cleaning added text")
		}
	})
}
