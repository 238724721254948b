package lang_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"dorsal/lang"
	"dorsal/parser"
)

// The checker's messages are held by the transcripts in eval/testdata.

// declare binds what a script defines, and returns the last of it.
func declare(t failer, scope *lang.Scope, script string) (last *lang.Definition) {
	t.Helper()
	statements, err := lang.Check(parse(t, script).Forms, scope, nil)
	if err != nil {
		t.Fatalf("%v", err)
	}
	for _, s := range statements {
		for _, last = range s.Binds {
			scope.Define(last)
		}
	}
	return last
}

// repeat joins n copies of a pattern, in which %[1]d counts from 1 and %[2]d from 0.
func repeat(n int, pattern string) string {
	var script strings.Builder
	for i := range n {
		fmt.Fprintf(&script, pattern+"\n", i+1, i)
	}
	return script.String()
}

func TestLimits(t *testing.T) {
	doubling := func(n int) string { return "(defn f0 (x) (G1 x))" + repeat(n, "(defn f%d (x) (f%[2]d (f%[2]d x)))") }
	for _, c := range []struct {
		script, want string
		errors       int
	}{
		{doubling(60) + "(f60 I_m)", "f60 expands to more than the limit of 100000 nodes", 1},
		{doubling(60), "f60 expands to more", 1},
		{"(defn f (a0) (let (" + repeat(99, "(a%d (+ a%[2]d a%[2]d))") + ") a99))", "f expands to more", 1},
		{"(let ((a0 1)" + repeat(1000, "(a%d a%d)") + ") a0)", "limit of 1000 local names", 1},
		{"(defn f (" + repeat(501, "a%d b%d") + ") 1) (f)", "limit of 1000 parameters", 1},
		{"(ads a :sets extended " + repeat(501, "(EVO_a%d I_m) (EVO_b%d I_m)") + ")", "limit of 1000 trees", 1},
		{repeat(300, "(G1 x%d%d)"), "stopped after 200 errors", 201},
		{doubling(4) + "(model m (+" + strings.Repeat(" (f4 I_m)", 13000) + "))", "limit of 200000 arguments", 1},
		{"(def a (for (i \"d\") 1))" + strings.Repeat("(def a (for (i a) a))", 40), "limit of 32", 1},
		{"(sets a " + repeat(450, "(EVO_a%d%d :like EVO_O)") + ")" + repeat(5000, "(sets b%d%d :from a)"),
			"limit of 20000000 nodes", 1},
	} {
		_, err := lang.Check(parse(t, c.script).Forms, lang.NewScope(nil, nil), nil)
		if err == nil || !strings.Contains(err.Error(), c.want) || len(unjoin(err)) != c.errors {
			t.Errorf("%.60s: got %.600v\nwant %d, with %q", c.script, err, c.errors, c.want)
		}
	}
}

func TestNestedCallsCountAsWrittenOut(t *testing.T) {
	nested := strings.Repeat("(smooth ", 30) + "x" + strings.Repeat(")", 30)
	declare(t, lang.NewScope(nil, nil), "(defn smooth (x) (G1 x)) (defn f (x) "+nested+") (model m (f I_m))")
}

func unjoin(err error) []error { return err.(interface{ Unwrap() []error }).Unwrap() }

func TestErrorsKeepLittleOfALongName(t *testing.T) {
	script := "(ads " + strings.Repeat("a", 100_000) + " (EFI (+ CM_a CM_b)))"
	_, err := lang.Check(parse(t, script).Forms, lang.NewScope(nil, nil), nil)
	for _, e := range unjoin(err) {
		if kept := len(errors.Unwrap(e).Error()); kept > 3000 {
			t.Errorf("an error keeps %d bytes", kept)
		}
	}
}

func TestImportsCountTowardsTheScriptsSize(t *testing.T) {
	comment := parse(t, ";"+strings.Repeat("a", 6<<20))
	importer := func(name string, _ *lang.Source) (string, *lang.File, error) { return name, comment, nil }
	script := parse(t, `(import "a") (import "a") (import "b") (import "c")`)
	_, err := lang.Check(script.Forms, lang.NewScope(nil, nil), importer)
	if err == nil || !strings.Contains(err.Error(), "test:1:40: with this file") {
		t.Errorf("got %v", err)
	}
}

func TestImportsCannotMultiplyWithoutEnd(t *testing.T) {
	twice := func(name string, _ *lang.Source) (string, *lang.File, error) {
		if name == "" {
			return name, parse(t, "(def x 1) (def x 2)"), nil
		}
		return name, parse(t, strings.Repeat(lang.Call("import", lang.Str(name[1:])).String(), 2)), nil
	}
	form := lang.Call("import", lang.Str(strings.Repeat("a", 60)))
	_, err := lang.Check([]*lang.Node{form}, lang.NewScope(nil, nil), twice)
	if err == nil || !strings.Contains(err.Error(), "limit of 20000000 nodes") {
		t.Errorf("got %v", err)
	}
}

func TestCheckLeavesTheScopeAlone(t *testing.T) {
	scope := lang.NewScope(nil, nil)
	_, err := lang.Check(parse(t, "(def x 1) (sets s)").Forms, scope, nil)
	if err != nil || len(scope.Definitions()) > 0 {
		t.Errorf("the scope holds %v; error: %v", scope.Definitions(), err)
	}
}

func TestRenewFollowsRedefinitions(t *testing.T) {
	scope := lang.NewScope(nil, nil)
	old := declare(t, scope, "(defn f (m) (G1 m)) (sets s (EVO_C :add (f)))").Sets
	leaf := declare(t, scope, "(defn f () I_m)")
	sets, uses, err := scope.Renew(old)
	if role, _ := sets.Role("EVO_C"); err != nil || !role.IsTerminal(lang.Call("f")) || uses.Find("f") != leaf {
		t.Errorf("f has not become a terminal: %v, %v", role, err)
	}
	declare(t, scope, "(defn f () 1)")
	if _, _, err := scope.Renew(old); err == nil || !strings.Contains(err.Error(), "f must give a map") {
		t.Errorf("got %v", err)
	}
}

func TestTerminalsHaveDepthOne(t *testing.T) {
	role, _ := lang.PaperSets().Role("EVO_O")
	for tree, want := range map[string]int{
		"I_m": 1, "(D_xx I_m)": 1, "(sqrt I_m)": 2, "(G1 (G1 I_m))": 2, "(+ I_r (G1 (sq I_m)))": 4,
	} {
		if got := role.Depth(parse(t, tree).Forms[0]); got != want {
			t.Errorf("%s has depth %d, want %d", tree, got, want)
		}
	}
}

// FuzzCheck holds that any error can be printed, and that any program which passes can be saved and read back.
func FuzzCheck(f *testing.F) {
	for _, seed := range []string{
		"(def k 2) (defn f (m :s 1) (let ((a (blur m s))) (* k a))) (model m :size own :bands (z) :gain k (f z))",
		"(defn r () I_r) (sets s :from extended (EVO_S :like EVO_O :add (r) :remove (I_h)) (EFI :add CM_S)) " +
			"(ads a :sets s (EVO_S r) (EFI VM_S))",
		`(import "x") (for (i "d") (if 1 i "b")) D_x(I_m, 2) a = 1 # c`,
		"(ads a ; b\n (EVO_O (D_xx I_m)) ; c\n (EFI (+ CM_O CM_Int))) (EVO_C (exp I_m))",
	} {
		f.Add(seed)
	}
	missing := func(string, *lang.Source) (string, *lang.File, error) { return "", nil, fs.ErrNotExist }
	f.Fuzz(func(t *testing.T, script string) {
		file, err := parser.Parse("test", script)
		if err != nil {
			return
		}
		statements, err := lang.Check(file.Forms, lang.NewScope(nil, nil), missing)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "test:") {
				t.Fatalf("an error with no place: %v", err)
			}
			return
		}
		for _, s := range statements {
			if len(s.Binds) > 0 && s.Binds[0].Program != nil {
				p := s.Binds[0].Program
				again := declare(t, lang.NewScope(nil, nil), p.Script()).Program
				if !again.Form().Equal(p.Effective().Form()) {
					t.Fatalf("%s reads back as %s", p.Form(), again.Form())
				}
			}
		}
	})
}
