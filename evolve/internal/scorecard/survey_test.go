package scorecard

import (
	"math/rand/v2"
	"strings"
	"testing"

	"dorsal/lang"
)

func TestEverySeedTriesTheWholeSurvey(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		c := configOf(photosOf(1, 4, nothingToLearn))
		c.Seed = seed
		s := run(t, c, 0)
		rng := rand.New(rand.NewPCG(seed, 1))
		var tried strings.Builder
		for before := 0; before < 2*len(s.breeder.survey); before += c.Trees {
			for _, m := range s.round(rng, share{generation: 1, trees: c.Trees, before: before}).given {
				tried.WriteString(m.text)
			}
		}
		for _, tree := range s.breeder.survey {
			if view := newView(tree, s.breeder.level); s.breeder.isSound(view) && !strings.Contains(tried.String(), view.String()) {
				t.Errorf("seed %d never tries %s", seed, tree)
			}
		}
	}
}

func TestTheSurveyKeepsToTheSets(t *testing.T) {
	t.Parallel()
	c := configOf(photosOf(1, 4, nothingToLearn))
	c.Roles = []lang.Role{{Name: "EVO_O", Functions: []string{"D_x"}, Leaves: []string{"I_r", "I_g"}}, c.Sets.EFI}
	s := run(t, c, 0)
	if len(s.breeder.survey) != 2 {
		t.Errorf("without abs or a detector it should hold the two bands alone, but it is %s", s.breeder.survey)
	}
}
