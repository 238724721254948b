package stentiford

import (
	"slices"
	"testing"

	"dorsal/internal/base/kernel"
)

// Every path is held against the replayer, so this pins the rule for all of them.
func TestAMutantReplacesItsParentOnlyIfItDoesBetter(t *testing.T) {
	// The pixel is the middle of a black square, and the trial's window differs from it at odd alone.
	var (
		odd    = offset{0, 0}
		same   = offset{1, 0}
		other  = offset{2, 0}
		empty  = offset{1, 1}
		redraw = []offset{other, empty}
	)
	there := window{make([]colour, 9), 3}
	there.pix[0] = 255
	for name, c := range map[string]struct {
		fork      []offset
		competent bool
		mutation
		want       []offset
		mismatches int
	}{
		"an addition that mismatches": {[]offset{same, empty}, true, mutation{1, odd}, []offset{same, odd}, 0},
		"a move that mismatches":      {[]offset{same, empty}, true, mutation{0, odd}, []offset{odd, empty}, 0},
		"a drop that loses nothing":   {[]offset{same, odd}, true, mutation{0, empty}, []offset{empty, odd}, 1},
		"a drop that matches":         {[]offset{same, odd}, true, mutation{1, empty}, []offset{same, odd}, 1},
		"an addition that only ties":  {[]offset{odd, empty}, true, mutation{1, same}, []offset{odd, empty}, 1},
		"both match":                  {[]offset{same, empty}, true, mutation{1, other}, redraw, 0},
		"a fork not yet competent":    {[]offset{same, empty}, false, mutation{1, odd}, redraw, 0},
		"a trial with no mutation":    {[]offset{same, empty}, true, mutation{noSlot, empty}, redraw, 0},
	} {
		r := replayer{
			Options: with(func(o *Options) { o.M, o.Eps, o.Mutate = 1, 1, 1 }),
			subject: Colours{3, 3, make([]colour, 9)}, x: 1, y: 1, fork: c.fork, competent: c.competent,
		}
		r.trial(&batch{windows: []window{there}, forks: redraw, slots: 2, mutations: []mutation{c.mutation}}, 0)
		if !slices.Equal(r.fork, c.want) || r.mismatches != c.mismatches {
			t.Errorf("%s: got %v and %d mismatches, want %v and %d", name, r.fork, r.mismatches, c.want, c.mismatches)
		}
	}
}

// Runs with and without mutation are compared in pairs, so a seed must draw the same pixels and forks in both.
func TestMutationChangesScoresOnlyThroughItsMutants(t *testing.T) {
	subject := scene(1, 60, 40)
	scores := func(mutate float64) []float32 {
		return mustEstimate(t, subject, nil, with(func(o *Options) { o.Mutate = mutate }), kernel.Path()).Pix
	}
	if !slices.Equal(scores(1e-12), scores(0)) {
		t.Error("the scores changed, though no trial had a mutation")
	}
	if slices.Equal(scores(1), scores(0)) {
		t.Error("mutation changed no score")
	}
}
