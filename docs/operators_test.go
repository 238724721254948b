package docs_test

//go:generate go test -run TestOperatorsPageIsCurrent . -update

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"dorsal/internal/app/builtin"
	"dorsal/lang"
)

const operatorsPage = "operators.md"

var update = flag.Bool("update", false, "rewrite "+operatorsPage)

func TestOperatorsPageIsCurrent(t *testing.T) {
	page := operators()
	if *update {
		must(t, os.WriteFile(operatorsPage, []byte(page), 0o666))
	}
	if saved, _ := os.ReadFile(operatorsPage); string(saved) != page {
		t.Errorf("%s differs from the tables: run go generate ./docs", operatorsPage)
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

const introduction = `<!-- Generated from the tables by "go generate ./docs". Do not edit. -->

# Operators and functions

Every name of the [language](language.md). Bands and operators may stand in programs; built-in functions may not.
Filters repeat the edge pixel beyond the border, and count the samples of their map's grid.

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
	for _, e := range entries() {
		if e.topic != topic {
			topic = e.topic
			fmt.Fprintf(&index, " |\n| [%s](#%s) | %s |", topic, strings.ToLower(strings.ReplaceAll(topic, " ", "-")), e.kind())
			fmt.Fprintf(&body, "\n## %s\n", topic)
		}
		fmt.Fprintf(&index, " `%s`", strings.ReplaceAll(e.name, "|", `\|`))
		e.write(&body)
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

func (e entry) write(w io.Writer) {
	fmt.Fprintf(w, "\n### `%s`\n\n%s", e.usage, prose(e.summary))
	if s := e.signature; s != nil {
		fmt.Fprint(w, result(s), "\n", parameters(s))
	} else {
		fmt.Fprintln(w)
	}
	if e.example != "" {
		fmt.Fprintf(w, "\n```dorsal\n%s\n```\n", e.example)
	}
}

func result(s *lang.Signature) string {
	switch {
	case s.Derive != nil && s.Result == lang.MapType:
		return " Takes maps or numbers, and gives a map if any is one."
	case s.Derive != nil || s.Result == lang.NothingType:
		return ""
	}
	return " Gives " + s.Result.Phrase() + "."
}

// parameters returns a table of them, unless the operator takes nothing but maps.
func parameters(s *lang.Signature) string {
	if !slices.ContainsFunc(s.Params, func(p lang.Param) bool { return !slices.Contains(p.Types, lang.MapType) || len(p.Types) > 2 }) {
		return ""
	}
	table := "\n| Parameter | Takes | Default | Meaning |\n|---|---|---|---|\n"
	for _, p := range s.Params {
		fallback := ""
		if p.Default != nil {
			fallback = "`" + p.Default.Text + "`"
		}
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", p.Label(), prose(p.Wanted()), fallback, prose(p.Help))
	}
	return table
}

// prose keeps text from being read as markup.
func prose(s string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`).Replace(s)
}
