package parser_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"dorsal/lang"
	"dorsal/parser"
)

func TestClassify(t *testing.T) {
	for kind, atoms := range map[lang.Kind]string{
		lang.NumberNode:  "0 -1 +2 .5 5. 1e-3 1E+3 007 −1",
		lang.KeywordNode: ":seed :n ::",
		lang.SymbolNode:  "|+| - + . : itti-max 0x10 1_000 NaN Inf 1e 1,5 1.2.3 ٣",
	} {
		for atom := range strings.FieldsSeq(atoms) {
			if got, _, _ := parser.Classify(atom); got != kind {
				t.Errorf("%s is of kind %d, want %d", atom, got, kind)
			}
		}
	}
}

func TestStringsAreRaw(t *testing.T) {
	for written, want := range map[string]string{
		`"C:\new\"`:    `C:\new\`,
		`"say ""hi"""`: `say "hi"`,
		`""`:           "",
		`"(;×"`:        "(;×",
		"\"a\r\nb\"":   "a\nb",
	} {
		file, err := parser.Parse("test", written)
		if err != nil || len(file.Forms) != 1 || !file.Forms[0].Equal(lang.Str(want)) {
			t.Errorf("%s gives %v, %v; want the string %s", written, file, err, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "; café\n(* (- I_r -1)\n   (/ I_g 2))\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, saved := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":            strings.ReplaceAll(clean, " ", "\t"),
		"no-break spaces": strings.ReplaceAll(clean, " ", "\u00a0"),
		"typography":      strings.NewReplacer("*", "×", "/", "÷", "-", "−").Replace(clean),
		"Latin-1 comment": strings.ReplaceAll(clean, "é", "\xe9"),
	} {
		path := filepath.Join(t.TempDir(), "script.dorsal")
		if err := os.WriteFile(path, []byte(saved), 0o666); err != nil {
			t.Fatal(err)
		}
		file, err := parser.ParseFile(path)
		if err != nil || len(file.Forms) != 1 || file.Forms[0].String() != "(* (- I_r -1) (/ I_g 2))" {
			t.Errorf("%s: got %v, %v", name, file, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		script, want string
		incomplete   bool
	}{
		{"(G1 (D_x I_m)", "test:1:1: this bracket is never closed", true},
		{"(def a (G1 I_m)\n(def b 2)\n(def c 3)", "test:1:1: this bracket is never closed", true},
		{"(a)\n\"é\" b)", "test:2:6: this bracket closes nothing", false},
		{`(use "a.png)`, "test:1:6: this string is never closed", true},
		{`(use "a.png”)`, "both its quotes must be straight", true},
		{`(print "a\"b")`, `a quote inside a string is written ""`, true},
		{"(G1 [I_m])", "test:1:5: only round brackets", false},
		{"\x89PNG", "test:1:1: unexpected character", false},
		{"(+ 1e999 1e999)", "test:1:4: this number is too large", false},
		{strings.Repeat("(", parser.MaxDepth+1), "deeper than the limit of 1000", false},
		{"(" + strings.Repeat("1 ", 1_000_000) + ")", "more than the limit of 1000000 atoms", false},
		{strings.Repeat("1\n", 7_500_000), "test:3000001:1: by here the script has more than the limit", false},
		{strings.Repeat(";\n", 7_500_000), "limit of 3000000 atoms, lists and comments", false},
		{strings.Repeat(" ", parser.MaxBytes+1), "larger than the limit of 16 MB", false},
	} {
		_, err := parser.Parse("test", c.script)
		incomplete := errors.Is(err, parser.ErrIncomplete)
		if err == nil || !strings.Contains(err.Error(), c.want) || incomplete != c.incomplete {
			t.Errorf("%.40q: got %v, want %q (incomplete: %t)", c.script, err, c.want, c.incomplete)
		}
	}
}

func TestLongScriptKeepsItsOrder(t *testing.T) {
	var want []*lang.Node
	for i := range 3000 {
		want = append(want, lang.Call("f", lang.Call("g", lang.Num(float64(i)))))
	}
	file, err := parser.Parse("test", lang.Format(&lang.File{Forms: want}))
	if err != nil || !slices.EqualFunc(file.Forms, want, (*lang.Node).Equal) {
		t.Errorf("the forms differ; error: %v", err)
	}
}

// FuzzParse holds that every error has a place, and that every node's span reads back as that node.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"(G1 (D_x I_m)) ; c", `(a :k -1.5e3 "x""y")`, "((\r\n)", "\"", ")", "\xff", "(× ∞)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		file, err := parser.Parse("test", script)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "test:") {
				t.Fatalf("an error with no place: %v", err)
			}
			return
		}
		for _, form := range file.Forms {
			for _, n := range append(form.Args(), form) {
				again, err := parser.Parse("span", n.Span.Source.Text[n.Span.Start:n.Span.End])
				if err != nil || len(again.Forms) != 1 || !again.Forms[0].Equal(n) {
					t.Fatalf("the span of %s reads back as %v, %v", n, again, err)
				}
			}
		}
	})
}
