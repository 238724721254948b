package repl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dorsal/internal/app/console"
	"dorsal/internal/base/text"
	"dorsal/lang"
)

func (r *repl) help(_ context.Context, args []*lang.Node) error {
	var words []string
	for _, arg := range args {
		if arg.Kind == lang.StringNode {
			words = append(words, arg.Text)
		} else {
			words = append(words, cmp.Or(arg.Name(), arg.String()))
		}
	}
	query := strings.TrimSpace(strings.Join(words, " "))
	if query == "" {
		r.overview()
		return nil
	}
	var pages []string
	for _, a := range r.articles(query) {
		pages = append(pages, r.page(a))
	}
	if d, ok := console.Define(query); ok {
		pages = append(pages, r.page(article{heading: r.styled(strong, d.Word), summary: d.Text()}))
	}
	for _, t := range r.topics() {
		if t.name == strings.ToLower(query) {
			pages = append(pages, r.topicPage(t))
		}
	}
	if pages == nil {
		pages = []string{r.searchPage(query)}
	}
	r.say(strings.Join(pages, "\n\n"))
	return nil
}

func (r *repl) overview() {
	var rows []row
	for _, t := range r.topics() {
		if len(t.names) > 0 {
			rows = append(rows, row{r.styled(strong, t.name), strings.Join(t.names, " ")})
		}
	}
	opening := "A function comes first, inside its brackets: try " +
		r.code("(G1 (D_x I_m))") + " or " + r.code(`(use "photo.jpg")`) + ". _ is the last value."
	closing := r.code("(help NAME)") + " explains a name, a topic or a word such as fitness, or else searches. " +
		r.code("(help keys)") + " lists the keys, and " + r.code("(tour)") + " shows you round."
	r.say(r.paragraph("", opening), "", r.table("", rows), "", r.paragraph("", closing))
}

func (r *repl) page(a article) string {
	lines := []string{a.heading}
	if a.summary != "" {
		lines = append(lines, r.paragraph("  ", text.Line(a.summary)))
	}
	if len(a.params) > 0 {
		lines = append(lines, r.table("  ", a.params))
	}
	if a.body != "" {
		lines = append(lines, "  "+strings.ReplaceAll(a.body, "\n", "\n  "))
	}
	if a.example != "" {
		lines = append(lines, r.styled(faint, "  example: ")+r.code(a.example))
	}
	return strings.Join(lines, "\n")
}

func (r *repl) topicPage(t topic) string {
	rows := r.summaries(t.names)
	if t.name == keysTopic {
		rows = keys()
	}
	return r.styled(strong, t.name) + "\n" + r.table("  ", rows)
}

func (r *repl) summaries(names []string) (rows []row) {
	for _, name := range names {
		if articles := r.articles(name); len(articles) > 0 {
			rows = append(rows, row{r.styled(strong, name), text.Line(articles[0].summary)})
		}
	}
	return rows
}

// allNames returns every name that has an article.
func (r *repl) allNames() (names []string) {
	for _, t := range r.topics() {
		names = append(names, t.names...)
	}
	for _, d := range r.Scope.Definitions() {
		names = append(names, d.Name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// search returns the names whose articles hold every word of a query.
func (r *repl) search(query string) []string {
	words := strings.Fields(strings.ToLower(query))
	return slices.DeleteFunc(r.allNames(), func(name string) bool {
		all := name
		for _, a := range r.articles(name) {
			all += " " + a.summary + fmt.Sprint(a.params)
		}
		all = strings.ToLower(all)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
	})
}

func (r *repl) searchPage(query string) string {
	opening := "Nothing is named " + text.Line(query)
	if hint := lang.Suggest(query, append(r.allNames(), r.assistant.Topics...)); hint != "" {
		opening += "; " + text.Line(hint)
	} else {
		opening += "."
	}
	if found := r.search(query); len(found) > 0 {
		return opening + " These mention it:\n" + r.table("  ", r.summaries(found))
	}
	return opening + " (help) lists every name."
}
