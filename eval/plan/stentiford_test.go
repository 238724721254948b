package plan_test

import (
	"slices"
	"strings"
	"testing"

	"dorsal/eval/plan"
)

// An option that was missing from the node's identity would make two calls share one map.
func TestEachOptionOfStentifordGivesItsOwnMap(t *testing.T) {
	calls := []string{"(stentiford :delta 0.3)"}
	for _, options := range []string{
		"", ":t 50", ":m 2", ":eps 2", ":eta 1", ":seed 2", ":grid 2", ":grid 2 :trigger 0.8", ":mutate 1",
	} {
		calls = append(calls, "(stentiford :delta 0.4 "+options+")")
	}
	values, err := together(t.Context(), new(plan.Machine), randomImage(30, 20), parse(t, strings.Join(calls, " "))...)
	if err != nil {
		t.Fatal(err)
	}
	for i := range calls {
		for j := range i {
			if slices.Equal(values[i].Pix, values[j].Pix) {
				t.Errorf("%s gives the map of %s", calls[i], calls[j])
			}
		}
	}
}
