package docs_test

//go:generate go test -run TestGeneratedPagesAreCurrent . -update

import (
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"dorsal/internal/app/builtin"
	"dorsal/lang"
)

const operatorsPage = "operators.md"

var update = flag.Bool("update", false, "rewrite the generated pages")

func TestGeneratedPagesAreCurrent(t *testing.T) {
	const notice = "<!-- Generated from the tables by \"go generate ./docs\". Do not edit. -->\n\n"
	for name, page := range map[string]string{operatorsPage: operators(), "glossary.md": glossaryPage()} {
		if *update {
			must(t, os.WriteFile(name, []byte(notice+page), 0o666))
		}
		if saved, _ := os.ReadFile(name); string(saved) != notice+page {
			t.Errorf("%s differs from the tables: run go generate ./docs", name)
		}
	}
}

// An entry is a row of one of the tables.
type entry struct {
	topic, name, usage, summary, example string
	signature                            *lang.Signature // nil for a special form
}

func entries() (all []entry) {
	function := func(s *lang.Signature) entry { return entry{s.Topic, s.Name, usage(*s), s.Summary, s.Example, s} }
	for _, f := range lang.SpecialForms() {
		all = append(all, entry{"Forms", f.Name, f.Usage, f.Summary, f.Example, nil})
	}
	for _, op := range lang.Operators() {
		all = append(all, function(&op.Signature))
	}
	for _, b := range builtin.NewSession(io.Discard, io.Discard).Table() {
		all = append(all, function(&b.Signature))
	}
	return all
}

// usage leaves the options to the table beneath it.
func usage(s lang.Signature) string {
	if len(s.Keywords()) == 0 {
		return s.Usage()
	}
	s.Params = slices.DeleteFunc(slices.Clone(s.Params), func(p lang.Param) bool { return p.Keyword })
	return strings.TrimSuffix(s.Usage(), ")") + " OPTIONS…)"
}

const introduction = `# Operators and functions

This page lists every name of the [language](language.md), and the [glossary](glossary.md) defines its words.
Bands and operators may stand in programs; built-in functions may not. An IMAGE or DATA may be a path,
and an IMAGE that is left out is the image in use.

An operator's A and B are maps. Arithmetic and rules also take numbers, and give a map if any argument is one.
Other operators give a map unless their entry says otherwise. Filters repeat the edge pixel beyond the border,
and count the samples of their map's grid. σ is the standard deviation of a Gaussian blur.

`

func operators() string {
	var index, body strings.Builder
	index.WriteString("| Topic | Kind | Names |\n|---|---|---|\n| [Bands](#bands) | maps |")
	body.WriteString("## Bands\n\n| Band | Value |\n|---|---|\n")
	for _, b := range lang.Bands() {
		fmt.Fprintf(&index, " `%s`", b.Name)
		fmt.Fprintf(&body, "| `%s` | %s |\n", b.Name, prose(b.Summary))
	}
	topic := ""
	listed := map[string]string{}
	for _, e := range entries() {
		if e.topic != topic {
			topic = e.topic
			fmt.Fprintf(&index, " |\n| [%s](#%s) | %s |", topic, strings.ToLower(strings.ReplaceAll(topic, " ", "-")), e.kind())
			fmt.Fprintf(&body, "\n## %s\n", topic)
		}
		fmt.Fprintf(&index, " `%s`", strings.ReplaceAll(e.name, "|", `\|`))
		e.write(&body, listed)
	}
	return introduction + index.String() + " |\n\n" + body.String()
}

func (e entry) kind() string {
	switch {
	case e.signature == nil:
		return "forms"
	case lang.FindOperator(e.name) != nil:
		return "operators"
	}
	return "built-in functions"
}

func (e entry) write(w io.Writer, listed map[string]string) {
	fmt.Fprintf(w, "\n### `%s`\n\n%s", e.usage, prose(e.summary))
	if s := e.signature; s != nil {
		fmt.Fprint(w, result(s), "\n", parameters(s, listed))
	} else {
		fmt.Fprintln(w)
	}
	if e.example != "" {
		fmt.Fprintf(w, "\n```dorsal\n%s\n```\n", e.example)
	}
}

func result(s *lang.Signature) string {
	isOperator := lang.FindOperator(s.Name) != nil
	if s.Derive != nil || s.Result == lang.NothingType || isOperator && s.Result == lang.MapType {
		return ""
	}
	return " Gives " + s.Result.Phrase() + "."
}

// parameters returns a table of the parameters that need one. An option of a function that has many is
// described only once: listed holds the first such function to have had each row.
func parameters(s *lang.Signature, listed map[string]string) string {
	var rows, references string
	shared := map[string][]string{}
	for _, p := range s.Params {
		if isSelfEvident(p) {
			continue
		}
		fallback := ""
		if p.Default != nil {
			fallback = "`" + p.Default.Text + "`"
		}
		row := fmt.Sprintf("| `%s` | %s | %s | %s |\n", p.Label(), prose(p.Wanted()), fallback, prose(p.Help))
		if p.Keyword && len(s.Keywords()) > 5 {
			if first, ok := listed[row]; ok {
				shared[first] = append(shared[first], "`"+p.Label()+"`")
				continue
			}
			listed[row] = s.Name
		}
		rows += row
	}
	for _, first := range slices.Sorted(maps.Keys(shared)) {
		references += fmt.Sprintf("\nLike `%s`, it takes %s.\n", first, strings.Join(shared[first], ", "))
	}
	if rows == "" {
		return references
	}
	return "\n| Parameter | Takes | Default | Meaning |\n|---|---|---|---|\n" + rows + references
}

// isSelfEvident reports whether a parameter's name, with the page's introduction, says all that its row would.
func isSelfEvident(p lang.Param) bool {
	switch p.Wanted() {
	case "a map", "a map or a number", "a string", "a program", "objects", "a table",
		"an image or a string", "a dataset or a string":
		return !p.Keyword && p.Default == nil
	}
	return false
}

// prose keeps text from being read as markup.
func prose(s string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`).Replace(s)
}
