package study

import (
	"slices"
	"strings"
	"testing"

	"dorsal/evolve/recipe"
	"dorsal/internal/scoring/itti"
	"dorsal/internal/scoring/score"
)

// withLooks returns scores with so many false looks on 4 of 40 photos, and so many on the others.
func withLooks(name string, few, most uint8) score.Scores {
	outcomes := slices.Repeat([]score.Outcome{{FalseDetections: most}}, 40)
	copy(outcomes, slices.Repeat([]score.Outcome{{FalseDetections: few}}, 4))
	return score.Summarise(name, outcomes)
}

func groupOf(name string, runs int, few, most uint8) Group {
	run := &Run{Test: withLooks("", few, most)}
	return Group{Recipe: recipe.Recipe{Name: name}, Runs: slices.Repeat([]*Run{run}, runs)}
}

func TestTheAnswer(t *testing.T) {
	for _, c := range []struct {
		want   string
		groups []Group
	}{
		{"Yes: b is better than a, by more than the luck of the seeds or of the photos explains.",
			[]Group{groupOf("a", 4, 2, 2), groupOf("b", 4, 1, 1)}},
		{"The runs are too few to tell: it takes at least 4 of each recipe, and b has 2.",
			[]Group{groupOf("a", 3, 2, 2), groupOf("b", 2, 1, 1)}},
		{"The runs are too few to tell: it takes at least 5 of each recipe, and a has 4.",
			[]Group{groupOf("a", 4, 3, 3), groupOf("b", 4, 2, 2), groupOf("c", 4, 1, 1)}},
		{"Yes: a is better than b and c, by more than the luck of the seeds or of the photos explains, but no other",
			[]Group{groupOf("a", 5, 1, 1), groupOf("b", 5, 2, 2), groupOf("c", 5, 2, 2)}},
		{"Only on these photos: a is better than b,", []Group{groupOf("a", 9, 1, 1), groupOf("b", 9, 15, 0)}},
		{"No difference is shown", []Group{groupOf("a", 9, 1, 1), groupOf("b", 9, 1, 1)}},
		{"Yes: a is better than itti-trained,", []Group{groupOf("a", 6, 1, 1)}},
		{"The runs are too few to tell: it takes at least 6 of each recipe, and a has 5.",
			[]Group{groupOf("a", 5, 1, 1)}},
		{"No difference is shown", []Group{groupOf("a", 6, 9, 9)}},
	} {
		r := Results{Groups: c.groups, Baselines: []score.Scores{withLooks(itti.Trained, 9, 9)}}
		if got := Answer(r.Comparisons()); !strings.HasPrefix(got, c.want) {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestHolmsCorrection(t *testing.T) {
	family := judge([]Comparison{{P: 0.04}, {P: 0.01}, {P: 0.03}, {P: 0.6}})
	for i, want := range []float64{0.09, 0.04, 0.09, 0.6} {
		if got := family[i].CorrectedP; !near(got, want, 1e-12) {
			t.Errorf("%g becomes %g, want %g", family[i].P, got, want)
		}
	}
}

func TestSignTest(t *testing.T) {
	// One of six on the other side: 2 · (1 + 6) / 64.
	if got := signTest([]float64{1, 1, 1, 1, 1, 2, 3}, 2); !near(got, 14.0/64, 1e-12) {
		t.Error(got)
	}
}
