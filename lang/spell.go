package lang

import (
	"slices"
	"strings"

	"dorsal/internal/text"
)

// Suggest returns "did you mean …?" with the names nearest to a mistyped word, or "" if none is near.
func Suggest(word string, names []string) string {
	if len(word) > 40 {
		return ""
	}
	var nearest []string
	least := max(1, len(word)/3)
	for _, name := range names {
		if max(len(name)-len(word), len(word)-len(name)) > least || slices.Contains(nearest, name) {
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
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
