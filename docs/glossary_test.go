package docs_test

import (
	"fmt"
	"strings"

	"dorsal/internal/app/console"
)

func glossaryPage() string {
	var page strings.Builder
	page.WriteString("# Glossary\n\n`dorsal help WORD`, and `help WORD` in the REPL, print these definitions. ")
	page.WriteString("Each word links to the page that says more.\n\n| Word | Meaning |\n|---|---|\n")
	for _, d := range console.Glossary() {
		fmt.Fprintf(&page, "| [%s](%s) | %s |\n", d.Word, d.Page, prose(d.Meaning))
	}
	return page.String()
}
