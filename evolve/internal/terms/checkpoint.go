package terms

import (
	"context"
	"errors"

	"dorsal/evolve"
	"dorsal/evolve/internal/fit"
	"dorsal/internal/base/lists"
)

// Saved is a search's state as a checkpoint holds it.
type Saved struct {
	Generation int            `json:"generation"`
	Found      int            `json:"found"`
	Formulas   []SavedFormula `json:"formulas"`
	Reserve    []evolve.Tree  `json:"reserve"`
}

// A SavedFormula is one learner's.
type SavedFormula struct {
	Terms []evolve.Tree `json:"terms"`
	fit.Model
}

// Save returns the search's state.
func (s *Search) Save() Saved {
	saved := Saved{Generation: s.generation, Found: s.found, Reserve: treesOf(s.archive)}
	for _, f := range s.formulas {
		saved.Formulas = append(saved.Formulas, SavedFormula{treesOf(f.terms()), f.Model})
	}
	return saved
}

// Restore continues from the state of a search with the same configuration.
func (s *Search) Restore(ctx context.Context, saved Saved) error {
	restored := state{generation: saved.Generation, found: saved.Found, archive: termsOf(saved.Reserve)}
	for i, f := range saved.Formulas {
		if len(saved.Formulas) != len(s.learners) || len(f.Weights) != 1+len(f.Terms) || len(f.Offsets) != len(s.examples) {
			return errors.New("its formulas do not fit these photos")
		}
		features, err := s.features(ctx, termsOf(f.Terms))
		if err != nil {
			return err
		}
		restored.formulas = append(restored.formulas, s.learners[i].refit(features, f.Model, 0))
	}
	s.state = restored
	return nil
}

func treesOf(terms []term) (trees []evolve.Tree) {
	for _, t := range terms {
		trees = append(trees, evolve.Tree{Node: t.Node})
	}
	return trees
}

func termsOf(trees []evolve.Tree) []term {
	return lists.Map(trees, func(t evolve.Tree) term { return newTerm(t.Node) })
}
