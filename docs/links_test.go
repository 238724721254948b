package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link       = regexp.MustCompile(`(?:\]\(|src=")([^ )"]+)[)"]`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlugs = regexp.MustCompile(`[^\pL\d _-]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	for _, page := range append(pages, "../README.md", "../CHANGELOG.md") {
		markdown, err := os.ReadFile(page)
		must(t, err)
		for _, match := range link.FindAllStringSubmatch(string(markdown), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			if strings.Contains(file, "://") {
				continue
			}
			path := page
			if file != "" {
				path = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(path); err != nil || anchor != "" && !slices.Contains(anchors(t, path), anchor) {
				t.Errorf("%s: %s leads nowhere", page, match[1])
			}
		}
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(t *testing.T, page string) (names []string) {
	markdown, err := os.ReadFile(page)
	must(t, err)
	for _, match := range heading.FindAllStringSubmatch(string(markdown), -1) {
		words := notInSlugs.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}
