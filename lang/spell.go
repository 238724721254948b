package lang

import (
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"dorsal/internal/base/text"
)

// Suggest returns "did you mean …?" with the names nearest to a mistyped word, or "" if none is near.
// The distance is Damerau and Levenshtein's, under which a swap of neighbouring letters is one edit.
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
		switch d := edlib.OSADamerauLevenshteinDistance(strings.ToLower(word), strings.ToLower(name)); {
		case d >= min(len(word), len(name)):
		case d < least:
			nearest = []string{name}
			least = d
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
