package lang_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dorsal/evolve"
	"dorsal/lang"
	"dorsal/parser"
)

// A failer is a test, or one trial of a property.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t failer, script string) *lang.File {
	t.Helper()
	file, err := parser.Parse("test", script)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return file
}

func TestFormat(t *testing.T) {
	long := strings.Repeat("a", 45)
	for script, want := range map[string]string{
		"":                                   "",
		"\n\n( G1\t( D_x I_m ) )(× 1.50 2)":  "(G1 (D_x I_m))\n(* 1.50 2)\n",
		"(a)\n\n\n; b\n\n(c) ; d  \n; e\n\n": "(a)\n\n; b\n\n(c) ; d\n; e\n",
		"(ads a :size 64 (EFI CM_Int))":      "(ads a :size 64\n  (EFI CM_Int))\n",
		"(+ a ; one\n b ; two\n)":            "(+ a ; one\n   b) ; two\n",
		"(f a\n; last\n)":                    "(f a\n   ; last\n   )\n",
		"(+ (f " + long + ") " + long + ")":  "(+ (f " + long + ")\n   " + long + ")\n",
	} {
		if got := lang.Format(parse(t, script)); got != want {
			t.Errorf("%q gives\n%s\nwant\n%s", script, got, want)
		}
	}
}

// commentWords returns the words of a script's comments, in order.
func commentWords(file string) (words []string) {
	file = strings.ReplaceAll(file, "\r", "\n")
	for _, token := range parser.Scan(file) {
		if token.Kind == parser.Comment {
			comment := strings.NewReplacer("\u200b", " ", "\ufeff", " ").Replace(file[token.Start:token.End])
			words = append(words, strings.Fields(comment)...)
		}
	}
	return words
}

func checkFormatting(t failer, script string) {
	t.Helper()
	before := parse(t, script)
	once := lang.Format(before)
	after := parse(t, once)
	if !slices.EqualFunc(before.Forms, after.Forms, (*lang.Node).Equal) {
		t.Fatalf("the trees changed:\n%s", once)
	}
	if !slices.Equal(commentWords(script), commentWords(once)) {
		t.Fatalf("the comments changed:\n%s", once)
	}
	if twice := lang.Format(after); twice != once {
		t.Fatalf("formatted once:\n%s\nand twice:\n%s", once, twice)
	}
}

func TestFormatKeepsTreesAndComments(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"(", "(", "(", ")", ")", ")", "\n", "\n\n", "; one\n", ";; two ; three\n",
		"ads", "let", "defn", "sets", "+", "I_m", ":size", "1.0",
		`"a ; b"`, "\"two\nlines\"", strings.Repeat("long", 9),
	})
	rapid.Check(t, func(t *rapid.T) {
		script, depth := "", 0
		for _, piece := range rapid.SliceOfN(pieces, 20, 200).Draw(t, "pieces") {
			if inside := depth + strings.Count(piece, "(") - strings.Count(piece, ")"); inside >= 0 {
				script += " " + piece
				depth = inside
			}
		}
		checkFormatting(t, script+strings.Repeat(")", depth))
	})
}

func FuzzFormat(f *testing.F) {
	for _, seed := range []string{
		"; a\n(ads x ; b\n\n (EFI CM_C) ; c\n ; d\n) ; e\n\n; f",
		"(let ((a 1)\n\n;x\n(b \"\n\")) a)",
		"(;\n)",
		"(sets s (a :b ;\n c))",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		if _, err := parser.Parse("test", script); err == nil {
			checkFormatting(t, script)
		}
	})
}

// breed returns a tree of the role that has been through each of evolution's operators.
func breed(t *rapid.T, role lang.Role, uses lang.Uses) *lang.Node {
	g, err := evolve.NewGrammar(role, uses)
	if err != nil {
		t.Fatal(err)
	}
	rng := evolve.Stream(rapid.Uint64().Draw(t, "seed"), 0, 0)
	depth := rapid.IntRange(1, 7).Draw(t, "depth")
	return g.Mutate(rng, g.Cross(rng, g.Grow(rng, depth, true), g.Grow(rng, depth, false)), depth)
}

func TestEvolvedProgramsReadBack(t *testing.T) {
	scope := lang.NewScope(nil, nil)
	declare(t, scope, `
		(def gain 2)
		(defn redness () (* gain (- I_r I_g)))
		(defn busy (m) (+ m m m m m m m m))
		(sets mine (EVO_C :add (min redness busy) :remove (log2 I_h))
			(EVO_S :like EVO_O :add (dilate erode) :remove (D_x)))`)
	rapid.Check(t, func(t *rapid.T) {
		sets := scope.FindSets(rapid.SampledFrom([]string{"paper", "extended", "mine"}).Draw(t, "sets")).Sets
		p := &lang.Program{Name: "p", Size: lang.DefaultSize, Sets: sets, Uses: scope.Needs(sets.Forms()...)}
		for _, role := range sets.Visual {
			p.Trees = append(p.Trees, lang.Tree{Name: role.Name, Body: breed(t, role, p.Uses)})
		}
		p.Body = breed(t, sets.EFI, p.Uses)
		again := declare(t, lang.NewScope(nil, nil), p.Script()).Program
		if !again.Form().Equal(p.Effective().Form()) || again.Script() != p.Script() {
			t.Fatalf("saved as\n%s\nand read back as\n%s", p.Script(), again.Script())
		}
	})
}
