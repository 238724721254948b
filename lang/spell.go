package lang

import (
	"slices"
	"strings"

	"dorsal/internal/base/text"
)

// Suggest returns "did you mean …?" with the names nearest to a mistyped word, or "" if none is near.
func Suggest(word string, names []string) string {
	if len(word) > 40 {
		return ""
	}
	var nearest []string
	least := max(1, len(word)/3)
	for _, name := range names {
		if max(len(name)-len(word), len(word)-len(name)) > least || name == word || slices.Contains(nearest, name) {
			continue
		}
		switch d := distance(strings.ToLower(word), strings.ToLower(name)); {
		case d >= min(len(word), len(name)):
		case d < least:
			nearest, least = []string{name}, d
		case d == least:
			nearest = append(nearest, name)
		}
	}
	if len(nearest) == 0 {
		return ""
	}
	hint := "did you mean " + text.List(nearest[:min(len(nearest), 3)], "or") + "?"
	if least == 0 {
		hint += " Letter case matters."
	}
	return hint
}

// distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	width := len(b) + 1
	d := make([]int, (len(a)+1)*width)
	for at := range d {
		switch i, j := at/width, at%width; {
		case i == 0 || j == 0:
			d[at] = i + j
		case a[i-1] == b[j-1]:
			d[at] = d[at-width-1]
		case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
			d[at] = 1 + min(d[at-width], d[at-1], d[at-2*width-2])
		default:
			d[at] = 1 + min(d[at-width], d[at-1], d[at-width-1])
		}
	}
	return d[len(d)-1]
}
